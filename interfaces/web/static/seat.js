// A player's seat. Each tap sends an ordinary line, and what the seat may not record goes to the GM as a request.

import { aim } from "./aiming.js";
import { diceAndOptions, option, post, quoted } from "./api.js";
import { refresh } from "./live.js";
import { answerTo, answerWith, ask, askForDie, upTo } from "./questions.js";
import { record, tell } from "./record.js";
import { onTap } from "./taps.js";

const MOST_COUNTS_SHOWN = 5;
const EDGES_IN_NOTATION = { "--advantage": "adv", "--disadvantage": "dis" };
const bar = document.getElementById("seat-roll");
const askForm = document.getElementById("ask-the-gm");
const known = () => document.querySelector(".seat")?.dataset ?? {};
const latestEntry = () => document.querySelector(".story .entry");
const latestNumber = () => latestEntry().querySelector(".number").id;
let beingAsked = ""; // the id of the GM's question, while its form is open here
let lastOpened = "";
let latestWhenGiven = "";
let atTheLastEntry = {}; // its number, and the reply that was showing when it arrived

// The pickers are for the next roll. Whichever rolls cannot take what is picked are not offered meanwhile.
const pickers = [...bar.querySelectorAll("select")];

// So are the optional effects that are switched on. They outlast a redraw, for as long as their switch does.
const switchedOn = new Set();
const ownerOf = (control) => control.closest("[data-who]").dataset.who;
const keyOf = (control, title = control.dataset.title) => `${ownerOf(control)} ${title}`;
const askedForBy = (roll) => JSON.parse(roll.dataset.plus ?? "[]").filter((title) => switchedOn.has(keyOf(roll, title)));

function offerWhatApplies() {
  const switches = [...document.querySelectorAll("[data-action='plus']")];
  for (const key of switchedOn) if (!switches.some((one) => keyOf(one) === key)) switchedOn.delete(key);
  for (const one of switches) one.setAttribute("aria-pressed", switchedOn.has(keyOf(one)));

  bar.notation.placeholder = known().usualRoll ?? "";
  bar.edge.hidden = bar.edge.length < 2;

  const rolls = [...document.querySelectorAll("[data-rolls]")];
  const hasItsOwnBonus = ({ dataset }) => Boolean(bar.bonus.value) && dataset.rolls === "attack";
  for (const roll of rolls) roll.disabled = hasItsOwnBonus(roll) || askedForBy(roll).length < switchedOn.size;
  const isEdgeForTests = Boolean(bar.edge.value) && !(bar.edge.value in EDGES_IN_NOTATION);
  bar.roll.disabled = isEdgeForTests || switchedOn.size > 0;
  const titles = switches.filter((one) => switchedOn.has(keyOf(one))).map(({ dataset }) => dataset.title);
  document.getElementById("not-offered").textContent = [
    rolls.some(hasItsOwnBonus) ? "An attack has its saved bonus. Pick +0 to attack." : "",
    isEdgeForTests ? "That is for a check, a save or an attack. Pick Normal to roll other dice." : "",
    titles.length ? `Using ${titles.join(" and ")} on the next roll.` : "",
  ].join(" ").trim();
}

// What is picked is cleared at once, so that a second tap does not use it too. A refusal gives it back.
async function recordUsing(fields, words, keys, more) {
  const used = fields.map((field) => [field, field.value]);
  for (const field of fields) field.value = "";
  for (const key of keys) switchedOn.delete(key);
  offerWhatApplies();
  if (await record(words.filter(Boolean).join(" "), more)) return;
  for (const [field, value] of used) field.value ||= value;
  for (const key of keys) switchedOn.add(key);
  offerWhatApplies();
}

async function wordsFor({ dataset: { asks, most, use } }, user) {
  if (use) return aim(JSON.parse(use), user, () => known().targets ?? '{"foes": [], "allies": []}');
  if (!asks) return [];
  const given = await ask({ title: asks, choices: upTo(Math.min(most, MOST_COUNTS_SHOWN)), label: "Answer", numeric: most > 0 });
  return given ? [quoted(given)] : null;
}

onTap({
  async line(tapped) {
    const plus = askedForBy(tapped);
    const keys = plus.map((title) => keyOf(tapped, title));
    const words = await wordsFor(tapped, tapped.closest("[data-name]")?.dataset.name);
    if (!words) return;
    const fields = tapped.dataset.rolls ? pickers : [];
    const options = [...fields.map((picker) => picker.value), ...plus.map((title) => option("--plus", title))];
    recordUsing(fields, [tapped.dataset.line, ...words, ...options], keys, { ask: "if_needed" });
  },

  plus(tapped) {
    if (!switchedOn.delete(keyOf(tapped))) switchedOn.add(keyOf(tapped));
    offerWhatApplies();
  },

  async withdraw({ dataset: { id }, parentElement: row }) {
    const answer = await post("withdraw", { id });
    if (answer.error || row.classList.contains("waiting")) tell(answer); // the GM may have been quicker
    refresh();
  },

  async give({ dataset: { question, die, left, cause, choice } }) {
    beingAsked = lastOpened = question;
    const face = await (choice ? answerTo({ question: JSON.parse(choice), error: cause }) : askForDie({ die, left: Number(left) }));
    beingAsked = "";
    latestWhenGiven = face ? latestNumber() : "";
    if (!face) return;
    tell(await post("die", { question, face }));
    refresh();
  },
});

bar.addEventListener("submit", (event) => {
  event.preventDefault();
  const [dice, ...options] = diceAndOptions(bar.notation.value.trim() || bar.notation.placeholder);
  const bonus = bar.bonus.value && bar.bonus.selectedOptions[0].text;
  const notation = `${dice}${bonus} ${EDGES_IN_NOTATION[bar.edge.value] ?? ""}`.trim();
  recordUsing([bar.notation, ...pickers], ["roll", quoted(notation), known().first && option("--for", known().first), ...options], []);
});

askForm.addEventListener("submit", (event) => {
  event.preventDefault();
  recordUsing([askForm.words], [askForm.words.value.trim()], [], { ask: "always" });
});

bar.addEventListener("change", offerWhatApplies);
addEventListener("pageshow", offerWhatApplies); // a browser may have put back what was picked

// A reply outlasts its own entry, but not the next.
function dropAnOldReply() {
  const [number, reply] = [latestEntry() && latestNumber(), document.getElementById("reply")];
  if (number === atTheLastEntry.number) return;
  if (reply.firstChild === atTheLastEntry.reply) reply.replaceChildren();
  atTheLastEntry = { number, reply: reply.firstChild };
}

document.addEventListener("refreshed", () => {
  offerWhatApplies();
  dropAnOldReply();
  const asked = document.getElementById("asked");
  if (beingAsked && beingAsked !== asked?.dataset.question) answerWith(null);
  // It is the GM's page that records the line, so what came of the answer arrives as an entry.
  if (latestWhenGiven && latestWhenGiven !== latestNumber()) {
    latestWhenGiven = "";
    const told = [...latestEntry().querySelectorAll(".told p")];
    tell({ lines: told.map((line) => ({ text: line.textContent, tone: line.className })) });
  }
  // The same line wants another die of theirs, such as a Bless d4 after the d20.
  if (latestWhenGiven && asked && asked.dataset.question !== lastOpened && !document.querySelector("dialog[open]")) asked.click();
});
