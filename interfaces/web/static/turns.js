// Passing the turn. A tap ends the turn that the GM can see, and never the one after it.

import { refresh } from "./live.js";
import { record } from "./record.js";

const SETTLING_MS = 400;
const nextButton = () => document.getElementById("next-turn");
const turnShown = () => nextButton()?.dataset.turn ?? "";
let turn = turnShown();
let ending = null; // the turn that this desk has asked to end
let settling = null;

const isBusy = () => ending === turn || settling !== null;
const show = () => nextButton()?.setAttribute("aria-disabled", isBusy());

// Gives a function that ends the turn now in view, however much later it is called. Gives null if a tap is too soon.
export function turnInView() {
  const seen = turn;
  async function end(line) {
    ending = seen;
    show();
    await record(line, { turn: seen });
    await refresh();
    if (ending === seen) ending = null;
    show();
  }
  return isBusy() ? null : end;
}

function notice() {
  if (turnShown() !== turn) {
    const isOurs = ending === turn;
    // A turn that another has just passed is not the one that a finger was on its way to end.
    if (turn && !isOurs) {
      clearTimeout(settling);
      settling = setTimeout(() => {
        settling = null;
        show();
      }, SETTLING_MS);
    }
    turn = turnShown();
    document.dispatchEvent(new CustomEvent("turn-changed", { detail: { isOurs } }));
  }
  show();
}

// It captures, so that it is heard before whatever is drawn from whose turn it is.
document.addEventListener("refreshed", notice, { capture: true });
