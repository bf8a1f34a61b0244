// What runs cost, and how long a fee balance lasts.

import { plural, span } from "./format.js";
import { isOver } from "./states.js";
import { isSet } from "./timing.js";

const LOW_RUNS = 5n;
const LOW_SECONDS = 86_400;
const TICKS_LISTED = 5;
const RATE_SCALE = 1_000_000;

export function costPerDay(fee, perDay) {
  return (BigInt(fee) * BigInt(Math.round(perDay * RATE_SCALE))) / BigInt(RATE_SCALE);
}

export function runwayWords(runs, perDay) {
  const time = perDay && isSet(runs) ? ` · ≈ ${span((Number(runs) / perDay) * 86_400)}` : "";
  return plural(runs, "run") + time;
}

/** It is low if it will soon run out, unless the job ends first. */
export function runway(status, perDay) {
  if (isOver(status.job)) return { words: "Refunded", isLow: false };
  if (!isSet(status.fee_reserve)) return { words: "Runs are free", isLow: false };
  const runs = BigInt(status.runs_funded);
  const isShort = runs < LOW_RUNS || (perDay > 0 && (Number(runs) / perDay) * 86_400 < LOW_SECONDS);
  return { words: runwayWords(runs, perDay), isLow: isShort && !lastsToTheEnd(status, perDay) };
}

function lastsToTheEnd({ job, runs_funded, runs_left, next_ticks }, perDay) {
  const { max_runs, end_height, end_time, every_blocks } = job.spec.trigger;
  const funded = BigInt(runs_funded);
  if (funded === 0n) return false;
  if (isSet(max_runs) && BigInt(runs_left) <= funded) return true;
  if (next_ticks.length < TICKS_LISTED) return next_ticks.length <= funded;
  const [next] = next_ticks;
  if (isSet(end_height))
    return BigInt(end_height) - BigInt(next.height) < funded * BigInt(every_blocks);
  return (
    Boolean(end_time) && ((new Date(end_time) - new Date(next.time)) / 86_400_000) * perDay < funded
  );
}
