// The buttons for what the one who acts can do, and for anyone's reaction.

import { get, option } from "./api.js";
import { element } from "./elements.js";
import { word } from "./forms.js";
import { ask, plainly } from "./questions.js";
import { record, tell } from "./record.js";
import { onTap } from "./taps.js";
import { actorsTile, pickActor, takeTargets, targets, tiles, TURN_CHANGED } from "./targets.js";

const RETRY_MS = 2000;
const MOST_NAMES_SHOWN = 24;
const strip = document.getElementById("attacks");
let shown = { who: "", actions: [] };
let asked = 0; // counts requests, so that a late answer is known for one

const actor = () => actorsTile()?.dataset.name ?? "";

const needsATarget = (action) => action.needs_a_target && action.most_targets !== 0;

function enable() {
  document.getElementById("actor").textContent = actor() || "Who acts?";
  document.getElementById("with-options").hidden = !shown.actions.length;
  shown.actions.forEach((action, at) => {
    strip.children[at].disabled = shown.who !== actor() || (needsATarget(action) && !targets().length);
  });
}

function buttonFor(action, at) {
  const made = element("button", { className: action.harms ? "harms" : "", title: action.cost }, action.name);
  made.setAttribute("aria-label", `${action.who}: ${action.name}`);
  Object.assign(made.dataset, { action: "use", at });
  return made;
}

async function load() {
  const [mine, who] = [++asked, actor()];
  enable();
  const { actions } = who ? await get("actions", { who }) : { actions: [] };
  if (mine !== asked) return;
  if (!actions) return setTimeout(() => mine === asked && load(), RETRY_MS);
  if (JSON.stringify({ who, actions }) === JSON.stringify(shown)) return;
  shown = { who, actions };
  strip.replaceChildren(...actions.map(buttonFor));
  enable();
}

// Asks for the level and the amount, where there is a choice. Gives null if either question is closed.
async function optionsFor({ name, levels, needs_an_amount: needsAnAmount }) {
  const choices = levels.map((level) => [`Level ${level}`, level]);
  const level = levels.length > 1 ? await ask({ title: `${name}: at which level?`, choices }) : levels[0];
  if (level === null) return null;
  const amount = needsAnAmount ? await ask({ title: `${name}: how much?`, label: "Amount", numeric: true }) : "";
  if (amount === null) return null;
  return [...(level ? [`--level=${level}`] : []), ...(amount ? [option("--amount", amount)] : [])];
}

const confirmSelfHarm = ({ who, name }) =>
  ask({ title: `${who} is a target of their own ${name}`, note: "If that is a slip, cancel and tap another tile.", choices: [[`Use it on ${who}`, true]] });

onTap({
  async actor() {
    const among = tiles().flatMap((tile) => (tile.matches(".dead") ? [] : tile.dataset.name));
    const choices = [...plainly(among.slice(0, MOST_NAMES_SHOWN)), ["No one", true]];
    const name = await ask({ title: "Who acts?", choices, among, label: among.length > MOST_NAMES_SHOWN ? "Search" : "" });
    if (name === null) return;
    pickActor(name);
    load();
  },

  async use({ dataset }) {
    const action = shown.actions[dataset.at];
    const chosen = targets().join();
    const isOnThemselves = action.harms && action.most_targets !== 0 && targets().includes(action.who);
    if (isOnThemselves && !(await confirmSelfHarm(action))) return;
    const options = await optionsFor(action);
    if (!options) return;
    if (targets().join() !== chosen) return tell(TURN_CHANGED);
    const who = word(action.who);
    if (action.most_targets === 0) return record(["use", who, word(action.name), ...options].join(" "));
    const { names, putBack } = takeTargets();
    const on = names.length ? [word(names.join(","))] : [];
    const isAnAttack = action.is_only_an_attack && names.length === 1;
    const words = isAnAttack ? ["attack", who, ...on, option("--with", action.name)] : ["use", who, word(action.name), ...on];
    const about = `${action.who}: ${action.name}${names.length ? `, on ${names.join(", ")}` : ""}`;
    if (!(await record([...words, ...options].join(" "), {}, about))) putBack();
  },

  async react() {
    const answer = await get("reactions", {});
    if (answer.error) return tell(answer);
    const isChosen = ({ who }) => targets().includes(who);
    const all = [...answer.actions.filter(isChosen), ...answer.actions.filter((one) => !isChosen(one))];
    const note = all.length ? "It answers the latest blow that was aimed at them." : "No one is able to use one now.";
    const action = await ask({ title: "Who reacts?", note, choices: all.map((one) => [`${one.who}: ${one.name}`, one]) });
    const options = action && (await optionsFor(action));
    if (options) record(["react", word(action.who), word(action.name), ...options].join(" "));
  },
});

document.addEventListener("aimed", enable);
document.addEventListener("refreshed", load);
load();
