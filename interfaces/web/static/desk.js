// The desk: tap someone, then what happens to them. Each control sends an ordinary line.

import "./actions.js";
import { diceAndOptions, get, option, quoted, read } from "./api.js";
import { openForm, word } from "./forms.js";
import { reveal } from "./order.js";
import { mayPassTime } from "./passing_time.js";
import { ask, plainly, upTo } from "./questions.js";
import { play, record, tell } from "./record.js";
import { onTap } from "./taps.js";
import { actorsTile, forgetTargets, takeTargets, targets, tiles, TURN_CHANGED } from "./targets.js";
import { turnInView } from "./turns.js";

const RESTS = [["Short rest", "short"], ["Long (full) rest", "full"]];
const ARRIVALS = [["They are in sight", "seen"], ["They lie in wait", "unseen"]];
const MOST_KINDS_SHOWN = 24;
const aim = document.getElementById("aim");
const isHealing = () => aim.amount.value.trim().startsWith("+");

// Whoever acts, unless they are down, or a target.
function hitter() {
  const name = actorsTile()?.matches(".down") ? undefined : actorsTile()?.dataset.name;
  return targets().includes(name) ? undefined : name;
}

function showTargets() {
  const names = targets();
  for (const control of document.querySelectorAll("[data-aimed]")) control.disabled = !names.length;
  const who = names.length > 1 ? `${names.length} targets` : names[0];
  const by = hitter() ? `, by ${hitter()}` : "";
  aim.amount.placeholder = who ? `${who}${by}: 5, 2d6, +3` : aim.several.matches("[aria-pressed=true]") ? "Tap each target" : "Tap a target";
}

// Whatever is left in the box is selected, so that the next number replaces it: 2 and then 25 are not 225.
function toTheAmount() {
  aim.amount.focus({ preventScroll: true });
  aim.amount.select();
}

// Players read who dealt a hit, so naming an unseen foe reveals them. Gives a name, "" for none, or null to cancel.
async function sourceOfAHit() {
  const name = hitter() ?? "";
  if (!name || !("unseen" in actorsTile().dataset)) return name;
  const chosen = targets().join();
  const choices = [[`Reveal ${name}`, name], ["Hit without naming them", ""]];
  const source = await ask({ title: `The players have not seen ${name}`, note: "They will read who dealt this hit, if it says.", choices });
  if (source === null || targets().join() === chosen) return source;
  tell(TURN_CHANGED);
  return null;
}

async function move(verb) {
  const typed = aim.amount.value;
  const [amount, ...options] = diceAndOptions(typed.trim().replace(/^\+/, ""));
  if (!amount) return toTheAmount();
  if (verb === "hit" && isHealing()) {
    tell({ error: "An amount that begins with + heals.", page_hint: "Tap Heal, or take the + away to hit." });
    return toTheAmount();
  }
  const from = verb === "hit" && !options.some((given) => /^\W+from/i.test(given)) && (await sourceOfAHit());
  if (from === null) return;
  const { names, putBack } = takeTargets();
  const words = [verb, word(names.join(",")), quoted(amount), ...options, ...(from ? [option("--from", from)] : [])];
  aim.reset();
  if ((await record(words.join(" "))) || aim.amount.value) return;
  putBack();
  aim.amount.value = typed;
  toTheAmount();
}

function openFor(verb) {
  const actor = actorsTile()?.dataset.name ?? "";
  openForm({ verb, who: targets(), actor });
}

// With no book and no foe yet, there is nothing to summon more of.
async function addTheFirstFoe() {
  if (!(await openForm({ verb: "add" }))) return;
  document.querySelector("#form .note").textContent = "Add a foe of this kind once. After that, Summon brings in more like it.";
  document.querySelector("#form [data-label=Role] select").value = "minion";
}

// The choices that end what the targets have: one for each title, on all who have it.
function endings(held, label, line) {
  const byLabel = new Map();
  for (const one of held) byLabel.set(label(one), [...(byLabel.get(label(one)) ?? []), one]);
  return [...byLabel].map(([text, all]) => [text, { line: line(word(all.map(({ who }) => who).join(",")), word(all[0].title)) }]);
}

