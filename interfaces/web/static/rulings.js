// Ruling on an entry. Only what was previewed can be confirmed, and only on the head that it was previewed on.

import { option, quoted, read } from "./api.js";
import { element, print } from "./elements.js";
import { refresh } from "./live.js";
import { answerTo, askForDie } from "./questions.js";
import { send, tell } from "./record.js";
import "./taps.js";

const TYPING_MS = 300;
const OVERTAKEN = 409;
const dialog = document.getElementById("ruling");
const form = dialog.querySelector("form");
const output = form.querySelector("output");
const part = (name) => form.querySelector(`.${name}`);

let ruling; // the verb and the entry, and the answers that the table has given so far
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
    ...ruling.answers,
  ].join(" ");
}

function withdraw() {
  clearTimeout(typing);
  shown = null;
  form.confirm.disabled = part("owed").hidden = true;
  output.ariaBusy = "true";
  return ++asked;
}

async function preview(notice = "") {
  const mine = withdraw();
  const line = lineAsFilledIn();
  let answer = { error: "", lines: [{ text: "Type the line, and what it would change shows here.", tone: "faint" }] };
  const isBlank = takesCommand() && !form.command.value.trim();
  // A dispute changes no sheet, so its preview is the entry itself.
  if (!isBlank) answer = await read(isCorrection() ? `${line} --dry-run` : `log --entry ${ruling.entry}`);
  if (mine !== asked) return;
  shown = { line, answer };
  const [owed] = answer.owed ?? [];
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

function offerScopes({ names, session }) {
  const concerned = JSON.parse(names);
  const groups = concerned.length > 1 ? [concerned, ...concerned.map((name) => [name])] : concerned.map((name) => [name]);
  form.scope.replaceChildren(
    new Option("Everything: play all of it again", ""),
    ...groups.map((group) => new Option(`Only ${group.join(", ")}`, option("--only", group.join(",")))),
    ...(session ? [new Option(`Until session ${session} ends`, `--until s${session}`)] : []),
  );
}

function fillIn({ command, dice }) {
  form.command.value = command;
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
  ruling = { verb, entry, title: control.getAttribute("aria-label"), answers: [] };
  form.reset();
  for (const stale of [output, part("dice"), part("notice")]) stale.replaceChildren();
  form.querySelector("h2").textContent = form.confirm.textContent = ruling.title;
  form.why.required = verb === "dispute";
  part("line").hidden = !takesCommand();
  part("scope").hidden = !isCorrection();
  offerScopes(control.closest(".rulings").dataset);
  control.closest("details").open = false;
  dialog.showModal();
  if (verb === "amend") {
    const answer = await read(`log --entry ${entry}`);
    if (mine !== asked) return;
    if (!answer.error) fillIn(answer.entries[0]);
  }
  preview();
}

async function giveOwed() {
  const { answer } = shown;
  const [owed] = answer.owed ?? [];
  const face = owed && (await askForDie({ die: owed.die }, `Owed to entry ${owed.entry}. Nothing is recorded until you confirm.`));
  const words = owed ? face && option("--dice", face) : await answerTo(answer);
  if (!words) return;
  ruling.answers.push(words);
  await preview();
  if (shown?.answer.error && !shown.answer.question) {
    ruling.answers.pop();
    preview(shown.answer.error);
  }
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

document.addEventListener("click", ({ target }) => target.dataset.verb && open(target));
part("owed").addEventListener("click", giveOwed);
form.cancel.addEventListener("click", () => dialog.close());
dialog.addEventListener("close", () => dialog.open || withdraw());

form.addEventListener("input", ({ target }) => {
  if (target === form.why) return;
  withdraw();
  ruling.answers = []; // another ruling may be owed other dice
  typing = setTimeout(preview, TYPING_MS);
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (shown) confirm();
});
