// The chain at a glance: height, share of cron gas, runs and backlog.

import { h } from "../dom.js";
import { percent, plural, roughly, utc, whole } from "../format.js";

const BARS = 60;

export function vitals(chain) {
  const { blocks, backlog } = chain;
  const total = (count) => blocks.reduce((sum, block) => sum + count(block), 0);
  const failures = total((block) => block.failures);
  const recently = `last ${plural(blocks.length, "block")}`;
  const pace = chain.block_seconds ? ` · ${roughly(chain.block_seconds)} s blocks` : "";
  return h(
    "section.vitals",
    { "aria-label": "The chain" },
    vital("Height", whole(chain.height), `${utc(chain.time)} UTC${pace}`),
    vital(
      "Cron gas used",
      [percent(total(gasUsed) / (total(gasBudget) || 1)), gasBars(blocks)],
      `of budget, ${recently}`,
    ),
    vital("Runs", whole(total((block) => block.runs)), `${whole(failures)} failed, ${recently}`),
    backlog.length
      ? vital("Backlog", h("span.warn", "Waiting"), `due ${backlog.join("s and ")}s found no room`)
      : vital("Backlog", "None", "nothing due is waiting"),
  );
}

function vital(name, value, detail) {
  return h(".vital", h("h2", name), h(".figure", value), h(".sub", detail));
}

const gasUsed = (block) => Number(block.gas_used);
const gasBudget = (block) => Number(block.gas_budget);

/** Drawn against the busiest block, or a quiet chain would show nothing. */
function gasBars(blocks) {
  const peak = Math.max(0, ...blocks.map(gasUsed));
  const bar = (block) =>
    h("span", {
      "--size": block && peak ? gasUsed(block) / peak : 0,
      title: block && `Block ${whole(block.height)}: ${whole(block.gas_used)} gas`,
    });
  return h(
    ".bars",
    { role: "img", "aria-label": `Cron gas by block. The busiest used ${whole(peak)}.` },
    Array.from({ length: BARS }, (_, index) => bar(blocks[blocks.length - BARS + index])),
  );
}
