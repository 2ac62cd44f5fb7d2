// Keeps the page current: it asks for itself twice a second, and swaps in what has changed.

const POLL_MS = 400;
const live = document.getElementById("live");
const slider = document.getElementById("slider");
let tag = "";
let asking = false;
let askAgain = false;

export async function refresh() {
  if (asking) {
    askAgain = true;
    return;
  }
  asking = true;
  try {
    const response = await fetch(location.href, { headers: { "If-None-Match": tag } });
    if (response.status === 200) {
      tag = response.headers.get("ETag");
      show(new DOMParser().parseFromString(await response.text(), "text/html"));
    }
    document.getElementById("offline").hidden = response.status < 400;
  } catch {
    document.getElementById("offline").hidden = false;
  }
  asking = false;
  if (askAgain) {
    askAgain = false;
    await refresh();
  }
}

function show(page) {
  const fresh = page.getElementById("live");
  if (!fresh.isEqualNode(live)) {
    const focused = live.contains(document.activeElement) && document.activeElement.id;
    live.replaceChildren(...fresh.childNodes);
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }
  if (slider) {
    slider.max = page.getElementById("slider").max;
    if (!new URL(location).searchParams.has("at")) slider.value = slider.max;
  }
}

function scrubTo(entry) {
  const url = new URL(location);
  if (entry === slider.max) url.searchParams.delete("at");
  else url.searchParams.set("at", entry);
  slider.value = entry;
  history.replaceState(null, "", url);
  refresh();
}

slider?.addEventListener("input", () => scrubTo(slider.value));
document.getElementById("now")?.addEventListener("click", () => scrubTo(slider.max));
if (!live.querySelector("[data-still]")) setInterval(() => document.hidden || refresh(), POLL_MS);
