// Explains a trigger as it is typed, prices the job, and builds the command that creates it.

import { orRefusal, post } from "../api.js";
import { h } from "../dom.js";
import { card, commandBlock } from "../parts.js";
import { createCommand, newDraft, readJob, readTrigger } from "./draft.js";
import { costPreview, foresee, triggerPreview } from "./preview.js";

const KINDS = { cron: "Cron", interval: "Interval", blocks: "Blocks" };
const UNITS = { s: "seconds", m: "minutes", h: "hours", d: "days" };
const PRIORITIES = { low: "Low", medium: "Medium", high: "High" };
const PRESETS = {
  "Every 5 minutes": "*/5 * * * *",
  Hourly: "0 * * * *",
  Daily: "0 0 * * *",
  "Weekdays at 9": "0 9 * * MON-FRI",
  Weekly: "0 0 * * MON",
  Monthly: "0 0 1 * *",
};

export function builderView(parameters, refresh) {
  let draft;
  let quoted = {};

  function change(field, value) {
    draft = { ...draft, [field]: value };
    refresh();
  }

  /** A quote runs the contract, so it is asked for when the job changes, not for each block. */
  async function quote(job) {
    const request = JSON.stringify(job);
    if (request !== quoted.request) {
      const answer = await orRefusal(post("cronmod/v1/job_quote", { job }));
      quoted = { request, answer: answer.refusal ? { problem: answer.refusal.message } : answer };
    }
    return quoted.answer;
  }

  return async (chain) => {
    draft ??= {
      ...newDraft(chain),
      ...(parameters.has("cron") && { cron: parameters.get("cron") }),
    };
    const shown = draft;
    const when = readTrigger(shown);
    const outlook = when.problem ? when : await foresee(when.trigger, chain);
    const read = outlook.problem
      ? { missing: "Mend the trigger first." }
      : readJob(shown, when.trigger, chain);
    const cost = read.job ? await quote(read.job) : read;
    const command =
      outlook.problem || read.problem
        ? h("p.sub", "It appears once the fields above are valid.")
        : commandBlock(createCommand(shown, when.option, chain));
    const form = new Form(shown, change);
    return {
      title: "New job",
      content: [
        h(
          ".title",
          h("h1", "New job"),
          h("span.sub", "This page holds no keys. It builds a command for you to run."),
        ),
        h(
          ".columns",
          card(
            "When",
            form.segments("kind", KINDS),
            h(".padded", triggerFields(form)),
            triggerPreview(outlook),
          ),
          card("What", null, h(".padded.fields", jobFields(form, chain))),
        ),
        card("Cost", null, h(".padded.cost", costPreview(cost, outlook.perDay, chain))),
        card("Command", null, h(".padded", command)),
      ],
    };
  };
}

function triggerFields(form) {
  const { kind, cron } = form.draft;
  if (kind === "blocks") return form.text("count", "Blocks between runs");
  if (kind === "interval")
    return h(".fields", form.text("count", "Every"), form.select("unit", "Unit", UNITS));
  const preset = ([text, expression]) => {
    function onclick() {
      document.querySelector("input[name=cron]").value = expression;
      form.change("cron", expression);
    }
    return h("button.small", { "aria-pressed": String(cron === expression), onclick }, text);
  };
  return [
    form.text("cron", "Cron expression, in UTC: minute, hour, day, month, weekday", "large"),
    h(".presets", { role: "group", "aria-label": "Presets" }, Object.entries(PRESETS).map(preset)),
  ];
}

function jobFields(form, chain) {
  return [
    form.text("name", "Name"),
    form.select("priority", "Priority", PRIORITIES),
    form.text("contract", "Contract", "wide"),
    form.text("message", "Message (JSON)", "wide", "textarea"),
    form.text("owner", "Owner: a key's name or address", "wide"),
    form.text("fund", `Fee balance (${chain.denom})`, "wide"),
  ];
}

/** Controls that show a field of the draft, and change it. */
class Form {
  constructor(draft, change) {
    Object.assign(this, { draft, change });
  }

  text(field, label, size, tag = "input") {
    const value = this.draft[field];
    const typing = { autocapitalize: "off", autocomplete: "off", spellcheck: "false", value };
    return this.#labelled(field, label, size, tag, typing, tag === "textarea" && value);
  }

  select(field, label, choices) {
    const options = Object.entries(choices).map(([value, text]) =>
      h("option", { value, selected: value === this.draft[field] }, text),
    );
    return this.#labelled(field, label, null, "select", {}, options);
  }

  segments(field, choices) {
    const button = ([value, text]) =>
      h(
        "button",
        {
          "aria-pressed": String(value === this.draft[field]),
          onclick: () => this.change(field, value),
        },
        text,
      );
    return h(".segments", { role: "group" }, Object.entries(choices).map(button));
  }

  #labelled(field, label, size, tag, attributes, content) {
    const oninput = ({ target }) => this.change(field, target.value);
    return h(
      ".field",
      { class: size, "data-key": field },
      h("label", { for: field }, label),
      h(tag, { id: field, name: field, oninput, ...attributes }, content),
    );
  }
}
