// An entry's state as a word, with a tone for its colour and the reason in brief.

import { enumWords } from "./format.js";

const SCHEDULE_TONES = { Scheduled: "good", Waiting: "warn", Failing: "bad" };
const JOB_TONES = { Active: "good", Waiting: "warn", Failing: "bad", Suspended: "bad" };
const CAUSES = {
  JOB_CAUSE_OWNER: "by its owner",
  JOB_CAUSE_ITSELF: "by its own run",
  JOB_CAUSE_AUTHORITY: "by an authority",
  JOB_CAUSE_FAILURES: "after failures",
  JOB_CAUSE_UNFUNDED: "out of funds",
  JOB_CAUSE_PRICE_CAP: "price over its cap",
  JOB_CAUSE_GAS_LIMIT: "gas limit too high",
  JOB_CAUSE_MAX_RUNS: "all runs done",
  JOB_CAUSE_NO_TICK_LEFT: "no tick left",
};

export function scheduleState(status) {
  const word = enumWords(status.state, "SCHEDULE_STATE_");
  return { word, tone: SCHEDULE_TONES[word] ?? "idle" };
}

export function jobState({ job, is_waiting }) {
  let word = enumWords(job.state, "JOB_STATE_");
  if (word === "Active" && job.last_run?.outcome === "OUTCOME_FAILED") word = "Failing";
  else if (word === "Active" && is_waiting) word = "Waiting";
  return { word, tone: JOB_TONES[word] ?? "idle", cause: CAUSES[job.cause] };
}

export const isActive = (job) => job.state === "JOB_STATE_ACTIVE";
export const isOver = (job) => ["JOB_STATE_ENDING", "JOB_STATE_ENDED"].includes(job.state);
