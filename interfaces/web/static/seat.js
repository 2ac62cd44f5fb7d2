// A player's seat. Each tap sends an ordinary line, and the server decides whether the seat may.

import { diceAndOptions, option, post, quoted } from "./api.js";
import { refresh } from "./live.js";
import { answerWith, ask, askForDie, upTo } from "./questions.js";
import { record, tell } from "./record.js";
import { onTap } from "./taps.js";

const MOST_COUNTS_SHOWN = 5;
const EDGES_IN_NOTATION = { "--advantage": "adv", "--disadvantage": "dis" };
const bar = document.getElementById("seat-roll");
const latestEntry = () => document.querySelector(".story .entry");
const latestNumber = () => latestEntry().querySelector(".number").id;
let beingAsked = ""; // the id of the GM's question, while its form is open here
let latestWhenGiven = "";

// The pickers are for the next roll. Whichever rolls cannot take what is picked are not offered meanwhile.
const pickers = [...bar.querySelectorAll("select")];
const isRoll = (line) => /^(check|save|attack) /.test(line);

// So are the optional effects that are switched on. They outlast a redraw, for as long as their switch does.
const switchedOn = new Set();
const ownerOf = (control) => control.closest("[data-who]").dataset.who;
const keyOf = (control, title = control.dataset.title) => `${ownerOf(control)} ${title}`;
const askedForBy = (roll) => JSON.parse(roll.dataset.plus ?? "[]").filter((title) => switchedOn.has(keyOf(roll, title)));

function offerWhatApplies() {
  const switches = [...document.querySelectorAll("[data-action='plus']")];
  for (const key of switchedOn) if (!switches.some((one) => keyOf(one) === key)) switchedOn.delete(key);
  for (const one of switches) one.setAttribute("aria-pressed", switchedOn.has(keyOf(one)));

  const rolls = [...document.querySelectorAll("[data-line]")].filter(({ dataset }) => isRoll(dataset.line));
  const hasItsOwnBonus = ({ dataset }) => Boolean(bar.bonus.value) && dataset.line.startsWith("attack ");
  for (const roll of rolls) roll.disabled = hasItsOwnBonus(roll) || askedForBy(roll).length < switchedOn.size;
  const isEdgeForTests = Boolean(bar.edge?.value) && !(bar.edge.value in EDGES_IN_NOTATION);
  bar.roll.disabled = isEdgeForTests || switchedOn.size > 0;
  const titles = switches.filter((one) => switchedOn.has(keyOf(one))).map(({ dataset }) => dataset.title);
  document.getElementById("not-offered").textContent = [
    rolls.some(hasItsOwnBonus) ? "An attack has its saved bonus. Pick +0 to attack." : "",
    isEdgeForTests ? "That edge is for a check, a save or an attack. Pick No edge to roll other dice." : "",
    titles.length ? `Using ${titles.join(" and ")} on the next roll.` : "",
  ].join(" ").trim();
}

// What is picked is cleared at once, so that a second tap does not use it too. A refusal gives it back.
async function recordUsing(fields, words, keys = []) {
  const used = fields.map((field) => [field, field.value]);
  for (const field of fields) field.value = "";
  for (const key of keys) switchedOn.delete(key);
  offerWhatApplies();
  if (await record(words.filter(Boolean).join(" "))) return;
  for (const [field, value] of used) field.value ||= value;
  for (const key of keys) switchedOn.add(key);
  offerWhatApplies();
}

onTap({
  async line(tapped) {
    const { line, asks, most } = tapped.dataset;
    const plus = askedForBy(tapped);
    const keys = plus.map((title) => keyOf(tapped, title));
    const choices = upTo(Math.min(most, MOST_COUNTS_SHOWN));
    const given = asks && (await ask({ title: asks, choices, label: "Answer", numeric: most > 0 }));
    if (asks && !given) return;
    const fields = isRoll(line) ? pickers : [];
    const options = [...fields.map((picker) => picker.value), ...plus.map((title) => option("--plus", title))];
    recordUsing(fields, [line, given && quoted(given), ...options], keys);
  },

  plus(tapped) {
    if (!switchedOn.delete(keyOf(tapped))) switchedOn.add(keyOf(tapped));
    offerWhatApplies();
  },

  async dispute({ dataset: { entry } }) {
    const why = await ask({ title: `What is wrong with entry ${entry}?`, label: "Why" });
    if (why) record(`dispute ${entry} ${option("--why", why)}`);
  },

  async give({ dataset: { question, die, left } }) {
    beingAsked = question;
    const face = await askForDie({ die, left: Number(left) });
    beingAsked = "";
    if (!face) return;
    latestWhenGiven = latestNumber();
    tell(await post("die", { question, face }));
    refresh();
  },
});

bar.addEventListener("submit", (event) => {
  event.preventDefault();
  const [dice, ...options] = diceAndOptions(bar.notation.value.trim() || bar.notation.placeholder);
  const bonus = bar.bonus.value && bar.bonus.selectedOptions[0].text;
  const notation = `${dice}${bonus} ${EDGES_IN_NOTATION[bar.edge?.value] ?? ""}`.trim();
  recordUsing([bar.notation, ...pickers], ["roll", quoted(notation), ...options]);
});

bar.addEventListener("change", offerWhatApplies);
addEventListener("pageshow", offerWhatApplies); // a browser may have put back what was picked

document.addEventListener("refreshed", () => {
  offerWhatApplies();
  if (beingAsked && beingAsked !== document.getElementById("asked")?.dataset.question) answerWith(null);
  // It is the GM's page that records the line, so what came of the die arrives as an entry.
  if (latestWhenGiven && latestWhenGiven !== latestNumber()) {
    latestWhenGiven = "";
    const told = [...latestEntry().querySelectorAll(".told p")];
    tell({ lines: told.map((line) => ({ text: line.textContent, tone: line.className })) });
  }
});
