// Ruling on an entry. Only what was previewed can be confirmed, and only on the head that it was previewed on.

import { get, option, quoted, read } from "./api.js";
import { element, print } from "./elements.js";
import { writeLine } from "./forms.js";
import { refresh } from "./live.js";
import { answerTo, askForDie } from "./questions.js";
import { send, tell } from "./record.js";
import "./taps.js";

const TYPING_MS = 300;
const RETRY_MS = 1500;
const OVERTAKEN = 409;
const dialog = document.getElementById("ruling");
const form = dialog.querySelector("form");
const output = form.querySelector("output");
const part = (name) => form.querySelector(`.${name}`);

let ruling; // the verb and the entry, the answers in its line so far, and every owed die that the table has given
let shown; // the line that was previewed, and the server's answer
let asked = 0; // counts previews, so that a late answer is known for one
let typing;

const isCorrection = () => !["dispute", "uphold"].includes(ruling.verb);
const takesCommand = () => ["amend", "insert"].includes(ruling.verb);

function lineAsFilledIn() {
  const misread = [...part("dice").querySelectorAll("input")].filter((die) => die.value !== die.defaultValue);
  return [
    `${ruling.verb} ${ruling.entry}`,
    takesCommand() ? quoted(form.command.value) : "",
    ...misread.map((die) => option("--die", `${die.dataset.die}=${die.value}`)),
    isCorrection() ? form.scope.value : "",
    ...ruling.answers.map(({ words }) => words),
  ].join(" ");
}

function withdraw() {
  clearTimeout(typing);
  shown = null;
  form.confirm.disabled = part("owed").hidden = true;
  output.ariaBusy = "true";
  return ++asked;
}

