// One schedule.

import { get } from "../api.js";
import { h } from "../dom.js";
import { visible, whole } from "../format.js";
import { card, facts, twoLines } from "../parts.js";
import { scheduleState } from "../states.js";
import { everyBlocks, isSet, untilHeight } from "../timing.js";
import { caller, heading, stage, step } from "./entry.js";
import { historyCard } from "./history.js";

export function nextScheduleRun(status, chain) {
  return isSet(status.due_height) ? untilHeight(status.due_height, chain) : ["Never"];
}

export function scheduleView(parameters, refresh) {
  const name = parameters.get("name") ?? "";
  const history = historyCard("schedule", name, refresh);
  const about = (path) => get(`${path}/${encodeURIComponent(name)}`);

  return async (chain) => {
    const [{ status }, { schedule }, { runs }, { params }] = await Promise.all([
      about("cronmod/v1/schedule_status"),
      about("neutron/cron/schedule"),
      about("cronmod/v1/schedule_runs"),
      get("cronmod/v1/params"),
    ]);
    const timing = facts([
      ["When", everyBlocks(status.period)],
      ["Next run", twoLines(...nextScheduleRun(status, chain))],
      ["Stage", stage(status.execution_stage)],
    ]);
    const totals = facts([
      ["Runs", whole(status.runs)],
      ["Failures", whole(status.failures)],
      [
        "Gas limit",
        twoLines(whole(params.schedule_gas_limit), "Nobody pays for a schedule's gas."),
      ],
    ]);
    const calls = schedule.msgs.map(({ contract, msg }) => step("Call", contract, msg));
    return {
      title: visible(name),
      content: [
        heading("Schedule", name, scheduleState(status), status.explanation),
        h(".columns", card("Timing", null, timing), card("Usage", null, totals)),
        card("Messages", null, facts([caller(status.sender), ...calls])),
        await history(runs, chain),
      ],
    };
  };
}
