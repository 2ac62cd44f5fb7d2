// The presses that are not settled yet. They are sent in order, stay in view, and outlast a reload.
// Each has a request key of its own, under which the server records one entry at most.

import { get, linkKey, post, uniqueId } from "./api.js";
import { button, element } from "./elements.js";

const LOOK_MS = 1000;
const STORED = `presses ${linkKey}`;
const [WAITING, SENDING, ASKING, UNANSWERED] = ["Waiting", "Sending", "Asking", "No answer"];
const NOT_TAKEN = {
  error: "That was not sent: an earlier line has had no answer.",
  page_hint: "Send that line again, or discard it. Sent again, it is recorded only once.",
  untaken: true,
};
const DISCARDED = {
  error: "Discarded, with no answer from the server.",
  page_hint: "The latest entries will show whether it was recorded.",
  discarded: true,
};
const NOT_SENT = { error: "A waiting line was discarded.", page_hint: "It was not sent.", discarded: true };
const dock = document.querySelector(".dock");
const list = document.getElementById("waiting");
const presses = [];
let queue = Promise.resolve();

// A browser that blocks cookies refuses storage too.
export function storage() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}

export const leftByLastPage = JSON.parse(storage()?.getItem(STORED) ?? "[]");

export const isIdle = () => !presses.length;

function row(press) {
  const controls = {
    [WAITING]: [button("Discard", () => press.finish(NOT_SENT))],
    [UNANSWERED]: [button("Send again", press.send), button("Discard", () => press.finish(DISCARDED))],
  };
  const text = element("p", {}, element("b", {}, `${press.state}: `), press.line);
  return element("li", { className: press.state === UNANSWERED ? "harm" : "" }, text, ...(controls[press.state] ?? []));
}

// A press whose question is open has recorded nothing, and ends with its page.
function show() {
  const unsettled = presses.filter(({ state }) => state !== ASKING);
  storage()?.setItem(STORED, JSON.stringify(unsettled.map(({ key, typed, line, head, more }) => ({ key, typed, line, head, more }))));
  list.replaceChildren(...unsettled.map(row));
  dock.ariaBusy = String(!isIdle() && presses[0].state !== UNANSWERED);
}

function enter(press, state) {
  press.state = state;
  show();
}

function remove(press) {
  presses.splice(presses.indexOf(press), 1);
  show();
}

// Gives the answer that `run` comes to, once the earlier presses are settled.
export function enqueue(fields, run) {
  // A line that is typed again in place of one with no answer would be recorded as well.
  if (presses[0]?.state === UNANSWERED) return Promise.resolve(NOT_TAKEN);
  const press = { key: uniqueId(), typed: fields.line, ...fields };
  const discarded = new Promise((resolve) => (press.finish = resolve));
  const played = queue.then(() => presses.includes(press) && run(press));
  const answer = Promise.race([discarded, played]).finally(() => remove(press));
  queue = Promise.allSettled([queue, answer]);
  presses.push(press);
  enter(press, WAITING);
  return answer;
}

// Gives the server's answer or, if that is lost, the entry that has the press's key.
// Given a head, the server refuses the line if anything has been recorded since.
export async function write(press, line, head) {
  const outcome = new Promise((resolve) => (press.finish = resolve));
  const attempt = () => post("command", { line, head, request_key: press.key, tapped: true, ...press.more });
  let mayBeRecorded = press.isLeftOver;
  let isOver = false;

  async function look() {
    const found = await get("recorded", { request_key: press.key });
    if ((found.entry || found.request) && !isOver) press.finish(found);
    return found;
  }

  async function watch() {
    await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
    if (!isOver) look().then(watch);
  }

  function waitForTheUser() {
    enter(press, UNANSWERED);
    press.onUnanswered?.();
    look();
  }

  press.send = async () => {
    enter(press, SENDING);
    let answer = await attempt();
    mayBeRecorded ||= answer.silent;
    if (answer.silent && !isOver) answer = await attempt();
    // A refusal of this attempt says nothing of an earlier one.
    const isUnknown = answer.silent || (answer.error && mayBeRecorded && (await look()).error);
    if (isOver) return;
    if (isUnknown) waitForTheUser();
    else press.finish(answer);
  };

  Object.assign(press, { line, head });
  // The page may have been closed for a week, so what it left is not sent unasked.
  if (press.isLeftOver) waitForTheUser();
  else press.send();
  watch();
  const answer = await outcome;
  isOver = true;
  press.isLeftOver = false;
  enter(press, ASKING);
  return answer;
}