// Asks until the server answers. Gives null if the form has moved on meanwhile.
async function patiently(mine, request) {
  for (;;) {
    const answer = await request();
    if (mine !== asked) return null;
    if (!answer.silent) return answer;
    part("notice").textContent = "The server did not answer. Trying again…";
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

// A die that was given under another scope is not asked for again. It is known by its entry and its purpose.
function giveAgain(owed) {
  const die = ruling.dice.find((one) => one.entry === owed.entry && one.die === owed.die && !ruling.answers.includes(one));
  return die && ruling.answers.push(die);
}

async function preview(notice = "") {
  const mine = withdraw();
  const line = lineAsFilledIn();
  let answer = { error: "", lines: [{ text: "Choose what happened, or type its line. What it would change shows here.", tone: "faint" }] };
  const isBlank = takesCommand() && !form.command.value.trim();
  // A dispute changes no sheet, so its preview is the entry itself.
  if (!isBlank) answer = await patiently(mine, () => read(isCorrection() ? `${line} --dry-run` : `log --entry ${ruling.entry}`));
  if (!answer) return;
  const [owed] = answer.owed ?? [];
  if (owed && giveAgain(owed)) return preview(notice);
  shown = { line, answer };
  if (answer.dry_run) answer.lines = answer.lines.slice(1, owed ? -1 : undefined); // those two speak of options
  if (owed) answer.lines.push({ text: `Entry ${owed.entry} is owed a ${owed.die}. The rest depends on it.`, tone: "warn" });
  print(output, answer);
  output.ariaBusy = "false";
  part("notice").textContent = notice;
  part("owed").hidden = !owed && !answer.question;
  part("owed").textContent = owed ? "Give the owed die" : "Answer";
  form.confirm.textContent = owed ? "Roll the owed dice unseen, and record" : ruling.title;
  form.confirm.disabled = isBlank || Boolean(answer.error);
}

// The scope that was chosen stays on offer, so that nothing widens it unasked.
function offerScopes(concerned) {
  const [chosen] = form.scope.selectedOptions;
  const groups = concerned.length > 1 ? [concerned, ...concerned.map((name) => [name])] : concerned.map((name) => [name]);
  const scopes = [
    new Option("Everything: play all of it again", ""),
    ...groups.map((group) => new Option(`Only ${group.join(", ")}`, option("--only", group.join(",")))),
    ...(ruling.session ? [new Option(`Until session ${ruling.session} ends`, `--until s${ruling.session}`)] : []),
  ];
  form.scope.replaceChildren(...scopes, ...(chosen && !scopes.some(({ value }) => value === chosen.value) ? [chosen] : []));
  form.scope.value = chosen?.value ?? "";
}

// A new line concerns those whom it names, beside any whom the entry that it amends did.
async function offerScopesForTheLine() {
  const [line, mine] = [form.command.value, ruling];
  const { names } = await get("concerned", { entry: ruling.entry, line });
  if (names && mine === ruling && line === form.command.value) offerScopes([...new Set([...ruling.names, ...names])]);
}

function fillIn({ command, dice }) {
  form.command.value = command;
  part("by-form").disabled = false;
  part("dice").replaceChildren(
    ...dice.map(({ die, sides, face }) => {
      const input = element("input", { defaultValue: face, autocomplete: "off" });
      input.dataset.die = die;
      return element("label", {}, `Die ${die}${sides > 1 ? `, a d${sides}` : ""}`, input);
    }),
  );
}

async function open(control) {
  const { verb, entry } = control.dataset;
  const mine = withdraw();
  const { names, session } = control.closest(".rulings").dataset;
  const title = control.getAttribute("aria-label");
  ruling = { verb, entry, title, session, names: verb === "insert" ? [] : JSON.parse(names), answers: [], dice: [] };
  form.reset();
  for (const stale of [output, part("dice"), part("notice"), form.scope]) stale.replaceChildren();
  form.querySelector("h2").textContent = form.confirm.textContent = ruling.title;
  form.why.required = verb === "dispute";
  part("line").hidden = part("by-form").hidden = !takesCommand();
  part("by-form").disabled = verb === "amend"; // until its line has come
  part("by-form").textContent = verb === "amend" ? "Change what happened…" : "Choose what happened…";
  part("scope").hidden = !isCorrection();
  offerScopes(ruling.names);
  control.closest("details").open = false;
  dialog.showModal();
  if (takesCommand()) form.querySelector("h2").focus(); // and not the line, which few will type
  if (verb === "amend") {
    const answer = await patiently(mine, () => read(`log --entry ${entry}`));
    if (!answer) return;
    if (!answer.error) fillIn(answer.entries[0]);
  }
  preview();
}

// An amendment's form holds the line as it stands. An insertion's begins with the menu.
function fillInByForm() {
  const { verb, entry } = ruling;
  writeLine({ [verb]: entry, line: verb === "amend" ? form.command.value : "" }, ({ line, error, page_hint: hint }) => {
    if (error) return (part("notice").textContent = `${error} ${hint}`);
    form.command.value = line;
    form.command.dispatchEvent(new Event("input", { bubbles: true }));
  });
}

async function giveOwed() {
  const { answer } = shown;
  const [owed] = answer.owed ?? [];
  const face = owed && (await askForDie({ die: owed.die }, `Owed to entry ${owed.entry}. Nothing is recorded until you confirm.`));
  const words = owed ? face && option("--dice", face) : await answerTo(answer);
  if (!words) return;
  const given = { ...owed, words };
  ruling.answers.push(given);
  await preview();
  if (shown?.answer.error && !shown.answer.question) {
    ruling.answers = ruling.answers.filter((one) => one !== given);
    preview(shown.answer.error);
  } else if (owed) ruling.dice.push(given);
}

async function confirm() {
  const previewed = shown;
  const words = [shown.line];
  if (shown.answer.owed?.length) words.push("--roll-owed");
  if (shown.answer.rule_changes?.length) words.push("--accept-rule-changes");
  if (form.why.value.trim()) words.push(option("--why", form.why.value));
  const mine = withdraw();
  const showTheDock = () => mine === asked && dialog.close(); // where this very line can be sent again
  const answer = await send(words.join(" "), isCorrection() ? previewed.answer.head : undefined, showTheDock);
  refresh();
  if (!answer.error || mine !== asked) tell(answer);
  if (mine !== asked) return;
  if (!answer.error) return dialog.close();
  if (answer.status === OVERTAKEN) return preview("Something was recorded meanwhile. This is what it would do now.");
  shown = previewed;
  output.ariaBusy = "false";
  part("notice").textContent = `${answer.error} ${answer.page_hint}`;
  form.confirm.disabled = false;
}

// Finding a correction's holds takes a search, so it waits until its menu is opened.
async function offerToLift({ target: menu }) {
  const lift = menu.open && menu.querySelector("[data-verb=lift]");
  if (lift) lift.hidden = (await get("holds", { entry: lift.dataset.entry })).holds === false;
}

document.addEventListener("click", ({ target }) => target.dataset.verb && open(target));
document.addEventListener("toggle", offerToLift, { capture: true });
part("by-form").addEventListener("click", fillInByForm);
part("owed").addEventListener("click", giveOwed);
form.cancel.addEventListener("click", () => dialog.close());
dialog.addEventListener("close", () => dialog.open || withdraw());

form.addEventListener("input", ({ target }) => {
  if (target === form.why) return;
  withdraw();
  ruling.answers = [];
  if (target !== form.scope) ruling.dice = []; // another ruling may be owed other dice
  typing = setTimeout(() => {
    if (target === form.command) offerScopesForTheLine();
    preview();
  }, TYPING_MS);
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (shown) confirm();
});
