// What a trigger means and when it ticks, and what a job would cost.

import { get, orRefusal } from "../api.js";
import { h } from "../dom.js";
import { amount, localTime, roughly, utc, whole } from "../format.js";
import { costPerDay, runwayWords } from "../money.js";
import { facts, foreign, notice, table, twoLines } from "../parts.js";
import { describeTrigger, isSet } from "../timing.js";
import { caller } from "./entry.js";

const TICKS = [1, 2, 3, 4, 5];
const LAST_TIME = new Date("2500-01-01T00:00:00Z");

/** The trigger's words, rate and next ticks, or else the problem with it. */
export async function foresee(trigger, chain) {
  if ("cron" in trigger) {
    const answer = await orRefusal(get("web/explain", { expression: trigger.cron }));
    if (answer.refusal) return { problem: answer.refusal.message };
    const { description: words, runs_per_day: perDay, note, next } = answer;
    return { words, perDay, note, ticks: next.map((time) => ({ time })) };
  }
  const described = await describeTrigger(trigger, chain);
  const ticks = TICKS.map((n) => {
    const time =
      described.seconds && new Date(Date.parse(chain.time) + n * described.seconds * 1000);
    return {
      time: time && time < LAST_TIME ? time : null,
      height:
        trigger.every_blocks && BigInt(chain.height) + BigInt(n) * BigInt(trigger.every_blocks),
    };
  });
  const note = trigger.every_blocks ? "Times are estimates, from the pace of recent blocks." : "";
  return { ...described, note, ticks };
}

export function triggerPreview({ problem, words, perDay, note, ticks }) {
  if (problem) return h(".meaning", { role: "status" }, notice("bad", foreign(problem)));
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const row = ({ time, height }, index) => {
    const shown = (format) => (time ? `${height ? "≈ " : ""}${format(time)}` : "–");
    return {
      key: index,
      cells: [height ? `block ${whole(height)}` : `${index + 1}`, shown(utc), shown(localTime)],
    };
  };
  return [
    h(
      ".meaning",
      { role: "status" },
      h("p.words", words),
      h("p.sub", perDay ? `${rate(perDay)}. ` : "", note),
    ),
    table("ticks", [["Next"], ["UTC"], [`Your time (${zone})`]], ticks.map(row)),
  ];
}

function rate(perDay) {
  const [count, period] = perDay >= 1 ? [perDay, "day"] : [perDay * 365.2425, "year"];
  return `${count === 1 ? "1 run" : `${roughly(count)} runs`} a ${period} on average`;
}

export function costPreview(quote, perDay, { denom }) {
  if (quote.missing) return h("p.sub", quote.missing);
  if (quote.problem) return notice("bad", foreign(quote.problem));
  const { run } = quote;
  const isFree = !isSet(quote.fee_reserve);
  return [
    run.failure && notice("bad", h("strong", "The rehearsal failed. "), foreign(run.reason)),
    !isFree &&
      !isSet(quote.runs_funded) &&
      notice("warn", `It cannot run until its fee balance is ${amount(quote.fee_reserve, denom)}.`),
    facts([
      ["Per run", twoLines(amount(run.fee, denom), `${whole(run.gas_used)} gas in a rehearsal`)],
      ["Per day", perDay && `≈ ${amount(costPerDay(run.fee, perDay), denom)}`],
      ["Runway", !isFree && runwayWords(quote.runs_funded, perDay)],
      ["Deposit", twoLines(amount(quote.deposit, denom), "Returned when the job ends")],
    ]),
    facts([caller(quote.address)]),
  ];
}
