// A small form for one question: a die, how a hit is absorbed, or which of several.

import { option, post, quoted, uniqueId } from "./api.js";
import { button } from "./elements.js";

const MOST_FACES_SHOWN = 20;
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
export function ask({ title, note = "", choices = [], label = "", numeric = false }) {
  resolveOpen?.(null);
  form.reset();
  form.querySelector("h2").textContent = title;
  form.querySelector(".note").textContent = note;
  form.querySelector(".choices").replaceChildren(...choices.map(([text, value]) => button(text, () => answerWith(value))));
  form.querySelector("label span").textContent = label;
  form.querySelector("label").hidden = form.give.hidden = form.typed.disabled = !label;
  form.typed.inputMode = numeric ? "numeric" : "text";
  dialog.showModal();
  // On a touch screen, the keyboard would cover the choices.
  if (label && !(choices.length && matchMedia("(pointer: coarse)").matches)) form.typed.focus();
  return new Promise((resolve) => (resolveOpen = resolve));
}

export const plainly = (words) => words.map((word) => [word, word]);

export const upTo = (most) => plainly(Array.from({ length: most }, (_, at) => `${at + 1}`));

// `die` is as the server tells it: "d20 for Mira's attack".
export function askForDie({ die, left, faces = [] }, about = "") {
  const sides = Number(die.match(/^d(\d+)/)?.[1]);
  const choices = sides ? upTo(sides <= MOST_FACES_SHOWN ? sides : 0) : plainly(FATE_FACES);
  const given = faces.length && `Given so far: ${faces.join(", ")}.`;
  const toGo = left && `${left === 1 ? "1 die" : `${left} dice`} left in this roll.`;
  const note = [about, given, toGo].filter(Boolean).join("\n");
  return ask({ title: `Roll a ${die}`, note, choices, label: "Face", numeric: Boolean(sides) });
}

// For as long as the form is open, and no longer, the player's seat asks for the die too. The first face stands.
async function askTheSeatToo(forSeat, asking) {
  const asked = { ...forSeat, id: uniqueId() };
  let isOpen = true;
  let heard, timer;
  async function listen() {
    const { face } = await (heard = post("question", { asked, is_open: true }));
    if (isOpen && face) answerWith(face);
    else if (isOpen) timer = setTimeout(listen, POLL_MS);
  }
  listen();
  const own = await asking;
  isOpen = false;
  clearTimeout(timer);
  await heard;
  const { face } = await post("question", { asked, is_open: false });
  return own && (face || own);
}

async function askWhichWay(title, note, ways) {
  const inWords = (way) =>
    way.join(" ").replace(" --replaces ASPECT", "").replaceAll(" TEXT", " consequence").replace("--out", "be taken out");
  const choices = ways.map((way) => [inWords(way).replaceAll(" --", " + ").replace(/^--/, ""), way]);
  const way = await ask({ title, note, choices });
  if (!way) return null;
  const words = [];
  for (const word of way) {
    if (word in BLANKS) {
      const text = await ask({ title: BLANKS[word], label: words.at(-1).slice(2) });
      if (!text) return null;
      words.push(option(words.pop(), text));
    } else words.push(quoted(word));
  }
  return words.join(" ");
}

// Gives the words that answer a refusal's question, or null if there is to be no answer.
export async function answerTo({ question, error }, about = "") {
  if (question.answers) return askWhichWay(error, about, question.answers);
  const asking = askForDie(question, about);
  const face = await (question.for_seat ? askTheSeatToo(question.for_seat, asking) : asking);
  return face && option("--dice", face);
}
