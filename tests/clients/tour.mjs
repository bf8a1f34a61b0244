// Every verb of CosmJS, with "auto" fees. It prints the hashes of its transactions.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { instantiate2Address } from "@cosmjs/cosmwasm";
import { fromHex, toUtf8 } from "@cosmjs/encoding";
import { assertIsDeliverTxSuccess, coins, QueryClient, StargateClient } from "@cosmjs/stargate";
import { connectComet } from "@cosmjs/tendermint-rpc";
import { connect, messageType } from "./connect.mjs";

const { rpc, mnemonic, signMode, payee, wasm } = JSON.parse(readFileSync(0, "utf8"));
const { client, address } = await connect(rpc, mnemonic, signMode);
const stargate = await StargateClient.connect(rpc);
const comet = await connectComet(rpc);
const write = (key, value) => ({ run: [{ write: { value, key } }] });
const read = (contract, key) => client.queryContractSmart(contract, { get: { key } });

assert.equal(await stargate.getAccount(payee), null);
assert.equal((await client.getBalance(payee, "untrn")).amount, "0");
const sent = await client.sendTokens(address, payee, coins(11, "untrn"), "auto", "<é & ☃>");
assertIsDeliverTxSuccess(sent);
assert.deepEqual(await stargate.getAllBalances(payee), coins(11, "untrn"));
assert.equal((await stargate.getAccount(payee)).sequence, 0);

const code = readFileSync(wasm);
const upload = await client.upload(address, code, "auto");
const { codeId } = upload;
assert.equal((await client.getCodes()).find(({ id }) => id === codeId).checksum, upload.checksum);
assert.ok(code.equals((await client.getCodeDetails(codeId)).data));

const options = { admin: address, funds: coins(3, "untrn") };
const first = await client.instantiate(address, codeId, write("a", "1"), "one", "auto", options);
const contract = first.contractAddress;
assert.equal(await read(contract, "a"), "1");
assert.equal((await client.getBalance(contract, "untrn")).amount, "3");

const salt = toUtf8(signMode);
const second = await client.instantiate2(address, codeId, salt, {}, "two", "auto");
const foreseen = instantiate2Address(fromHex(upload.checksum), address, salt, "neutron");
assert.equal(second.contractAddress, foreseen);
assert.deepEqual(await client.getContracts(codeId), [contract, foreseen]);

const executed = await client.execute(address, contract, write("b", "<2>"), "auto");
assert.equal(await read(contract, "b"), "<2>");
await assert.rejects(client.execute(address, contract, { no: {} }, "auto"), /unknown field/);

const migrated = await client.migrate(address, contract, codeId, write("c", "3"), "auto");
assert.equal(await read(contract, "c"), "3");
const history = await client.getContractCodeHistory(contract);
assert.deepEqual(history.map(({ operation }) => operation), ["Init", "Migrate"]);
assert.equal((await client.getContract(contract)).admin, address);

const calls = await client.searchTx([{ key: "execute._contract_address", value: contract }]);
assert.deepEqual(calls.map(({ hash }) => hash), [executed.transactionHash]);
assert.equal((await stargate.getTx(sent.transactionHash)).height, sent.height);

const name = `cosmjs-${signMode}`;
const msgs = [{ contract, msg: JSON.stringify(write("d", "4")) }];
const value = { authority: address, name, period: 2, msgs, executionStage: 0 };
const typeUrl = "/neutron.cron.MsgAddSchedule";
const added = await client.signAndBroadcast(address, [{ typeUrl, value }], "auto");
assertIsDeliverTxSuccess(added);

const request = messageType("neutron.cron.QueryGetScheduleRequest").encode({ name }).finish();
const answer = await new QueryClient(comet).queryAbci("/neutron.cron.Query/Schedule", request);
const { schedule } = messageType("neutron.cron.QueryGetScheduleResponse").decode(answer.value);
assert.equal(schedule.msgs[0].contract, contract);

const due = added.height + 2;
while ((await client.getHeight()) <= due) await sleep(50);
const runsAt = async (height) =>
  (await comet.blockResults(height)).finalizeBlockEvents
    .filter(({ type }) => type === "schedule_executed")
    .map(({ attributes }) => Object.fromEntries(attributes.map((a) => [a.key, a.value])))
    .filter((attributes) => attributes.name === name);
assert.deepEqual(await runsAt(due - 1), []);
assert.deepEqual((await runsAt(due)).map(({ mode }) => mode), ["EndBlock"]);
assert.equal(await read(contract, "d"), "4");

const results = [sent, upload, first, second, executed, migrated, added];
console.log(JSON.stringify(results.map(({ transactionHash }) => transactionHash)));
