// One job.

import { get } from "../api.js";
import { h } from "../dom.js";
import { amount, coins, duration, enumWords, plural, utc, visible, whole } from "../format.js";
import { costPerDay, runway } from "../money.js";
import { address, card, commandBlock, facts, notice, twoLines } from "../parts.js";
import { command, signedBy } from "../shell.js";
import { isActive, isOver, jobState } from "../states.js";
import { describeTrigger, isSet, untilTick } from "../timing.js";
import { caller, heading, stage, step } from "./entry.js";
import { historyCard } from "./history.js";

const TOP_UP_RUNS = 100n;
const TOP_UP_DAYS = 7;
const COMPARISONS = { EQ: "=", NE: "≠", LT: "<", LE: "≤", GT: ">", GE: "≥" };
const FATES = {
  succeeded: "succeeded",
  failed: "failed",
  condition_false: "condition false",
  merged: "missed and merged",
  skipped: "missed and skipped",
  suspended: "while suspended",
  paused: "while paused",
  waiting: "waiting",
};

export function nextJobRun({ job, is_waiting, next_ticks }, chain) {
  if (!isActive(job)) return ["–"];
  if (is_waiting) return ["Due now", "waiting for its turn"];
  if (job.progress.manual_at) return ["Next block", "on its owner's request"];
  if (job.progress.retry_at) return [untilTick(job.progress.retry_at, chain)[0], "a retry"];
  return next_ticks.length ? untilTick(next_ticks[0], chain) : ["–"];
}

export function jobView(parameters, refresh) {
  const id = parameters.get("id");
  const history = historyCard("job", id, refresh);

  return async (chain) => {
    const [{ status }, { runs }] = await Promise.all([
      get("cronmod/v1/job_status", { id }),
      get("cronmod/v1/job_runs", { id }),
    ]);
    const { job } = status;
    const trigger = await describeTrigger(job.spec.trigger, chain);
    const funds = runway(status, trigger.perDay);
    return {
      title: visible(job.name),
      content: [
        heading(`Job #${job.id}`, job.name, jobState(status), status.explanation),
        funds.isLow && lowBalance(status, funds, trigger, chain),
        h(
          ".columns",
          card("Timing", null, timing(status, trigger, chain)),
          card("Money", null, money(status, funds, trigger, chain)),
        ),
        card(
          "Messages",
          null,
          facts([caller(job.address), ...checks(job.spec), ...job.spec.msgs.map(message)]),
        ),
        await history(runs, chain),
      ],
    };
  };
}

function lowBalance({ job, fee_reserve }, funds, { perDay }, chain) {
  const days = costPerDay(job.last_run?.fee || fee_reserve, (perDay ?? 0) * TOP_UP_DAYS);
  const runs = BigInt(fee_reserve) * TOP_UP_RUNS;
  // Two digits are enough, and keep the command still as the estimates move.
  const digits = String(days > runs ? days : runs);
  const topUp = digits.slice(0, 2).padEnd(digits.length, "0") + chain.denom;
  return notice(
    "warn",
    { "data-key": "low balance" },
    h("p", h("strong", "Low balance."), ` It pays for ${funds.words}. Anyone can top it up:`),
    commandBlock(
      command(["cronmod", "tx", "job", "fund", job.id, topUp, ...signedBy(job.owner, chain)]),
    ),
  );
}

function timing(status, { words }, chain) {
  const { spec } = status.job;
  const { cron, end_time, end_height, max_runs } = spec.trigger;
  const fates = Object.entries(FATES)
    .filter(([field]) => isSet(status.ticks?.[field]))
    .map(([field, fate]) => `${whole(status.ticks[field])} ${fate}`);
  return facts([
    ["When", twoLines(words, cron && [h("code", cron), " in UTC"])],
    ["Next run", twoLines(...nextJobRun(status, chain))],
    [
      "Until",
      end_time ? `${utc(end_time)} UTC` : isSet(end_height) && `block ${whole(end_height)}`,
    ],
    ["Runs left", isSet(max_runs) && `${whole(status.runs_left)} of ${whole(max_runs)}`],
    ["Ticks so far", twoLines(whole(status.ticks?.elapsed ?? 0), fates.join(", "))],
    ["Priority", twoLines(enumWords(spec.priority, "JOB_PRIORITY_"), stage(spec.stage))],
    ["Missed ticks", missedTicks(spec.missed_ticks)],
    ["On failure", onFailure(spec)],
  ]);
}

function missedTicks(missed) {
  if (missed?.policy === "MISSED_TICK_POLICY_REPLAY") {
    return `The latest ${whole(missed.replay_limit)} are replayed`;
  }
  if (missed?.policy !== "MISSED_TICK_POLICY_SKIP") return "Merged into one run";
  const { tolerance, tolerance_blocks } = missed;
  return `Skipped if over ${tolerance ? duration(tolerance) : plural(tolerance_blocks, "block")} late`;
}

function onFailure({ retries, pause_after_failures }) {
  return twoLines(
    retries?.limit ? `Retries up to ${plural(retries.limit, "time")}` : "Waits for the next tick",
    pause_after_failures && `Pauses after ${plural(pause_after_failures, "failure")} in a row`,
  );
}

function money(status, funds, { perDay }, { denom }) {
  const { job } = status;
  const fee = job.last_run?.fee;
  const daily = fee && perDay && `≈ ${amount(costPerDay(fee, perDay), denom)} a day`;
  const reserve = `A run needs ${amount(status.fee_reserve, denom)} to start`;
  const isLive = !isOver(job);
  return facts([
    ["Fee balance", isLive && twoLines(amount(job.fee_balance, denom), reserve)],
    ["Runway", funds.words],
    ["Last fee", fee && twoLines(amount(fee, denom), isLive && daily)],
    ["Gas limit", whole(job.spec.gas_limit)],
    ["Price cap", job.spec.max_gas_price],
    ["Deposit", isLive && amount(job.deposit, denom)],
    ["Coins held", coins(status.coins) + (status.has_more_coins ? " and more" : "")],
    ["Owner", address(job.owner, "owner's address")],
  ]);
}

function checks({ condition }) {
  return (condition?.checks ?? []).map(({ contract, query, pointer, comparison, value }, index) => {
    const verb = index === 0 ? "Only if" : condition.any ? "Or if" : "And if";
    const sign = COMPARISONS[comparison.replace("COMPARISON_", "")];
    return step(
      verb,
      contract,
      JSON.stringify(query),
      `${pointer || "The answer"} ${sign} ${value}`,
    );
  });
}

function message({ execute, send, stop }) {
  if (send) return step("Send to", send.to_address, null, coins(send.amount));
  if (!execute) return ["Then", `${enumWords(stop, "JOB_STOP_")} this job`];
  return step(
    "Call",
    execute.contract,
    JSON.stringify(execute.msg),
    execute.funds.length && `With ${coins(execute.funds)}`,
    ...execute.context.map(
      ({ pointer, field }) => `${pointer} is set to: ${enumWords(field, "CONTEXT_FIELD_")}`,
    ),
  );
}
