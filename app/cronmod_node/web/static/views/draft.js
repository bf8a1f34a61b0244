// Turns what is typed in the builder into a trigger, a request for a quote, and a command.

import { parseExactly } from "../api.js";
import { command, signedBy } from "../shell.js";

const UNIT_SECONDS = { s: 1n, m: 60n, h: 3600n, d: 86_400n };

export function newDraft(chain) {
  return {
    kind: "cron",
    cron: "*/15 9-17 * * MON-FRI",
    count: "10",
    unit: "m",
    name: "my-job",
    owner: chain.dev?.accounts[0].name ?? "",
    contract: chain.dev?.demo_contract ?? "",
    message: chain.dev ? '{"increment":{}}' : "",
    fund: "1000000",
    priority: "low",
  };
}

/** The trigger for the API and its option for the command, or else the problem. */
export function readTrigger({ kind, cron, count, unit }) {
  if (kind === "cron") return { trigger: { cron }, option: ["--cron", cron.trim()] };
  const number = wholeNumber(count);
  if (!number || number >= 10n ** 9n)
    return { problem: "Give a whole number from 1 to 999,999,999." };
  if (kind === "blocks") {
    return { trigger: { every_blocks: `${number}` }, option: ["--every-blocks", `${number}`] };
  }
  return {
    trigger: { every: `${number * UNIT_SECONDS[unit]}s` },
    option: ["--every", number + unit],
  };
}

/** The MsgCreateJob to rehearse, or else the problem, or what is still missing. */
export function readJob(draft, trigger, chain) {
  const fund = wholeNumber(draft.fund);
  if (fund === null)
    return { problem: `The fee balance must be a whole number of ${chain.denom}.` };
  let msg;
  try {
    msg = draft.message.trim() && parseExactly(draft.message);
  } catch (error) {
    return { problem: `The message is not JSON: ${error.message}` };
  }
  const typed = draft.owner.trim();
  const owner = chain.dev?.accounts.find(({ name }) => name === typed)?.address ?? typed;
  const contract = draft.contract.trim();
  if (!draft.name || !contract || msg === "" || !owner.startsWith(`${chain.prefix}1`)) {
    return {
      missing: "Give a name, a contract, a message and the owner's address to see the cost.",
    };
  }
  const priority = `JOB_PRIORITY_${draft.priority.toUpperCase()}`;
  return {
    job: {
      owner,
      name: draft.name,
      spec: { trigger, priority, msgs: [{ execute: { contract, msg } }] },
      fee_funds: fund ? { denom: chain.denom, amount: `${fund}` } : null,
    },
  };
}

export function createCommand(draft, triggerOption, chain) {
  const name = draft.name || "NAME";
  const fund = wholeNumber(draft.fund);
  const looksLikeOption = name.startsWith("-");
  return command(
    ["cronmod", "tx", "job", "create", ...(looksLikeOption ? [] : [name]), ...triggerOption],
    ["--execute", draft.contract.trim() || "CONTRACT", draft.message.trim() || "JSON"],
    [
      ...(draft.priority === "low" ? [] : ["--priority", draft.priority]),
      ...(fund ? ["--fund", fund + chain.denom] : []),
      ...signedBy(draft.owner.trim() || "KEY", chain),
    ],
    looksLikeOption ? ["--", name] : [],
  );
}

/** Commas may group thousands, as they do on this page. "1,5" is no whole number. */
function wholeNumber(text) {
  const digits = text.trim();
  return /^(\d*|\d{1,3}(,\d{3})+)$/.test(digits) ? BigInt(digits.replaceAll(",", "")) : null;
}
