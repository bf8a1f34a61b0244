// Picks the view that the address names, and draws it again as blocks arrive.

import { get, orRefusal, Refusal, Unreachable } from "./api.js";
import { h, show } from "./dom.js";
import { span, whole } from "./format.js";
import { masthead } from "./masthead.js";
import { foreign, notice } from "./parts.js";
import { builderView } from "./views/builder.js";
import { jobView } from "./views/job.js";
import { overviewView } from "./views/overview.js";
import { scheduleView } from "./views/schedule.js";

const POLL_MS = 1000;
const STALL_SECONDS = 30;
// Each takes the address's parameters and `refresh`, and gives an async function of the chain.
const VIEWS = {
  "/": overviewView,
  "/job": jobView,
  "/schedule": scheduleView,
  "/new": builderView,
};

const main = document.getElementById("view");
let path, view, shownView, chain, dev;
let lastBlockSeenAt = performance.now();
let isDrawing = false;
let isStale = true;

function open() {
  const [, target, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  path = Object.hasOwn(VIEWS, target) ? target : "/";
  view = VIEWS[path](new URLSearchParams(query), refresh);
  refresh();
}

function refresh() {
  isStale = true;
  poll();
}

/** One round of requests at a time, so that a slow node is never asked for more. */
async function poll() {
  if (isDrawing) return;
  isDrawing = true;
  let outage = null;
  try {
    await readChain();
    while (isStale) {
      isStale = false;
      await draw(view);
    }
  } catch (error) {
    if (!(error instanceof Unreachable || error instanceof Refusal)) throw error;
    outage = error;
    // It may come back as another kind of node.
    dev = undefined;
    isStale = true;
  } finally {
    isDrawing = false;
  }
  showConnection(outage);
}

async function readChain() {
  dev ??= await orRefusal(get("dev"));
  const summary = await get("web/summary");
  if (summary.height !== chain?.height) {
    isStale = true;
    lastBlockSeenAt = performance.now();
  }
  chain = { ...summary, dev: dev.refusal ? null : dev };
}

async function draw(drawn) {
  const { refusal, title, content } = await orRefusal(drawn(chain));
  if (drawn !== view) return;
  document.title = refusal ? "cronmod" : `${title} · cronmod`;
  const isNew = drawn !== shownView;
  if (isNew) main.replaceChildren();
  show(main, refusal ? refused(refusal) : content);
  if (isNew && shownView) {
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  shownView = drawn;
}

function refused({ status, message }) {
  return h(
    ".card.empty",
    h("h1", status === 404 ? "Not found" : "The node refused this request"),
    h("p", foreign(message)),
    h("a", { href: "#/" }, "Back to the overview"),
  );
}

function showConnection(outage) {
  const quiet = (performance.now() - lastBlockSeenAt) / 1000;
  let liveness = { word: "Live", tone: "good" };
  if (outage) liveness = { word: "Offline", tone: "bad" };
  else if (quiet > STALL_SECONDS) liveness = { word: `No block for ${span(quiet)}`, tone: "warn" };
  show(document.getElementById("masthead"), masthead(chain, liveness, path, refresh));
  show(document.getElementById("outage"), outage && outageNotice(outage));
  main.classList.toggle("outdated", Boolean(outage));
}

function outageNotice(error) {
  return notice(
    "bad",
    h(
      "strong",
      error instanceof Refusal ? `The node says: ${error.message}.` : "The node is unreachable.",
    ),
    chain ? ` What you see is from block ${whole(chain.height)}.` : "",
    " Trying again every second.",
  );
}

addEventListener("hashchange", open);
addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key !== "/" || !search || event.target === search) return;
  event.preventDefault();
  search.focus();
});
// Text that was held still while selected catches up.
document.addEventListener("selectionchange", () => (isStale = true));
setInterval(() => document.hidden || poll(), POLL_MS);
open();
