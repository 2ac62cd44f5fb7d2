// Who acts, and on whom. A tap on a tile chooses that one alone, unless the GM has asked for several.

import { onTap } from "./taps.js";

export const TURN_CHANGED = { error: "The turn changed meanwhile, so nothing is recorded.", page_hint: "Tap the target again." };
const several = document.getElementById("several");
const isSeveral = () => several.getAttribute("aria-pressed") === "true";
const tileOf = (id) => document.querySelector(`button[id="tile-${id}"]`);
const turnsOwner = () => document.querySelector("[aria-current] > button.tile")?.dataset.id;
let ids = []; // in the order in which they were tapped
let picked = null; // holds the id of someone who acts out of turn

export const tiles = () => [...document.querySelectorAll("button.tile")];

export const targets = () => ids.flatMap((id) => tileOf(id)?.dataset.name ?? []);

export const actorsTile = () => tileOf(picked ? picked.id : turnsOwner());

function show() {
  for (const tile of tiles()) tile.setAttribute("aria-pressed", ids.includes(tile.dataset.id));
  document.dispatchEvent(new Event("aimed"));
}

export function pickActor(name) {
  picked = { id: tiles().find(({ dataset }) => dataset.name === name)?.dataset.id };
  show();
}

export function forgetTargets() {
  ids = [];
  several.setAttribute("aria-pressed", false);
  show();
}

// One target stays chosen for the next blow. A group does not, so that nothing falls on it by surprise.
export function takeTargets() {
  const [names, chosen] = [targets(), ids];
  if (isSeveral()) forgetTargets();
  function putBack() {
    if (ids.length || chosen.length < 2) return;
    ids = chosen;
    several.setAttribute("aria-pressed", true);
    show();
  }
  return { names, putBack };
}

onTap({
  aim({ dataset: { id } }, { shiftKey, ctrlKey, metaKey }) {
    if (shiftKey || ctrlKey || metaKey) several.setAttribute("aria-pressed", true);
    ids = !isSeveral() ? [id] : ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id];
    show();
    document.dispatchEvent(new Event("target-tapped"));
  },

  several() {
    if (isSeveral()) return forgetTargets();
    several.setAttribute("aria-pressed", true);
    show();
  },
});

// A turn starts with no target. The desk's own Next turn dropped them as it was tapped, so any since are for this turn.
document.addEventListener("turn-changed", ({ detail: { isOurs } }) => {
  picked = null;
  if (isOurs) show();
  else forgetTargets();
});
document.addEventListener("refreshed", show);
