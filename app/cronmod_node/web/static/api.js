// Requests to the node that served this page.

const TIMEOUT_MS = 10_000;

/** The node answered, and the answer is no. */
export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export class Unreachable extends Error {}

export function get(path, parameters = {}) {
  const query = String(
    new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)),
  );
  return request(query ? `${path}?${query}` : path, { signal: AbortSignal.timeout(TIMEOUT_MS) });
}

export function post(path, body, timeoutMs = TIMEOUT_MS) {
  return request(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(timeoutMs),
  });
}

/** For a request that may well be refused: resolves to `{ refusal }` in that case. */
export function orRefusal(answer) {
  return answer.catch((error) => {
    if (error instanceof Refusal) return { refusal: error };
    throw error;
  });
}

/** Contracts' messages may hold numbers that a double would round. Those keep their digits. */
export function parseExactly(text) {
  return JSON.parse(text, (_, value, { source }) =>
    typeof value === "number" && String(value) !== source ? JSON.rawJSON(source) : value,
  );
}

async function request(url, options) {
  let response, text;
  try {
    response = await fetch(url, options);
    text = await response.text();
  } catch (cause) {
    throw new Unreachable("no answer", { cause });
  }
  const isJson = response.headers.get("Content-Type")?.includes("json");
  if (response.ok) return url.startsWith("web/") ? JSON.parse(text) : parseExactly(text);
  if (isJson) throw new Refusal(JSON.parse(text).message, response.status);
  // A proxy in front of the node answers for it when it is down.
  if (response.status >= 500) throw new Unreachable(response.statusText);
  throw new Refusal(`HTTP ${response.status}`, response.status);
}
