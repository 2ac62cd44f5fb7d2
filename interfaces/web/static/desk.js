// The desk: tap someone, then what happens to them. Each control sends an ordinary line.

import { diceAndOptions, get, option, quoted, read } from "./api.js";
import { ask, plainly, upTo } from "./questions.js";
import { record, tell } from "./record.js";
import { onTap } from "./taps.js";

const RESTS = [["Short rest", "short"], ["Long (full) rest", "full"]];
const MOST_KINDS_SHOWN = 24;
const aim = document.getElementById("aim");
const tiles = () => [...document.querySelectorAll("button.tile")];
const target = () => tiles().find((tile) => tile.dataset.id === targetId)?.dataset;
const isHealing = () => aim.amount.value.trim().startsWith("+");
let targetId = "";

// Whoever's turn it is, unless they are the target.
function hitter() {
  const actor = document.querySelector("[aria-current] > button.tile:not(.down)")?.dataset;
  return actor?.id === targetId ? undefined : actor?.name;
}

function showTarget() {
  for (const tile of tiles()) tile.setAttribute("aria-pressed", tile.dataset.id === targetId);
  for (const control of document.querySelectorAll("[data-aimed]")) control.disabled = !target();
  const by = hitter() ? `, by ${hitter()}` : "";
  aim.amount.placeholder = target() ? `${target().name}${by}: 5, 2d6, +3` : "Tap a target";
}

// Whatever is left in the box is selected, so that the next number replaces it: 2 and then 25 are not 225.
function toTheAmount() {
  aim.amount.focus({ preventScroll: true });
  aim.amount.select();
}

async function move(verb) {
  const typed = aim.amount.value;
  const [amount, ...options] = diceAndOptions(typed.trim().replace(/^\+/, ""));
  if (!amount) return toTheAmount();
  if (verb === "hit" && isHealing()) {
    tell({ error: "An amount that begins with + heals.", page_hint: "Tap Heal, or take the + away to hit." });
    return toTheAmount();
  }
  const from = verb === "hit" && !options.some((given) => /^\W+from/i.test(given)) && hitter();
  const words = [verb, quoted(target().name), quoted(amount), ...options, ...(from ? [option("--from", from)] : [])];
  aim.reset();
  if ((await record(words.join(" "))) || aim.amount.value) return;
  aim.amount.value = typed;
  toTheAmount();
}

onTap({
  aim({ dataset }) {
    targetId = dataset.id;
    showTarget();
    toTheAmount();
  },
  line: ({ dataset }) => record(dataset.line),
  hit: () => move("hit"),
  heal: () => move("heal"),
  attack: ({ dataset }) =>
    record(`attack ${quoted(dataset.attacker)} ${quoted(target().name)} ${option("--with", dataset.attack)}`),
  use: ({ dataset }) =>
    record(["use", ...[dataset.user, dataset.name, ...("aimed" in dataset ? [target().name] : [])].map(quoted)].join(" ")),

  async condition() {
    const { id, name, conditions, effects } = target();
    const held = JSON.parse(conditions);
    const known = ((await get("conditions", { who: id })).conditions ?? []).filter((word) => !held.includes(word));
    const cures = held.map((word) => [`End ${word}`, { line: `cure ${quoted(name)} ${quoted(word)}` }]);
    // Not by `cure`, which would take a title such as Prone for the condition.
    const ends = JSON.parse(effects).map(([title, isSecret]) => [
      `End ${title}${isSecret ? " (secret)" : ""}`,
      { line: `effect --off -- ${quoted(name)} ${quoted(title)}` },
    ]);
    const title = ends.length ? `${name}'s Conditions and effects` : `A Condition for ${name}`;
    const choices = [...cures, ...ends, ...plainly(known)];
    const chosen = await ask({ title, choices, label: known.length ? "Another" : "Any word" });
    if (chosen) record(chosen.line ?? `afflict ${quoted(name)} ${quoted(chosen)}`);
  },

  async speed() {
    const counts = await ask({ title: "How many counts did that take?", choices: upTo(10), label: "More", numeric: true });
    if (counts) record(`next ${option("--speed", counts)}`);
  },

  async rest() {
    const length = await ask({ title: "The party rests", choices: RESTS, label: "Or for how long" });
    if (length) record(`rest ${quoted(length)}`);
  },

  async session() {
    const title = await ask({ title: "Start a session", choices: [["With no title", true]], label: "Title" });
    if (title) record(title === true ? "session start" : `session start ${quoted(title)}`);
  },

  async reveal({ dataset }) {
    const names = JSON.parse(dataset.names);
    const choices = [...(names.length > 1 ? [["All of them", names.join(",")]] : []), ...plainly(names)];
    const note = "A seat shows a foe, and can attack them, only once they have been seen in this fight.";
    const chosen = await ask({ title: "Who comes into sight?", note, choices });
    if (chosen) record(`reveal ${quoted(chosen)}`);
  },

  async summon() {
    const met = tiles().flatMap(({ dataset }) => ("npc" in dataset ? dataset.name.replace(/\d+$/, "") : []));
    const bestiary = await read("bestiary");
    const kinds = [...new Set([...met, ...(bestiary.own ?? [])])]; // the book's are too many for buttons
    if (!kinds.length && !bestiary.kinds?.length) return tell(bestiary); // which says how to get the first
    const kind = await ask({ title: "Summon", choices: plainly(kinds.slice(0, MOST_KINDS_SHOWN)), label: kinds.length ? "Another kind" : "Kind, such as troll" });
    const count = kind && (await ask({ title: `${kind}: how many?`, choices: upTo(6), label: "More", numeric: true }));
    if (count) record(`summon ${quoted(kind)} ${quoted(count)}`);
  },
});

aim.addEventListener("submit", (event) => {
  event.preventDefault();
  move(isHealing() ? "heal" : "hit");
});

document.addEventListener("refreshed", showTarget);
showTarget();
