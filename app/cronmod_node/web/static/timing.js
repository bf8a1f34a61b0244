// When things happen. "Now" is always the last block's time, which a dev chain can move.

import { get } from "./api.js";
import { duration, plural, secondsBetween, span, utc, whole } from "./format.js";

const MAX_CRONS_KEPT = 1000;
const crons = new Map();

export const isSet = (number) => BigInt(number ?? 0) !== 0n;
export const everyBlocks = (count) => every(plural(count, "block"));
const every = (interval) => `Every ${interval.replace(/^1 /, "")}`;

/** How long until a height, and the height with an estimate of its time. */
export function untilHeight(height, chain) {
  const blocks = BigInt(height) - BigInt(chain.height);
  if (blocks <= 0n) return ["Due now", `since block ${whole(height)}`];
  const estimate = chain.block_seconds ? ` · ≈ ${span(Number(blocks) * chain.block_seconds)}` : "";
  return [`in ${plural(blocks, "block")}`, `block ${whole(height)}${estimate}`];
}

export function untilTick({ height, time }, chain) {
  if (!time) return untilHeight(height, chain);
  const seconds = secondsBetween(chain.time, time);
  return [seconds > 0 ? `in ${span(seconds)}` : "Due now", `${utc(time)} UTC`];
}

/** A trigger in words, its runs a day if it repeats, and the seconds between ticks if even. */
export async function describeTrigger(trigger, chain) {
  if (trigger.cron) {
    const { description, runs_per_day } = await explainedOnce(trigger.cron);
    return { words: description, perDay: runs_per_day };
  }
  if (trigger.every) {
    const seconds = parseFloat(trigger.every);
    // A job runs at most once a block.
    const perDay = 86_400 / Math.max(seconds, chain.block_seconds);
    return { words: every(duration(trigger.every)), perDay, seconds };
  }
  if (isSet(trigger.every_blocks)) {
    const seconds = Number(trigger.every_blocks) * chain.block_seconds;
    return {
      words: everyBlocks(trigger.every_blocks),
      perDay: seconds ? 86_400 / seconds : null,
      seconds,
    };
  }
  const when = trigger.at_time
    ? `${utc(trigger.at_time)} UTC`
    : `block ${whole(trigger.at_height)}`;
  return { words: `Once, at ${when}`, perDay: null };
}

/** How long after its tick a run came, and whether an earlier block could have had it. */
export function delay(run, chain) {
  if (run.due_time) {
    const seconds = secondsBetween(run.due_time, run.time);
    // Only the usual gap between blocks is known, not the gap before this one.
    const isLate = seconds > Math.max(2 * chain.block_seconds, 1);
    return { isLate, words: seconds > 0 ? `+${span(seconds)}` : "" };
  }
  const blocks = isSet(run.due_height) ? BigInt(run.height) - BigInt(run.due_height) : 0n;
  return { isLate: blocks > 0n, words: blocks > 0n ? `+${plural(blocks, "block")}` : "" };
}

async function explainedOnce(expression) {
  if (crons.size > MAX_CRONS_KEPT) crons.clear();
  const explained = crons.get(expression) ?? (await get("web/explain", { expression }));
  crons.set(expression, explained);
  return explained;
}
