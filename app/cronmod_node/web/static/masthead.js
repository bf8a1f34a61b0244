// The bar at the top of every view: where you are, whether it is live, and a dev chain's clock.

import { post } from "./api.js";
import { h } from "./dom.js";
import { utc, whole } from "./format.js";
import { foreign, toast } from "./parts.js";

const DEV_TIMEOUT_MS = 120_000;
const LINKS = [
  ["#/", "Overview"],
  ["#/new", "New job"],
];
const DEV_ACTIONS = [
  ["Step", "Make one block", "dev/mine", { blocks: 1 }],
  ["+100 blocks", "Make 100 blocks", "dev/mine", { blocks: 100 }],
  ["+1 hour", "Warp an hour ahead", "dev/warp", { duration: "1h" }],
  ["+1 day", "Warp a day ahead", "dev/warp", { duration: "1d" }],
];

export function masthead(chain, liveness, path, refresh) {
  const link = ([href, text]) =>
    h("a", { href, "aria-current": href === `#${path}` && "page" }, text);
  return h(
    ".bar",
    h("a.brand", { href: "#/" }, h("img", { src: "web/icon.svg", alt: "" }), "cronmod"),
    h("nav", LINKS.map(link)),
    chain?.dev ? devControls(refresh) : null,
    h(
      ".connection",
      { "data-key": "connection" },
      chain ? h("span.chain-id", foreign(chain.chain_id)) : null,
      h(`span.badge.${liveness.tone}`, { "data-key": "liveness" }, liveness.word),
    ),
  );
}

function devControls(refresh) {
  async function act(path, body) {
    try {
      const { height, time } = await post(path, body, DEV_TIMEOUT_MS);
      toast(`Now at block ${whole(height)}, ${utc(time)} UTC`);
    } catch (error) {
      toast(`That did not work: ${error.message}`);
    }
    refresh();
  }
  return h(
    ".segments.dev",
    { role: "group", "aria-label": "Move the development chain's clock" },
    DEV_ACTIONS.map(([text, title, path, body]) =>
      h("button", { type: "button", title, onclick: () => act(path, body) }, text),
    ),
  );
}
