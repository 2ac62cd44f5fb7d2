// The command bar, with its history and completion.

import { get, quoted } from "./api.js";
import { button } from "./elements.js";
import { record } from "./record.js";

const LINES_KEPT = 100;
const OFFERS_SHOWN = 12;
const bar = document.getElementById("command");
const offers = document.getElementById("offers");
const past = JSON.parse(sessionStorage.getItem("lines") ?? "[]");
let stepsBack = 0;
let draft = "";

function put(line) {
  bar.line.value = line;
  bar.line.focus({ preventScroll: true });
  offers.replaceChildren();
}

function recall(steps) {
  if (!stepsBack) draft = bar.line.value;
  stepsBack = Math.max(0, Math.min(past.length, stepsBack + steps));
  put(stepsBack ? past.at(-stepsBack) : draft);
}

function accept(word) {
  put(bar.line.value.replace(/\S*$/, () => quoted(word) + (word.endsWith("=") ? "" : " ")));
  offer();
}

async function offer() {
  const line = bar.line.value;
  const { completions = [] } = line ? await get("complete", { line }) : {};
  if (bar.line.value !== line) return;
  offers.replaceChildren(...completions.slice(0, OFFERS_SHOWN).map((word) => button(word, () => accept(word))));
}

bar.line.addEventListener("input", () => {
  offers.replaceChildren();
  offer();
});
bar.earlier.addEventListener("click", () => recall(1));

bar.line.addEventListener("keydown", (event) => {
  if (event.key === "ArrowUp") recall(1);
  else if (event.key === "ArrowDown") recall(-1);
  else if (event.key === "Tab" && !event.shiftKey && offers.firstChild) offers.firstChild.click();
  else return;
  event.preventDefault();
});

bar.addEventListener("submit", async (event) => {
  event.preventDefault();
  const line = bar.line.value;
  if (!line.trim()) return;
  if (past.at(-1) !== line) past.push(line);
  sessionStorage.setItem("lines", JSON.stringify(past.slice(-LINES_KEPT)));
  stepsBack = 0;
  bar.reset();
  offers.replaceChildren();
  if (!(await record(line, { tapped: false }, line)) && !bar.line.value) bar.line.value = line;
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.closest("input, dialog")) {
    event.preventDefault();
    bar.line.focus({ preventScroll: true });
  }
});
