// Every job and schedule, a page at a time.

import { h } from "../dom.js";
import { amount, plural, shortAddress, whole } from "../format.js";
import { runway } from "../money.js";
import {
  badge,
  card,
  commandBlock,
  foreign,
  outcomeLabel,
  strip,
  table,
  twoLines,
} from "../parts.js";
import { command, signedBy } from "../shell.js";
import { jobState, scheduleState } from "../states.js";
import { describeTrigger, everyBlocks } from "../timing.js";
import { nextJobRun } from "./job.js";
import { Pager } from "./pager.js";
import { nextScheduleRun } from "./schedule.js";
import { vitals } from "./vitals.js";

const OUTCOMES = ["SUCCEEDED", "FAILED", "CONDITION_FALSE", "SKIPPED"];
const COLUMNS = [
  ["Name", "name"],
  ["State", "state"],
  ["When", "when"],
  ["Next run", "next"],
  ["Recent runs", "recent"],
];

export function overviewView(parameters, refresh) {
  let search = parameters.get("search") ?? "";
  let pagers;

  function oninput({ target }) {
    search = target.value;
    pagers = null;
    history.replaceState(null, "", search ? `#/?${new URLSearchParams({ search })}` : "#/");
    refresh();
  }

  return async (chain) => {
    const sought = search;
    pagers ??= openPagers(sought, chain, refresh);
    const [jobs, schedules] = await Promise.all(pagers.map((pager) => pager.load()));
    const jobRows = await Promise.all(jobs.statuses.map((status) => jobRow(status, chain)));
    const scheduleRows = schedules.statuses.map((status) => scheduleRow(status, chain));
    const list = (title, page, rows, lastColumn, empty) =>
      card(
        title,
        page.controls,
        rows.length
          ? table("entries", [...COLUMNS, [lastColumn, "number"]], rows)
          : h(".empty", page.refusal || sought ? noMatch(sought, page.refusal) : empty(chain)),
      );
    return {
      title: "Overview",
      content: [
        h("h1.unseen", "Overview"),
        vitals(chain),
        h(".toolbar", searchBox(search, oninput), legend()),
        list("Jobs", jobs, jobRows, "Fee balance", noJobs),
        list("Schedules", schedules, scheduleRows, "So far", noSchedules),
      ],
    };
  };
}

function openPagers(search, chain, refresh) {
  const word = search.trim();
  const isAddress = word.startsWith(`${chain.prefix}1`) && word.length >= chain.prefix.length + 39;
  return [
    new Pager(
      "cronmod/v1/job_statuses",
      isAddress ? { owner: word } : { name_prefix: search },
      refresh,
    ),
    new Pager("cronmod/v1/schedule_statuses", { name_prefix: search }, refresh),
  ];
}

function searchBox(value, oninput) {
  return h("input", {
    type: "search",
    "aria-label": "Search",
    "aria-keyshortcuts": "/",
    placeholder: "Search by start of name, or by owner",
    autocapitalize: "off",
    spellcheck: "false",
    maxlength: 256,
    value,
    oninput,
  });
}

function legend() {
  return h(
    ".legend",
    OUTCOMES.map((outcome) => outcomeLabel(`OUTCOME_${outcome}`)),
  );
}

async function jobRow(status, chain) {
  const { job } = status;
  const state = jobState(status);
  const { words, perDay } = await describeTrigger(job.spec.trigger, chain);
  const funds = runway(status, perDay);
  const { cron } = job.spec.trigger;
  return {
    key: job.id,
    cells: [
      twoLines(
        h("a", { href: `#/job?id=${job.id}` }, foreign(job.name)),
        `#${job.id} · ${shortAddress(job.owner)}`,
      ),
      twoLines(badge(state), state.cause),
      twoLines(h(".clamped", { title: words }, words), cron && h("code", cron)),
      twoLines(...nextJobRun(status, chain)),
      strip(status.recent_outcomes),
      twoLines(
        amount(job.fee_balance, chain.denom),
        funds.isLow ? h("span.warn", h("strong", "Low: "), funds.words) : funds.words,
      ),
    ],
  };
}

function scheduleRow(status, chain) {
  const { name } = status;
  return {
    key: name,
    cells: [
      h("a", { href: `#/schedule?${new URLSearchParams({ name })}` }, foreign(name)),
      badge(scheduleState(status)),
      everyBlocks(status.period),
      twoLines(...nextScheduleRun(status, chain)),
      strip(status.recent_outcomes),
      twoLines(plural(status.runs, "run"), plural(status.failures, "failure")),
    ],
  };
}

function noMatch(search, refusal) {
  if (refusal) return h("p", foreign(refusal.message));
  return h(
    "p",
    "None matches “",
    foreign(search),
    "”. Names match from their start, and case counts.",
  );
}

function noJobs(chain) {
  return [
    h(
      "p",
      "No jobs yet. Anyone can create one: paste this, or ",
      h("a", { href: "#/new" }, "build your own"),
      ".",
    ),
    example(
      chain,
      ["job", "create", "tick", "--every", "10s"],
      ["--fund", `10000000${chain.denom}`],
    ),
  ];
}

function noSchedules(chain) {
  return [
    h(
      "p",
      "No schedules yet. Governance and its sub-authorities add them, and their runs are free.",
    ),
    example(chain, ["cron", "add-schedule", "tick", "--period", "10"], []),
  ];
}

function example(chain, start, options) {
  const { dev } = chain;
  return commandBlock(
    command(
      ["cronmod", "tx", ...start],
      ["--execute", dev?.demo_contract ?? "CONTRACT", '{"increment":{}}'],
      [...options, ...signedBy(dev?.accounts[0].address ?? "KEY", chain)],
    ),
  );
}
