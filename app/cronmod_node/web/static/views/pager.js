// Pages through a list by key, so that a page costs the same wherever it lies.

import { get, orRefusal } from "../api.js";
import { h } from "../dom.js";
import { whole } from "../format.js";

const PAGE_ENTRIES = 15;

export class Pager {
  // The keys at which each page after the first begins, up to the one shown.
  #keys = [];
  #total = "0";

  constructor(path, filter, refresh) {
    Object.assign(this, { path, filter, refresh });
  }

  /** The page's statuses and its controls, or else the node's refusal. */
  async load() {
    const keys = this.#keys;
    const { statuses, pagination, refusal } = await orRefusal(
      get(this.path, {
        ...this.filter,
        "pagination.key": keys.at(-1),
        "pagination.limit": PAGE_ENTRIES,
        // The node knows the whole list's size, but would have to count a filter's matches.
        "pagination.count_total": !keys.length && !Object.values(this.filter).some(Boolean),
      }),
    );
    if (refusal) return { statuses: [], refusal };
    if (!statuses.length && keys.length) {
      this.#keys = keys.slice(0, -1);
      return this.load();
    }
    if (!keys.length) this.#total = pagination.total;
    return { statuses, controls: this.#controls(keys, statuses.length, pagination.next_key) };
  }

  #controls(keys, count, nextKey) {
    if (!keys.length && !nextKey) return count ? h("span.sub", whole(count)) : null;
    const before = keys.length * PAGE_ENTRIES;
    const total = this.#total === "0" ? "" : ` of ${whole(this.#total)}`;
    // A disabled button would drop the keyboard's focus.
    const button = (text, isOpen, target) =>
      h(
        "button",
        { "aria-disabled": !isOpen && "true", onclick: () => isOpen && this.#turn(target) },
        text,
      );
    return h(
      ".pager",
      h("span.sub", `${whole(before + 1)}–${whole(before + count)}${total}`),
      h(
        ".segments",
        button("Previous", keys.length > 0, keys.slice(0, -1)),
        button("Next", Boolean(nextKey), [...keys, nextKey]),
      ),
    );
  }

  #turn(keys) {
    this.#keys = keys;
    this.refresh();
  }
}
