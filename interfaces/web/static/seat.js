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

function offerWhatApplies() {
  const hasBonus = Boolean(bar.bonus.value);
  const attacks = [...document.querySelectorAll("[data-line^='attack ']")];
  for (const attack of attacks) attack.disabled = hasBonus;
  bar.roll.disabled = Boolean(bar.edge?.value) && !(bar.edge.value in EDGES_IN_NOTATION);
  document.getElementById("not-offered").textContent = [
    hasBonus && attacks.length ? "An attack has its saved bonus. Pick +0 to attack." : "",
    bar.roll.disabled ? "That edge is for a check, a save or an attack. Pick No edge to roll other dice." : "",
  ].join(" ").trim();
}

// The fields are cleared at once, so that a second tap does not use them too. A refusal gives them back.
async function recordUsing(fields, words) {
  const used = fields.map((field) => [field, field.value]);
  for (const field of fields) field.value = "";
  offerWhatApplies();
  if (await record(words.filter(Boolean).join(" "))) return;
  for (const [field, value] of used) field.value ||= value;
  offerWhatApplies();
}

onTap({
  async line({ dataset: { line, asks, most } }) {
    const choices = upTo(Math.min(most, MOST_COUNTS_SHOWN));
    const given = asks && (await ask({ title: asks, choices, label: "Answer", numeric: most > 0 }));
    if (asks && !given) return;
    const fields = isRoll(line) ? pickers : [];
    recordUsing(fields, [line, given && quoted(given), ...fields.map((picker) => picker.value)]);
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
