// The runs that the node remembers of one entry, and one of them in full.

import { get, orRefusal } from "../api.js";
import { h } from "../dom.js";
import { amount, plural, utc, whole } from "../format.js";
import {
  card,
  facts,
  foreign,
  mark,
  outcomeLabel,
  outcomeWords,
  table,
  twoLines,
} from "../parts.js";
import { delay, isSet } from "../timing.js";

const RUNS_KEPT = 32;

/** Gives an async function from the runs, newest first, to their card. */
export function historyCard(kind, entry, refresh) {
  // Held here, so that it stays open after newer runs push it out of the list.
  let chosen = null;

  function choose(run) {
    chosen = chosen?.run.number === run.number ? null : { run };
    refresh();
  }

  return async (runs, chain) => {
    const shown = chosen;
    if (shown) {
      shown.answer ??= await orRefusal(
        get("web/events", { kind, entry, height: shown.run.height }),
      );
    }
    if (!runs.length) return card("History", null, h(".empty", h("p", "It has not run yet.")));
    const late = runs.filter((run) => delay(run, chain).isLate).length;
    const missed = runs.reduce((sum, run) => sum + BigInt(run.ticks_missed), 0n);
    const misses = missed ? `, ${plural(missed, "tick")} missed` : "";
    return card(
      "History",
      h("span.sub", `Last ${plural(runs.length, "run")}: ${late} late${misses}`),
      grid(runs, shown?.run, choose),
      h(".run", { "aria-live": "polite" }, shown ? details(shown, chain) : hint()),
      runTable(runs, kind, chain),
    );
  };
}

const hint = () => h("p.sub", "Bars show gas. Choose one to see the run's events.");

function grid(runs, chosen, choose) {
  const peak = Math.max(1, ...runs.map((run) => Number(run.gas_used)));
  const cell = (run) => {
    const label = `Run ${whole(run.number)}: ${outcomeWords(run.outcome)}`;
    return h(
      "button",
      {
        "data-key": run.number,
        "data-outcome": run.outcome,
        "aria-label": label,
        "aria-pressed": String(run.number === chosen?.number),
        title: label,
        onclick: () => choose(run),
      },
      h("span.gas", { "--size": Number(run.gas_used) / peak }),
      mark(run.outcome),
    );
  };
  const unused = Array.from({ length: RUNS_KEPT - runs.length }, () => h("span", mark("")));
  return h(".grid", unused, runs.toReversed().map(cell));
}

function details({ run, answer }, chain) {
  const events = answer.events?.map(event) ?? "This node does not hold them.";
  return [
    h("h3", `Run ${whole(run.number)}`, outcomeLabel(run.outcome)),
    facts([
      ["Due", due(run)],
      ["Ran", `block ${whole(run.height)}, ${utc(run.time)} UTC`],
      ["Gas", whole(run.gas_used)],
      ["Fee", run.fee && amount(run.fee, chain.denom)],
      ["Ticks missed", isSet(run.ticks_missed) && whole(run.ticks_missed)],
      [run.failure ? "Error" : "Reason", reason(run)],
      ["Events", events],
    ]),
  ];
}

function event({ type, attributes }) {
  // The chain ends each event with its stage, which the page gives once.
  const own = attributes.slice(0, -1);
  const pairs = own.map(({ key, value }) =>
    h("", h("span.sub", foreign(key)), " ", foreign(value)),
  );
  return h(".event", h("strong", foreign(type)), pairs);
}

function runTable(runs, kind, chain) {
  const hasFee = kind === "job";
  const columns = [
    ["Run", "serial"],
    ["Outcome", "result"],
    ["Due", "moment"],
    ["Ran", "moment"],
    ["Gas", "number"],
    ...(hasFee ? [["Fee", "number"]] : []),
    ["Error or reason", "reason"],
  ];
  const row = (run) => ({
    key: run.number,
    cells: [
      whole(run.number),
      outcomeLabel(run.outcome),
      twoLines(due(run), lateness(run, chain)),
      twoLines(`block ${whole(run.height)}`, `${utc(run.time)} UTC`),
      whole(run.gas_used),
      ...(hasFee ? [amount(run.fee, chain.denom)] : []),
      reason(run),
    ],
  });
  return table("runs", columns, runs.map(row));
}

function due(run) {
  if (run.due_time) return `${utc(run.due_time)} UTC`;
  return isSet(run.due_height) ? `block ${whole(run.due_height)}` : "–";
}

function lateness(run, chain) {
  const { isLate, words } = delay(run, chain);
  const missed = isSet(run.ticks_missed) && `${plural(run.ticks_missed, "tick")} missed`;
  const notes = [isLate && `late ${words}`, missed].filter(Boolean);
  return notes.length ? h("span.warn", notes.join(", ")) : words || "on time";
}

function reason({ failure, reason }) {
  if (!failure) return reason ? foreign(reason) : null;
  const code = `message ${failure.message_index}, ${failure.codespace} code ${failure.code}`;
  return reason ? twoLines(foreign(reason), code) : code;
}
