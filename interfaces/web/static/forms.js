// The desk's forms. The server draws each one, and its controls are read here into an ordinary line.

import { get, quoted } from "./api.js";
import { button, matching } from "./elements.js";
import { mayPassTime } from "./passing_time.js";
import { play, tell } from "./record.js";

const SUGGESTIONS_SHOWN = 12;
const dialog = document.getElementById("form");
const form = () => dialog.firstElementChild;
const inputsOf = (part) => [...part.querySelectorAll("input, select, textarea")];
const controls = () => [...dialog.querySelectorAll(".control")];
let shown; // the query that the open form answers
let waiting; // the form and the query that a step is being written for
let ids; // of everyone whom the open form could name, by the names that they had as it opened
let taker; // the function that is given the line of a ruling's form
let asked = 0; // counts requests, so that a late answer is known for one

// With a space each side, a word can pass neither for an option nor for part of a list.
export const word = (text) => quoted(/^[\p{L}\p{N}].*[^,]$|^[\p{L}\p{N}]$/u.test(text) ? text : ` ${text} `);

const isForARuling = (query) => Boolean(query.insert || query.amend);

// An answer that is still on its way must not open the form again.
function close() {
  asked++;
  dialog.close();
}

const pairsOf = ({ who = [], ...rest }) => [...Object.entries(rest), ...who.map((name) => ["who", name])];

// A box with suggestions shows their labels, and a line has their values.
const suggestionsOf = (input) => JSON.parse(input.dataset.suggestions ?? "[]");
const meant = (input, text) => suggestionsOf(input).find(([value, label]) => value !== label && label.toLowerCase() === text.toLowerCase())?.[0] ?? text;

function valuesOf(control) {
  const inputs = inputsOf(control);
  const typed = (input) => input.value.trim();
  switch (control.dataset.widget) {
    case "switch":
    case "names":
      return inputs.filter((input) => input.checked).map(typed);
    case "lines":
      return inputs[0].value.split("\n").filter((line) => line.trim());
    case "settings":
    case "changes": {
      const rows = [...control.querySelectorAll(".setting")].map((row) => inputsOf(row).map(typed));
      return rows.filter(([name, , value]) => name || value).map(([name, ...rest]) => name.replaceAll(" ", "_") + rest.join(""));
    }
    default:
      return inputs.map((input) => meant(input, typed(input))).filter(Boolean);
  }
}

function wordsOf(control) {
  const { widget, prefix } = control.dataset;
  const values = widget === "names" ? [valuesOf(control).join(",")].filter(Boolean) : valuesOf(control);
  return values.map((value) => (widget === "switch" ? prefix : prefix ? prefix + quoted(value) : word(value)));
}

const isChanged = (control) => wordsOf(control).join(" ") !== control.dataset.atFirst;

const toSend = () => controls().filter((control) => !("edit" in form().dataset) || isChanged(control));

function suggest(input) {
  const labels = suggestionsOf(input).map(([, label]) => label);
  const matches = matching(labels, input.value);
  // With no match, a short list stays in sight: whoever types "gold" should see that the party counts "gp".
  const words = (matches.length || labels.length > 2 * SUGGESTIONS_SHOWN ? matches : labels).filter((one) => one !== input.value);
  const take = (one) => {
    input.value = one;
    suggest(input);
  };
  const buttons = words.slice(0, SUGGESTIONS_SHOWN).map((one) => button(one, () => take(one)));
  input.closest(".control").querySelector(".suggestions").replaceChildren(...buttons);
}

function showWhoIsTicked() {
  for (const chips of dialog.querySelectorAll(".chips")) chips.scrollTop = chips.querySelector(":checked")?.parentElement.offsetTop ?? 0;
}

const showIfMoreIsBelow = () => dialog.classList.toggle("more-below", dialog.scrollHeight - dialog.scrollTop - dialog.clientHeight > 8);

// "1d8+4 slashing" has, after its amount, what the form has another control for.
function misplacedType() {
  const type = dialog.querySelector('[data-prefix="--type="]');
  const afterANumber = [...dialog.querySelectorAll("[type=text]")].flatMap(({ value }) => value.toLowerCase().match(/\d\s*([a-z]+)\s*$/)?.[1] ?? []);
  const found = type && [...type.querySelectorAll("option")].find(({ value }) => afterANumber.includes(value));
  return found && `Give only the amount there, and choose ${found.value} under “${type.dataset.label}”.`;
}

