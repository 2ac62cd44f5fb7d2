// Lines to the server, and its answers back.

export const linkKey = new URL(location).searchParams.get("key");
const headers = { Authorization: `Bearer ${linkKey}`, "Content-Type": "application/json" };
const PATIENCE_MS = 15_000;
const SILENCE = { error: "The server did not answer.", page_hint: "Try again.", silent: true };

// As the server has it: a phone makes one dash of two, and `-d4` is arithmetic where `-d 4` is an option.
const OPTION = /\s+(?=--+\p{L}|[\p{Pd}\u2212]+(?!d(?:[\d%]|f\b))\p{L})/iu;

export const quoted = (text) => (/^[\w+,.=-]+$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`);

// What was typed in a box for dice: the dice, and then each option with its value.
export const diceAndOptions = (typed) => typed.trim().split(OPTION);

// Joined to its flag, a value is text even if it looks like an option.
export const option = (flag, value) => `${flag}=${quoted(value)}`;

// Safari 15 has no `AbortSignal.timeout`.
export function timeout(ms) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
}

async function request(path, init) {
  try {
    const response = await fetch(`/api/${path}`, { headers, ...init });
    return { ...(await response.json()), status: response.status };
  } catch {
    return SILENCE;
  }
}

export const get = (path, query) =>
  request(`${path}?${new URLSearchParams(query)}`, { signal: timeout(PATIENCE_MS) });

export const post = (path, body, signal = timeout(PATIENCE_MS)) =>
  request(path, { method: "POST", body: JSON.stringify(body), signal });

// An audit or a preview may take as long as it needs.
export const read = (line) => post("command", { line }, null);

// Plain HTTP has no `randomUUID`.
export const uniqueId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
