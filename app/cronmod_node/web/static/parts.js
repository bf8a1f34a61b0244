// The small pieces that every view is made of.

import { h, show } from "./dom.js";
import { enumWords, visible } from "./format.js";

const TOAST_MS = 4000;
const STRIP_LENGTH = 10;
let toastTimer;

/** Text that someone else chose. Its direction cannot spill into what stands beside it. */
export const foreign = (text) => h("bdi", visible(text));

export const badge = ({ word, tone }) => h(`span.badge.${tone}`, word);
export const twoLines = (first, second) => [h("", first), second ? h(".sub", second) : null];
export const outcomeWords = (outcome) => enumWords(outcome, "OUTCOME_");
export const mark = (outcome) => h("span.mark", { "data-outcome": outcome });
export const outcomeLabel = (outcome) => h("span.outcome", mark(outcome), outcomeWords(outcome));

export function notice(tone, ...content) {
  return h(`.notice.${tone}`, ...content);
}

export function card(title, aside, ...content) {
  return h(
    "section.card",
    { "aria-label": title, "data-key": title },
    h(".card-head", h("h2", title), aside),
    content,
  );
}

/** Takes outcomes newest first, and draws time from left to right. */
export function strip(outcomes) {
  const label = outcomes.map(outcomeWords).join(", ") || "none";
  const padded = Array.from({ length: STRIP_LENGTH }, (_, age) => outcomes[age] ?? "");
  return h(
    ".strip",
    { role: "img", "aria-label": `Recent runs, newest first: ${label}` },
    padded.reverse().map(mark),
  );
}

/** Pairs of a term and its value. A pair with no value is left out. */
export function facts(pairs) {
  const rows = pairs.filter(([, value]) => value);
  return h(
    "dl.facts",
    rows.map(([term, value]) => h("", { "data-key": term }, h("dt", term), h("dd", value))),
  );
}

/** Columns are `[heading, class]`. On a phone, each cell shows its heading beside it. */
export function table(name, columns, rows) {
  const cell = (content, index) => {
    const [heading, kind] = columns[index];
    return h("td", { class: kind, "data-heading": heading }, content);
  };
  return h(
    `table.${name}`,
    h(
      "thead",
      h(
        "tr",
        columns.map(([heading, kind]) => h("th", { class: kind }, heading)),
      ),
    ),
    h(
      "tbody",
      rows.map(({ key, cells }) => h("tr", { "data-key": key }, cells.map(cell))),
    ),
  );
}

export function address(text, what) {
  return h("span.copyable", h("code", text), copyButton(text, what));
}

export function commandBlock(text) {
  return h(".command.copyable", h("pre", h("code", text)), copyButton(text, "command"));
}

export function toast(message) {
  const element = document.getElementById("toast");
  show(element, message);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => show(element), TOAST_MS);
}

function copyButton(text, what) {
  async function onclick({ currentTarget }) {
    const code = currentTarget.parentNode.querySelector("code");
    try {
      await navigator.clipboard.writeText(text);
      toast(`Copied the ${what}`);
    } catch {
      // Browsers offer the clipboard only over HTTPS or on localhost.
      getSelection().selectAllChildren(code);
      toast(`Selected the ${what}: copy it with your keyboard or menu`);
    }
  }
  return h("button.small", { type: "button", "aria-label": `Copy the ${what}`, onclick }, "Copy");
}
