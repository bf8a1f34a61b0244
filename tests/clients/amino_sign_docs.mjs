// For each transaction in the JSON list on stdin, print the bytes that CosmJS signs, in hex.
import { readFileSync } from "node:fs";
import { makeSignDoc, serializeSignDoc } from "@cosmjs/amino";
import { createWasmAminoConverters, wasmTypes } from "@cosmjs/cosmwasm";
import { Registry } from "@cosmjs/proto-signing";
import { AminoTypes, createDefaultAminoConverters, defaultRegistryTypes } from "@cosmjs/stargate";

const registry = new Registry([...defaultRegistryTypes, ...wasmTypes]);
const amino = new AminoTypes({ ...createDefaultAminoConverters(), ...createWasmAminoConverters() });

for (const tx of JSON.parse(readFileSync(0, "utf8"))) {
  const messages = tx.messages.map(([typeUrl, hex]) =>
    amino.toAmino({ typeUrl, value: registry.decode({ typeUrl, value: Buffer.from(hex, "hex") }) }),
  );
  const timeout = tx.timeout_height ? BigInt(tx.timeout_height) : undefined;
  const doc = makeSignDoc(messages, tx.fee, "test-1", tx.memo, 7, 0, timeout);
  console.log(Buffer.from(serializeSignDoc(doc)).toString("hex"));
}