// A refusal may name an option, which the form has under a label.
function complain({ error, page_hint: hint = "" }) {
  const labelOf = (flag) => controls().find(({ dataset }) => dataset.prefix.replace(/=$/, "") === flag)?.dataset.label;
  const cause = error.replace(/--[a-z-]+/g, (flag) => `“${labelOf(flag) ?? flag.slice(2)}”`);
  dialog.querySelector(".notice").textContent = `${cause} ${misplacedType() || hint}`.trim();
}

// `query` has the `verb`, or none for the menu of them all, and `who` is chosen. It gives whether the form came.
export async function openForm(query, path = "form") {
  const mine = ++asked;
  const answer = await get(path, pairsOf(query));
  if (mine !== asked) return false;
  if (answer.error) {
    if (dialog.open && dialog.querySelector(".notice")) complain(answer);
    else {
      (isForARuling(query) ? taker : tell)(answer);
      close();
    }
    return false;
  }
  shown = query;
  ids = new Map(Object.entries(answer.ids ?? {}));
  dialog.innerHTML = answer.html;
  for (const control of controls()) control.dataset.atFirst = wordsOf(control).join(" ");
  dialog.querySelectorAll("[data-suggestions]").forEach(suggest);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  showIfMoreIsBelow();
  showWhoIsTicked();
  // On a touch screen, the keyboard would cover the form.
  const isBlank = (input) => !input.value && matchMedia("(pointer: fine)").matches;
  ([...dialog.querySelectorAll("input[required]")].find(isBlank) ?? dialog.querySelector("h2")).focus();
  return true;
}

// For a ruling. `take` is given the `line` that the form writes, or the `error` if there is no form.
export function writeLine(query, take) {
  taker = take;
  return openForm(query);
}

// Another character or game has other fields. What was typed is kept in those that remain.
async function reopen(decider) {
  const { decides } = decider.dataset;
  const { actor, ...query } = shown;
  const [before, headings] = [controls(), [...dialog.querySelectorAll("details")].map(({ open }) => open)];
  const [chosen, focused] = [valuesOf(decider), document.activeElement];
  if (!(await openForm({ ...query, [decides]: decides === "who" ? chosen : (chosen[0] ?? "") }))) return;
  if ("edit" in form().dataset) return;
  dialog.querySelectorAll("details").forEach((details, at) => (details.open = headings[at]));
  for (const control of controls()) {
    const old = before.find(({ dataset }) => ["label", "prefix", "widget"].every((key) => dataset[key] === control.dataset[key]));
    if (!old || !(old === decider || wordsOf(old).length || isChanged(old))) continue;
    const [input] = inputsOf(control);
    // These two offer what is on the new character's sheet.
    if (old === decider || !(input.options || input.dataset.suggestions)) control.replaceWith(old);
    else input.value = inputsOf(old)[0].value;
  }
  showWhoIsTicked();
  focused.focus();
}

function backFromAStep(line) {
  dialog.replaceChildren(waiting.form);
  [shown, waiting] = [waiting.query, null];
  const lines = dialog.querySelector("textarea");
  if (line) lines.value = `${lines.value.trim()}\n${line}`.trim();
}

function cancel() {
  if (!waiting) return close();
  asked++;
  backFromAStep();
}

// Records a line for the open form, and gives the answer. If it is refused, the form says why and keeps what was typed.
export async function sendFromForm(line, head) {
  const sender = form();
  if (sender.ariaBusy === "true") return null;
  sender.ariaBusy = "true";
  // With no answer, the line waits in the dock, where it can be sent again.
  const answer = await play({ line, head, onUnanswered: () => sender === form() && close() });
  sender.ariaBusy = "false";
  if (sender !== form() || !dialog.open) return null;
  if (answer.error) complain(answer);
  return answer.error ? null : answer;
}

