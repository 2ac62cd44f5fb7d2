// Keeps the page current: it asks for itself twice a second, and swaps in what has changed.

const POLL_MS = 400;
const SILENCE_MS = 2500;
const PATIENCE_MS = 30_000;
const offline = document.getElementById("offline");
let tag = "";
let asking = null;

// A new request replaces any that is under way, whose answer would be out of date or may never come.
export async function refresh() {
  asking?.abort();
  const mine = (asking = new AbortController());
  const timers = [setTimeout(() => (offline.hidden = false), SILENCE_MS), setTimeout(() => mine.abort(), PATIENCE_MS)];
  try {
    const response = await fetch(location.href, { headers: { "If-None-Match": tag }, signal: mine.signal });
    const isServed = response.status < 500 && response.status !== 429;
    if (isServed && response.status !== 304) {
      show(new DOMParser().parseFromString(await response.text(), "text/html"));
      tag = response.headers.get("ETag") ?? "";
    }
    offline.hidden = isServed;
  } catch {
    if (asking === mine) offline.hidden = false;
  }
  timers.forEach(clearTimeout);
  if (asking === mine) asking = null;
}

const served = new WeakMap();

// What the reader has opened stays open, and the focus stays where it was.
function swap(region, fresh) {
  if (!fresh || fresh.innerHTML === (served.get(region) ?? region.innerHTML)) return;
  served.set(region, fresh.innerHTML);
  const focused = region.contains(document.activeElement) && document.activeElement.id;
  const opened = [...region.querySelectorAll("details[open][id]")].map((details) => details.id);
  region.replaceChildren(...fresh.childNodes);
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

function show(page) {
  // A refusal has no live part, and takes that part's place: the death was undone, or the key replaced.
  swap(document.getElementById("live"), page.getElementById("live") ?? page.querySelector("main") ?? page.body);
  for (const region of document.querySelectorAll("[data-live]")) swap(region, page.getElementById(region.id));
  document.dispatchEvent(new Event("refreshed"));
}

setInterval(() => document.hidden || asking || refresh(), POLL_MS);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
addEventListener("online", refresh);
