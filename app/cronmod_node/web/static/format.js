// Values as people read them. Heights and amounts arrive as strings and are never made doubles.

const UNITS = [
  ["year", 31_557_600],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];
const rough = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const local = new Intl.DateTimeFormat("en-GB", {
  weekday: "short",
  day: "numeric",
  month: "short",
  hour: "2-digit",
  minute: "2-digit",
});

export const whole = (value) => BigInt(value).toLocaleString("en-US");
export const roughly = (value) => rough.format(value);
export const amount = (value, denom) => `${whole(value)} ${denom}`;
export const coins = (list) => list.map((coin) => amount(coin.amount, coin.denom)).join(", ");
export const plural = (count, noun) => `${whole(count)} ${noun}${BigInt(count) === 1n ? "" : "s"}`;
export const secondsBetween = (from, to) => (new Date(to) - new Date(from)) / 1000;
export const localTime = (time) => local.format(new Date(time));
export const shortAddress = (address) => `${address.slice(0, 11)}…${address.slice(-4)}`;

export function utc(time) {
  return new Date(time).toISOString().slice(0, 19).replace("T", " ");
}

export function percent(share) {
  if (share > 0 && share < 0.0001) return "<0.01%";
  return `${(share * 100).toFixed(share > 0 && share < 0.01 ? 2 : 1)}%`;
}

/** Rounded, in the largest unit of which there are about two or more. */
export function span(seconds) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  const [unit, size] = UNITS.find(([, size]) => seconds >= 1.5 * size) ?? UNITS.at(-1);
  return plural(Math.round(seconds / size), unit);
}

/** A duration from the API, such as "5400s", with nothing rounded: "90 minutes". */
export function duration(text) {
  const seconds = parseFloat(text);
  const [unit, size] = UNITS.slice(1).find(([, size]) => seconds % size === 0) ?? [];
  return unit ? plural(seconds / size, unit) : `${seconds} seconds`;
}

/** "JOB_PRIORITY_LOW" with the prefix "JOB_PRIORITY_" is "Low". */
export function enumWords(name, prefix) {
  const words = name.slice(prefix.length).replaceAll("_", " ");
  return words[0] + words.slice(1).toLowerCase();
}

/** Shows the characters that could hide or reorder text, so that no name can pose as another. */
export function visible(text) {
  return text.replace(
    /[\p{Cc}\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
