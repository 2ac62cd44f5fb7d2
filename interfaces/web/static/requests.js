// What the seats have sent to the GM. It is at the foot of every page, and one tap answers each.

import { linkKey, post } from "./api.js";
import { ask } from "./questions.js";
import { play, tell } from "./record.js";
import { onTap } from "./taps.js";

const POLL_MS = 600;
const PATIENCE_MS = 10_000;
const SETTLING_MS = 400;
const list = document.getElementById("requests");
const beingAccepted = new Set();
let shown = "";
let changedAt = -Infinity;
let latest;

// A row that has just moved under a finger is not the one that was read.
function enableWhatIsStill() {
  const isSettling = performance.now() - changedAt < SETTLING_MS;
  for (const button of list.querySelectorAll("button")) button.disabled = isSettling || beingAccepted.has(button.parentElement.id);
}

async function look() {
  const mine = (latest = new AbortController());
  const timer = setTimeout(() => mine.abort(), PATIENCE_MS);
  try {
    const response = await fetch("/requests", { headers: { Authorization: `Bearer ${linkKey}` }, signal: mine.signal });
    const html = await response.text();
    if (!response.ok || mine !== latest || html === shown) return;
    list.replaceChildren(...new DOMParser().parseFromString((shown = html), "text/html").body.children);
    changedAt = performance.now();
    enableWhatIsStill();
    setTimeout(enableWhatIsStill, SETTLING_MS + 20);
  } catch {
    // The page itself says that it is not connected.
  } finally {
    clearTimeout(timer);
  }
}

async function poll() {
  if (!document.hidden) await look();
  setTimeout(poll, POLL_MS);
}

async function answer(path, id, more) {
  tell(await post(path, { id, ...more }));
  look();
}

// Whichever page accepts it, and however often, the entry has this key.
async function acceptRequest({ dataset, parentElement: row }) {
  const accept = JSON.parse(dataset.accept);
  beingAccepted.add(row.id);
  enableWhatIsStill();
  await play({ line: accept.line, key: `accept ${accept.id}`, more: { accept } });
  await look();
  beingAccepted.delete(row.id);
  enableWhatIsStill();
}

onTap({
  accept: acceptRequest,
  async always(control) {
    const note = "A pause will then tell them when an unseen foe is acting. You can change this under Seats.";
    if (!(await ask({ title: "Let players pass the turn themselves?", note, choices: [["Let them", true]] }))) return;
    const answer = await post("turns", { at_once: true });
    if (answer.error) tell(answer);
    else acceptRequest(control);
  },
  decline: ({ dataset }) => answer("decline", dataset.id),
  "say-yes": ({ dataset }) => answer("decline", dataset.id, { yes: true }),
  "say-no": ({ dataset }) => answer("decline", dataset.id, { yes: false }),
  "drop-dice": ({ dataset }) => answer("drop-dice", JSON.parse(dataset.id)),
});

poll();