// A line knows characters by name, and a name can pass to someone else while a form is open.
// This gives the `head` at which each name in the form is still theirs, or else an `error`.
async function checkNames() {
  const named = [form().dataset.subject, ...controls().flatMap(valuesOf)].filter((name) => ids.has(name));
  if (!named.length) return {};
  const answer = await get("names", named.map((name) => ["id", ids.get(name)]));
  const stale = !answer.error && named.find((name) => answer.names[ids.get(name)] !== name);
  if (!stale) return answer;
  const now = answer.names[ids.get(stale)];
  return { error: `${stale} ${now ? `is now called ${now}` : "has left play"}, so nothing is recorded.`, page_hint: "Cancel, and open the form again." };
}

async function submit(then) {
  const lacking = controls().find((control) => "required" in control.dataset && !wordsOf(control).length);
  if (!form().reportValidity()) return;
  if (lacking) return complain({ error: `Fill in “${lacking.dataset.label}”.` });
  asked++; // it is sent as it stands, and not redrawn for a tick just before
  const words = toSend().filter(({ dataset }) => !dataset.follows).flatMap(wordsOf);
  const following = toSend().filter((control) => control.dataset.follows && Number(valuesOf(control)[0]));
  const [sender, line] = [form(), [form().dataset.start, ...words].join(" ")];
  if (waiting) return backFromAStep(words.join(" "));
  if (isForARuling(shown)) {
    taker({ line });
    return close();
  }
  if ("passesTime" in sender.dataset && !(await mayPassTime(line))) return;
  const checked = await checkNames();
  if (sender !== form() || !dialog.open) return;
  if (checked.error) return complain(checked);
  const isNeeded = words.length || !("edit" in form().dataset);
  const answer = isNeeded ? await sendFromForm(line, checked.head) : {};
  if (!answer) return;
  close();
  const added = (answer.events ?? []).filter(({ type }) => type === "joined").map(({ name }) => name);
  const who = added.length ? added : valuesOf(controls()[0]);
  await Promise.all(following.map((control) => play({ line: [control.dataset.follows, word(who.join(",")), ...wordsOf(control)].join(" ") })));
  if (then) openForm({ verb: then, who });
}

dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  if ("start" in form().dataset) submit();
});

dialog.addEventListener("click", async ({ target }) => {
  const { opens, then, stepOf, cancel: isCancel } = target.closest("button")?.dataset ?? {};
  if (opens) openForm({ ...shown, verb: opens });
  else if (then) submit(then);
  else if (isCancel !== undefined) cancel();
  else if (stepOf) {
    const from = { form: form(), query: shown };
    const who = valuesOf(dialog.querySelector("[data-decides=who]"));
    const { line, actor, ...query } = shown;
    if (await openForm({ ...query, verb: stepOf, who, step: 1 })) waiting = from;
  }
});

dialog.addEventListener("input", ({ target }) => {
  if (target.dataset.suggestions) suggest(target);
  const row = target.closest(".setting:last-child");
  if (!row) return;
  row.after(row.cloneNode(true));
  for (const input of row.nextElementSibling.querySelectorAll("input:not([type=hidden])")) input.value = "";
});

// A choice such as a saved attack brings its own values for other controls, and empties those that it has none for.
function applyPreset(select) {
  const preset = JSON.parse(select.dataset.presets)[select.value] ?? {};
  for (const control of controls()) {
    const value = preset[control.dataset.prefix.match(/^[^= ]*/)[0]];
    if (value === undefined) continue;
    const [input] = inputsOf(control);
    if (input.type === "checkbox") input.checked = value !== null && !control.hidden;
    else input.value = value ?? "";
  }
}

dialog.addEventListener("change", ({ target }) => {
  if (target.dataset.presets) applyPreset(target);
  const guess = target.closest("[data-guess]");
  if (guess) {
    for (const box of inputsOf(guess)) box.checked &&= box === target;
    delete guess.dataset.guess;
  }
  const decider = target.closest("[data-decides=who], [data-decides=game]");
  if (decider && form().ariaBusy !== "true") reopen(decider);
});

dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  cancel();
});
dialog.addEventListener("close", () => dialog.open || (waiting = null));
dialog.addEventListener("scroll", showIfMoreIsBelow);
dialog.addEventListener("toggle", showIfMoreIsBelow, { capture: true });
