// The desk's forms. The server draws each one, and its controls are read here into an ordinary line.

import { get, quoted } from "./api.js";
import { button, matching } from "./elements.js";
import { play, tell } from "./record.js";

const SUGGESTIONS_SHOWN = 12;
const dialog = document.getElementById("form");
const form = () => dialog.firstElementChild;
const inputsOf = (part) => [...part.querySelectorAll("input, select, textarea")];
const controls = () => [...dialog.querySelectorAll(".control")];
let shown; // the query that the open form answers
let waiting; // the form and the query that a step is being written for
let asked = 0; // counts requests, so that a late answer is known for one

// With a space each side, a word can pass neither for an option nor for part of a list.
export const word = (text) => quoted(/^[\p{L}\p{N}].*[^,]$|^[\p{L}\p{N}]$/u.test(text) ? text : ` ${text} `);

const pairsOf = ({ who = [], ...rest }) => [...Object.entries(rest), ...who.map((name) => ["who", name])];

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
      return inputs.map(typed).filter(Boolean);
  }
}

function wordsOf(control) {
  const { widget, prefix } = control.dataset;
  const values = widget === "names" ? [valuesOf(control).join(",")].filter(Boolean) : valuesOf(control);
  return values.map((value) => (widget === "switch" ? prefix : prefix ? prefix + quoted(value) : word(value)));
}

const isChanged = (control) => wordsOf(control).join(" ") !== control.dataset.atFirst;

function wordsAsFilledIn() {
  return controls().filter((control) => !("edit" in form().dataset) || isChanged(control)).flatMap(wordsOf);
}

function suggest(input) {
  const words = matching(JSON.parse(input.dataset.suggestions), input.value).filter((one) => one !== input.value);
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

// A refusal speaks of options and commands, which the form has as labels and buttons.
function complain({ error, page_hint: hint = "" }) {
  const labelOf = (flag) => controls().find(({ dataset }) => dataset.prefix.replace(/=$/, "") === flag)?.dataset.label;
  const cause = error.replace(/--[a-z-]+/g, (flag) => `“${labelOf(flag) ?? flag.slice(2)}”`);
  dialog.querySelector(".notice").textContent = /[`=]|--|wyrdlog/.test(hint) ? cause : `${cause} ${hint}`;
}

// `query` has the `verb`, or none for the menu of them all, and `who` is chosen. It gives whether the form came.
export async function openForm(query, path = "form") {
  const mine = ++asked;
  const answer = await get(path, pairsOf(query));
  if (mine !== asked) return false;
  if (answer.error) {
    if (dialog.open && dialog.querySelector(".notice")) complain(answer);
    else {
      dialog.close();
      tell(answer);
    }
    return false;
  }
  shown = query;
  dialog.innerHTML = answer.html;
  for (const control of controls()) control.dataset.atFirst = wordsOf(control).join(" ");
  dialog.querySelectorAll("[data-suggestions]").forEach(suggest);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  showWhoIsTicked();
  // On a touch screen, the keyboard would cover the form.
  const isBlank = (input) => !input.value && matchMedia("(pointer: fine)").matches;
  ([...dialog.querySelectorAll("input[required]")].find(isBlank) ?? dialog.querySelector("h2")).focus();
  return true;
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
    if (!old || !(old === decider || wordsOf(old).length)) continue;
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
  asked++;
  if (waiting) backFromAStep();
  else dialog.close();
}

// Records a line for the open form, and gives the answer. If it is refused, the form says why and keeps what was typed.
export async function sendFromForm(line) {
  const sender = form();
  if (sender.ariaBusy === "true") return null;
  sender.ariaBusy = "true";
  // With no answer, the line waits in the dock, where it can be sent again.
  const answer = await play({ line, onUnanswered: () => sender === form() && dialog.close() });
  sender.ariaBusy = "false";
  if (sender !== form() || !dialog.open) return null;
  if (answer.error) complain(answer);
  return answer.error ? null : answer;
}

async function submit(then) {
  const lacking = controls().find((control) => "required" in control.dataset && !wordsOf(control).length);
  if (!form().reportValidity()) return;
  if (lacking) return complain({ error: `Fill in “${lacking.dataset.label}”.` });
  const words = wordsAsFilledIn();
  if (waiting) return backFromAStep(words.join(" "));
  const isNeeded = words.length || !("edit" in form().dataset);
  const answer = isNeeded ? await sendFromForm([form().dataset.start, ...words].join(" ")) : {};
  if (!answer) return;
  dialog.close();
  if (!then) return;
  const added = (answer.events ?? []).filter(({ type }) => type === "joined").map(({ name }) => name);
  openForm({ verb: then, who: added.length ? added : valuesOf(controls()[0]) });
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
    if (await openForm({ verb: stepOf, who, step: 1 })) waiting = from;
  }
});

dialog.addEventListener("input", ({ target }) => {
  if (target.dataset.suggestions) suggest(target);
  const row = target.closest(".setting:last-child");
  if (!row) return;
  row.after(row.cloneNode(true));
  for (const input of row.nextElementSibling.querySelectorAll("input:not([type=hidden])")) input.value = "";
});

dialog.addEventListener("change", ({ target }) => {
  const decider = target.closest("[data-decides=who], [data-decides=game]");
  if (decider) reopen(decider);
});

dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  cancel();
});
dialog.addEventListener("close", () => dialog.open || (waiting = null));
