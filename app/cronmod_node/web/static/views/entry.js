// What the pages of a job and a schedule share.

import { h } from "../dom.js";
import { utc, visible } from "../format.js";
import { address, badge, foreign, notice } from "../parts.js";

// An explanation may end with the next tick, to the nanosecond.
const CLOSING_TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z(?=\.$)/;

export function heading(kind, name, state, explanation) {
  const sentence = explanation.replace(CLOSING_TIME, (time) => `${utc(time)} UTC`);
  return [
    h(
      ".title",
      h(".sub", h("a", { href: "#/" }, "Overview"), ` / ${kind}`),
      h("h1", foreign(name)),
      badge(state),
      state.cause && h("span.sub", state.cause),
    ),
    notice(state.tone, { "data-key": "explanation" }, h("p.explanation", foreign(sentence))),
  ];
}

export function caller(text) {
  return [
    "Caller",
    [address(text, "caller address"), h(".sub", "Contracts see this as the sender.")],
  ];
}

/** One thing that a run does or checks, with the JSON that it sends, as a pair for `facts`. */
export function step(verb, target, json, ...notes) {
  const value = h(
    ".step",
    target && address(target, "address"),
    json ? h("pre.json", json.split("\n").map(visible).join("\n")) : null,
    notes.filter(Boolean).map((note) => h(".sub", foreign(note))),
  );
  return [verb, value];
}

export const stage = (name) =>
  (name.includes("BEGIN") ? "Before" : "After") + " the block's transactions";
