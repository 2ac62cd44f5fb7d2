// A small form for one question: a die, how a hit is absorbed, or which of several.

import { option, post, quoted, uniqueId } from "./api.js";
import { button, matching } from "./elements.js";

const MOST_FACES_SHOWN = 20;
const MOST_MATCHES_SHOWN = 24;
const POLL_MS = 300;
const FATE_FACES = ["-", "0", "+"];
const BLANKS = { TEXT: "What is the consequence?", ASPECT: "Which aspect does it replace?" };
const dialog = document.getElementById("question");
const form = dialog.querySelector("form");
let resolveOpen;

export function answerWith(value) {
  dialog.close();
  resolveOpen(value);
}

form.cancel.onclick = dialog.oncancel = () => answerWith(null);
form.onsubmit = (event) => {
  event.preventDefault();
  answerWith(form.typed.value.trim());
};

// Gives the value of the choice that was tapped, or what was typed, or null if the form was closed.
// With `among`, the choices give way to those of its names that match what is typed.
export function ask({ title, note = "", choices = [], label = "", numeric = false, among = null, mayBeBlank = false }) {
  const offer = (some) =>
    form.querySelector(".choices").replaceChildren(...some.map(([text, value]) => button(text, () => answerWith(value))));
  const matches = () => plainly(matching(among, form.typed.value).slice(0, MOST_MATCHES_SHOWN));
  resolveOpen?.(null);
  form.reset();
  form.querySelector("h2").textContent = title;
  form.querySelector(".note").textContent = note;
  offer(choices);
  form.typed.oninput = among && (() => offer(form.typed.value.trim() ? matches() : choices));
  dialog.classList.toggle("searching", Boolean(among));
  form.querySelector("label span").textContent = label;
  form.querySelector("label").hidden = form.give.hidden = form.typed.disabled = !label;
  form.typed.required = !mayBeBlank;
  form.typed.inputMode = numeric ? "numeric" : "text";
  dialog.showModal();
  // On a touch screen, the keyboard would cover the choices.
  if (label && !(choices.length && matchMedia("(pointer: coarse)").matches)) form.typed.focus();
  return new Promise((resolve) => (resolveOpen = resolve));
}

export const plainly = (words) => words.map((word) => [word, word]);

export const upTo = (most) => plainly(Array.from({ length: most }, (_, at) => `${at + 1}`));

// `die` is as the server tells it: "d20 for Mira's attack".
// If the server offers a `total`, that is one of the choices, and gives `{ line }`: the whole line, with the number in it.
export async function askForDie({ die, left, faces = [], total }, about = "") {
  const sides = Number(die.match(/^d(\d+)/)?.[1]);
  const choices = sides ? upTo(sides <= MOST_FACES_SHOWN ? sides : 0) : plainly(FATE_FACES);
  const given = faces.length && `Given so far: ${faces.join(", ")}.`;
  const toGo = left && `${left === 1 ? "1 die" : `${left} dice`} left in this roll.`;
  const note = [about, given, toGo].filter(Boolean).join("\n");
  if (total) choices.push([`Give the total of ${total.of}`, total]);
  const face = await ask({ title: `Roll a ${die}`, note, choices, label: "Face", numeric: Boolean(sides) });
  return total && face === total ? askForTotal(total) : face;
}

async function askForTotal({ of, least, most, before, after }) {
  let note = "The entry keeps the total, and none of these dice.";
  for (;;) {
    const typed = await ask({ title: `What does ${of} come to?`, note, label: "Total", numeric: true });
    if (typed === null) return null;
    if (/^\d+$/.test(typed) && least <= typed && typed <= most) return { line: before + Number(typed) + after };
    note = `${of} comes to between ${least} and ${most}.`;
  }
}

// For as long as the form is open, and no longer, the player's seat is asked too. The first answer stands.
async function askTheSeatToo(forSeat, asking) {
  const asked = { ...forSeat, id: uniqueId() };
  let isOpen = true;
  let heard, timer, theirs;
  async function listen() {
    const { face } = await (heard = post("question", { asked, is_open: true }));
    if (!isOpen) return;
    theirs = face;
    if (face) answerWith(null);
    else timer = setTimeout(listen, POLL_MS);
  }
  listen();
  const own = await asking;
  isOpen = false;
  clearTimeout(timer);
  await heard;
  const { face } = await post("question", { asked, is_open: false });
  return theirs || (own && (face || own));
}

async function askWhichWay(title, note, { answers: ways, aspects = [] }) {
  const inWords = (way) =>
    way.join(" ").replace(" --replaces ASPECT", "").replaceAll(" TEXT", " consequence").replace("--out", "be taken out");
  const choices = ways.map((way) => [inWords(way).replaceAll(" --", " + ").replace(/^--/, ""), way]);
  const way = await ask({ title, note, choices });
  if (!way) return null;
  const words = [];
  for (const word of way) {
    if (word in BLANKS) {
      const text = await ask({ title: BLANKS[word], choices: plainly(word === "ASPECT" ? aspects : []), label: words.at(-1).slice(2) });
      if (!text) return null;
      words.push(option(words.pop(), text));
    } else words.push(quoted(word));
  }
  return words.join(" ");
}

// Gives the words that answer a refusal's question, or null if there is to be no answer.
export async function answerTo({ question, error }, about = "") {
  const asking = question.answers ? askWhichWay(error, about, question) : askForDie(question, about);
  const given = await (question.for_seat ? askTheSeatToo(question.for_seat, asking) : asking);
  return !given || question.answers || given.line ? given : option("--dice", given);
}
