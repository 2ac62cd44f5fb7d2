// Records a line: puts its questions to the table, and shows what came of it.

import { read } from "./api.js";
import { element, print } from "./elements.js";
import { refresh } from "./live.js";
import { enqueue, isIdle, leftByLastPage, write } from "./presses.js";
import { answerTo, ask } from "./questions.js";

const CANCELLED = { error: "Nothing is recorded.", page_hint: "Send it again if you mean to." };
const reply = document.getElementById("reply");
const newestEntry = () => Number(document.getElementById("newest")?.textContent ?? 0);
let toldAt = Infinity; // the newest entry there was when the reply in view told of a write
let refusals = []; // of presses that others waited behind, whose replies would hide them

export function tell(answer) {
  toldAt = answer.entry && answer.events ? Math.max(answer.entry, newestEntry()) : Infinity;
  if (answer.request && !answer.outcome) return reply.replaceChildren(); // the request has a row of its own
  print(reply, answer);
  if (answer.repeated && answer.entry) reply.append(element("p", { className: "faint" }, "It was recorded the first time, and only then."));
  reply.scrollTop = 0;
}

async function undoSomeoneElses(press, { error, question }) {
  const preview = await read("undo --dry-run");
  if (preview.undone !== question.entry) return CANCELLED;
  const note = preview.lines.map(({ text }) => text).join(" ");
  if (!(await ask({ title: error, note, choices: [["Undo it", true]] }))) return CANCELLED;
  // A correction is taken back by a bare undo, and any other entry by its number.
  const answer = await write(press, "undo", preview.head);
  return answer.question ? write(press, question.line, preview.head) : answer;
}

// Gives the switch that the GM chooses to get past a refusal, or null.
function askToGoOn({ error, ways_on: ways = {} }) {
  const choices = Object.entries(ways).map(([flag, label]) => [label, flag]);
  return choices.length ? ask({ title: error, choices }) : null;
}

async function settle(press) {
  let { line } = press;
  let answer = await write(press, line, press.head);
  if (answer.question?.kind === "undo") return undoSomeoneElses(press, answer);
  const wayOn = await askToGoOn(answer);
  if (wayOn) answer = await write(press, (line = `${line} ${wayOn}`));
  let fault = "";
  while (answer.question) {
    const words = await answerTo(answer, fault || press.about);
    if (!words) return CANCELLED;
    if (answer.question.turn) press.more = { ...press.more, turn: answer.question.turn };
    if (words.line) press.typed = words.line; // a held roll goes on from its total
    const answered = words.line ?? `${answer.question.is_held ? press.typed : line} ${words}`;
    const next = await write(press, answered);
    // An answer that will not do is asked for again, and the earlier ones are kept.
    fault = next.bad_face || (next.error && answer.question.answers && next.status === 422 && !next.question) ? `${next.error} ${next.page_hint}` : "";
    if (!fault) [line, answer] = [answered, next];
  }
  return answer;
}

export async function play(fields) {
  const answer = await enqueue(fields, settle);
  tell(answer);
  reply.prepend(...refusals);
  if (refusals.length) toldAt = Infinity;
  if (answer.error && !answer.discarded && !answer.untaken) refusals.push(element("p", { className: "harm" }, `${fields.line}: ${answer.error}`));
  if (isIdle()) refusals = [];
  refresh();
  return answer;
}

// Gives false if the line was refused, so that what was typed can be put right. `more` has other fields for the server.
// `about` is shown with each question that the line leads to.
export async function record(line, more, about) {
  const { error, discarded } = await play({ line, more, about });
  return !error || Boolean(discarded);
}

// For a form that has asked its own questions, and shows the answer itself.
export const send = (line, head, onUnanswered) => enqueue({ line, head, onUnanswered }, (press) => write(press, line, head));

for (const fields of leftByLastPage) play({ ...fields, isLeftOver: true });

// What an entry did may no longer be true once there is a later one: a Shield turns a hit into a miss.
document.addEventListener("refreshed", () => isIdle() && newestEntry() > toldAt && reply.replaceChildren());
document.getElementById("close-reply").addEventListener("click", () => reply.replaceChildren());
document.addEventListener("keydown", (event) => event.key === "Escape" && reply.replaceChildren());