onTap({
  line: ({ dataset }) => record(dataset.line),
  hit: () => move("hit"),
  heal: () => move("heal"),
  form: ({ dataset }) => openFor(dataset.form ?? ""),
  order: () => openForm({}, "order"),

  next() {
    const end = turnInView();
    if (!end) return;
    forgetTargets();
    end("next");
  },

  async condition() {
    const names = targets();
    const answer = await get("conditions", names.map((name) => ["who", name]));
    if (answer.error) return tell(answer);
    const cures = endings(answer.held, ({ title }) => `End ${title}`, (who, title) => `cure ${who} ${title}`);
    // Not by `cure`, which would take a title such as Prone for the condition.
    const ends = endings(
      answer.effects,
      ({ title, secret }) => `End ${title}${secret ? " (secret)" : ""}`,
      (who, title) => `effect ${who} ${title} --off`,
    );
    const who = names.join(", ");
    const title = ends.length ? `${who}'s Conditions and effects` : `A Condition for ${who}`;
    const forms = [["One that wears off…", { verb: "afflict" }], ["An effect…", { verb: "effect" }]];
    const choices = [...cures, ...ends, ...plainly(answer.conditions), ...forms];
    const chosen = await ask({ title, choices, label: answer.conditions.length ? "Another" : "Any word" });
    if (!chosen) return;
    if (chosen.verb) return openFor(chosen.verb);
    const { putBack } = takeTargets();
    if (!(await record(chosen.line ?? `afflict ${word(names.join(","))} ${word(chosen)}`))) putBack();
  },

  async speed() {
    const end = turnInView();
    const counts = end && (await ask({ title: "How many counts did that take?", choices: upTo(10), label: "More", numeric: true }));
    if (!counts) return;
    forgetTargets();
    end(`next ${option("--speed", counts)}`);
  },

  async rest() {
    const length = await ask({ title: "The party rests", choices: RESTS, label: "Or for how long" });
    const line = length && `rest ${quoted(length)}`;
    if (line && (await mayPassTime(line))) record(line);
  },

  async session() {
    const title = await ask({ title: "Start a session", label: "Title, if it has one", mayBeBlank: true });
    if (title !== null) record(title ? `session start ${word(title)}` : "session start");
  },

  async reveal({ dataset }) {
    const names = JSON.parse(dataset.names);
    const choices = [...(names.length > 1 ? [["All of them", names.join(",")]] : []), ...plainly(names)];
    const note = "A seat shows a foe, and can attack them, only once they have been seen in this fight.";
    const chosen = await ask({ title: "Who comes into sight?", note, choices });
    if (chosen) record(`reveal ${word(chosen)}`);
  },

  async summon() {
    const met = tiles().flatMap(({ dataset }) => ("npc" in dataset ? dataset.name.replace(/\d+$/, "") : []));
    const bestiary = await read("bestiary");
    if (bestiary.error) return tell(bestiary);
    const kinds = [...new Set([...met, ...bestiary.own])].slice(0, MOST_KINDS_SHOWN); // the book's are found by typing
    const among = [...new Set([...kinds, ...bestiary.kinds])];
    if (!among.length) return addTheFirstFoe();
    const kind = await ask({ title: "Summon", choices: plainly(kinds), among, label: "Search, or type a kind" });
    const count = kind && (await ask({ title: `${kind}: how many?`, choices: upTo(6), label: "More", numeric: true }));
    if (!count) return;
    const isInAFight = document.getElementById("next-turn");
    const arrival = isInAFight ? await ask({ title: "Do the players see them?", choices: ARRIVALS }) : "unseen";
    if (!arrival) return;
    const answer = await play({ line: `summon ${word(kind)} ${quoted(count)}` });
    if (arrival === "seen" && !answer.error) reveal(answer.events.filter(({ type }) => type === "joined").map(({ name }) => name), answer);
  },
});

aim.addEventListener("submit", (event) => {
  event.preventDefault();
  move(isHealing() ? "heal" : "hit");
});

// On a touch screen, the keyboard would cover the tiles and the actions.
document.addEventListener("target-tapped", () => (matchMedia("(pointer: coarse)").matches ? aim.reset() : toTheAmount()));
document.addEventListener("aimed", showTargets);
showTargets();
