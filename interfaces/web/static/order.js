// The form for who is in a fight, and in what order.

import { option } from "./api.js";
import { sendFromForm, word } from "./forms.js";
import { play, tell } from "./record.js";

const dialog = document.getElementById("form");
const all = (selector) => [...dialog.querySelectorAll(selector)];
const totalOf = (row) => row.querySelector("[type=number]");
const totals = (rows) =>
  rows
    .filter((row) => totalOf(row).value && totalOf(row).value !== totalOf(row).defaultValue)
    .map((row) => option("--total", `${row.dataset.name}=${totalOf(row).value}`));

function starting(form) {
  const rows = all(".order li:has(:checked)");
  if (!rows.length) return "";
  const surprised = all(".surprised :checked").map(({ value }) => option("--surprised", value));
  const rolled = form.rolled?.checked ? ["--roll"] : [];
  return ["fight start", ...rows.map(({ dataset }) => word(dataset.name)), ...totals(rows), ...surprised, ...rolled].join(" ");
}

// `arrival` is the answer to the line that brought these foes into the fight. Its reply stays in view.
export async function reveal(names, arrival) {
  if (!names.length) return;
  const answer = await play({ line: `reveal ${word(names.join(","))}` });
  if (!answer.error) tell({ ...answer, lines: [...arrival.lines, ...answer.lines] });
}

function foesInSight() {
  const inWait = all(".in-wait :checked").map(({ value }) => value);
  return all(".order [data-npc]:has(:checked)").map(({ dataset }) => dataset.name).filter((name) => !inWait.includes(name));
}

async function move(form, control) {
  const [row, way] = [control.closest("li"), control.dataset.move];
  const fighters = all(".order li:not([data-out])");
  const [side, other] = way === "in" ? ["after", fighters.at(-1)] : [way, fighters[fighters.indexOf(row) + (way === "after" ? 1 : -1)]];
  if (!other) return;
  if (form.dataset.fight === "place") {
    if (!(await sendFromForm(`fight place ${word(row.dataset.name)} ${option(`--${side}`, other.dataset.name)}`))) return;
    totalOf(row).value = totalOf(row).defaultValue = totalOf(other).defaultValue;
    if (way === "in") return dialog.close();
  }
  if (form.rolled) form.rolled.checked = false;
  other[side](row);
  control.focus();
}

dialog.addEventListener("click", ({ target }) => target.dataset.move && move(target.form, target));

// Once anyone has a total, the order is by totals.
dialog.addEventListener("input", ({ target }) => {
  if (target.form.rolled && target.type === "number") target.form.rolled.checked = true;
});

dialog.addEventListener("submit", async ({ target: form }) => {
  if (!form.dataset.fight) return;
  const changed = totals(all(".order li"));
  const line = form.dataset.fight === "start" ? starting(form) : changed.length && `fight place ${changed.join(" ")}`;
  if (line === "") return void (form.querySelector(".notice").textContent = "Tick someone.");
  if (!line) return dialog.close();
  const inSight = foesInSight();
  const answer = await sendFromForm(line);
  if (!answer) return;
  dialog.close();
  reveal(inSight, answer);
});
