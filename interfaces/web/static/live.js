// Keeps the page current: it asks for itself twice a second, and swaps in what has changed.

const POLL_MS = 400;
const SILENCE_MS = 2500;
const PATIENCE_MS = 30_000;
const ADDRESS_BAR_MS = 400; // Safari throws if the address changes more than 100 times in 30 s
const offline = document.getElementById("offline");
let tag = "";
let asking = null;
// The latest part of the story is asked for by its first entry, so new ones are added to it and push none out.
let address = document.querySelector("[data-pinned]")?.dataset.pinned ?? location.href;
let settling;

// Makes this the page at another address. While one such page is on its way, only the latest wish waits behind it.
export function moveTo(url) {
  address = String(url);
  clearTimeout(settling);
  settling = setTimeout(() => history.replaceState(null, "", address), ADDRESS_BAR_MS);
  if (!asking?.isAMove) refresh();
}

let shownAddress = address;
export const isBehind = () => shownAddress !== address;

// A new request replaces any that is under way, whose answer would be out of date or may never come.
export async function refresh() {
  asking?.abort();
  const mine = (asking = new AbortController());
  const asked = address;
  mine.isAMove = isBehind();
  const timers = [setTimeout(() => (offline.hidden = false), SILENCE_MS), setTimeout(() => mine.abort(), PATIENCE_MS)];
  try {
    const response = await fetch(asked, { headers: { "If-None-Match": mine.isAMove ? "" : tag }, signal: mine.signal });
    const isServed = response.status < 500 && response.status !== 429;
    if (isServed && response.status !== 304) {
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      shownAddress = asked;
      show(page);
      tag = response.headers.get("ETag") ?? "";
    }
    offline.hidden = isServed;
  } catch {
    if (asking === mine) offline.hidden = false;
  }
  timers.forEach(clearTimeout);
  if (asking !== mine) return;
  asking = null;
  if (asked !== address) refresh();
}

const served = new WeakMap();

// The entry at the top of the screen, and how far down it begins. Entries above it may grow, or be inserted.
function readersPlace(region) {
  const entry = [...region.querySelectorAll(".reading .entry")].find((one) => one.getBoundingClientRect().bottom > 0);
  return entry && scrollY > 0 ? { id: entry.id, top: entry.getBoundingClientRect().top } : null;
}

// What the reader has opened stays open, and their place and the focus stay where they were.
function swap(region, fresh) {
  if (!fresh || fresh.innerHTML === (served.get(region) ?? region.innerHTML)) return;
  served.set(region, fresh.innerHTML);
  const focused = region.contains(document.activeElement) && document.activeElement.id;
  const opened = [...region.querySelectorAll("details[open][id]")].map((details) => details.id);
  const place = readersPlace(region);
  region.replaceChildren(...fresh.childNodes);
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  const entry = place && document.getElementById(place.id);
  if (entry) scrollBy(0, entry.getBoundingClientRect().top - place.top);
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
