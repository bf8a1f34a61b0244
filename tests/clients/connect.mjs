// A stock CosmJS client that also knows the messages of proto/.
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Secp256k1HdWallet } from "@cosmjs/amino";
import { createWasmAminoConverters, SigningCosmWasmClient, wasmTypes } from "@cosmjs/cosmwasm";
import { DirectSecp256k1HdWallet, Registry } from "@cosmjs/proto-signing";
import {
  AminoTypes,
  createDefaultAminoConverters,
  defaultRegistryTypes,
  GasPrice,
} from "@cosmjs/stargate";
import protobuf from "protobufjs";

const protos = new protobuf.Root();
protos.resolvePath = (_, name) => {
  const ours = fileURLToPath(new URL(`../../proto/${name}`, import.meta.url));
  return existsSync(ours) ? ours : fileURLToPath(import.meta.resolve(`protobufjs/${name}`));
};
protos.loadSync(["neutron/cron/tx.proto", "neutron/cron/query.proto", "cronmod/v1/job_tx.proto"]);

export const messageType = (name) => protos.lookupType(name);

const registry = new Registry([...defaultRegistryTypes, ...wasmTypes]);
for (const name of ["neutron.cron.MsgAddSchedule", "cronmod.v1.MsgCreateJob"]) {
  registry.register(`/${name}`, messageType(name));
}

const aminoTypes = new AminoTypes({
  ...createDefaultAminoConverters(),
  ...createWasmAminoConverters(),
  "/neutron.cron.MsgAddSchedule": {
    aminoType: "cron/MsgAddSchedule",
    toAmino: ({ period, executionStage, ...rest }) => ({
      ...rest,
      period: `${period}`,
      execution_stage: executionStage,
    }),
    fromAmino: ({ execution_stage, ...rest }) => ({ ...rest, executionStage: execution_stage }),
  },
});

// An amino wallet signs as a Ledger does.
const WALLETS = { direct: DirectSecp256k1HdWallet, amino: Secp256k1HdWallet };

export async function connect(rpc, mnemonic, signMode) {
  const wallet = await WALLETS[signMode].fromMnemonic(mnemonic, { prefix: "neutron" });
  const [{ address }] = await wallet.getAccounts();
  const client = await SigningCosmWasmClient.connectWithSigner(rpc, wallet, {
    registry,
    aminoTypes,
    gasPrice: GasPrice.fromString("0.0025untrn"),
    broadcastPollIntervalMs: 100,
  });
  return { client, address };
}
