// What the pages of a job and a schedule share.

import { h } from "../dom.js";
import { visible } from "../format.js";
import { address, badge, foreign, notice } from "../parts.js";

export function heading(kind, name, state, explanation) {
  return [
    h(
      ".title",
      h(".sub", h("a", { href: "#/" }, "Overview"), ` / ${kind}`),
      h("h1", foreign(name)),
      badge(state),
      state.cause && h("span.sub", state.cause),
    ),
    notice(state.tone, { "data-key": "explanation" }, h("p.explanation", foreign(explanation))),
  ];
}

export function caller(text) {
  return ["Caller", [address(text, "caller address"), h(".sub", "Contracts see this as the sender.")]];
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

export const stage = (name) => (name.includes("BEGIN") ? "Before" : "After") + " the block's transactions";
