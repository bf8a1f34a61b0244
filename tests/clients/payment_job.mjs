// Create a job that pays 7untrn every minute, and print its id and address.
import { readFileSync } from "node:fs";
import { assertIsDeliverTxSuccess, coin, coins } from "@cosmjs/stargate";
import { connect, messageType } from "./connect.mjs";

const { rpc, mnemonic, payee } = JSON.parse(readFileSync(0, "utf8"));
const { client, address } = await connect(rpc, mnemonic, "direct");

const value = {
  owner: address,
  name: "rent",
  spec: {
    trigger: { cron: "* * * * *" },
    msgs: [{ send: { toAddress: payee, amount: coins(7, "untrn") } }],
  },
  feeFunds: coin(1_000_000, "untrn"),
  coins: coins(7_000, "untrn"),
};
const messages = [{ typeUrl: "/cronmod.v1.MsgCreateJob", value }];
const result = await client.signAndBroadcast(address, messages, "auto");
assertIsDeliverTxSuccess(result);
const job = messageType("cronmod.v1.MsgCreateJobResponse").decode(result.msgResponses[0].value);
console.log(JSON.stringify({ id: Number(job.id), address: job.address, height: result.height }));
