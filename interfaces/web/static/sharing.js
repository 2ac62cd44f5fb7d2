// The page of seats: sharing it with the table, replacing a link, and letting players pass the turn.

import { post } from "./api.js";
import { print } from "./elements.js";
import { refresh } from "./live.js";
import { ask } from "./questions.js";

const reply = document.getElementById("reply");
const isThroughTheNetwork = !["127.0.0.1", "localhost"].includes(location.hostname);
const isSure = (title, note, deed) => ask({ title, note, choices: [[deed, true]] });

function tell(answer, text) {
  print(reply, answer.error ? answer : { lines: text ? [{ text }] : [] });
  refresh();
}

async function share({ sharing, address = "" }) {
  const is_shared = sharing === "on";
  const note = "Only the computer that runs wyrdlog will be able to open this page, or to share it again.";
  if (!is_shared && isThroughTheNetwork && !(await isSure("Stop sharing?", note, "Stop"))) return;
  const answer = await post("sharing", { is_shared, address });
  if (answer.go_to) location.assign(`${answer.go_to}seats${location.search}`);
  else tell(answer, !is_shared && isThroughTheNetwork ? `Sharing has stopped. ${note}` : "");
}

async function replace({ replace: seat, holder }) {
  if (!(await isSure(`Replace the link of ${holder}?`, "The old one stops working at once.", "Replace"))) return;
  tell(await post("replace-link", { seat }), `${holder} has a new link. The old one no longer works.`);
}

async function letTurnsPass({ turns }) {
  tell(await post("turns", { at_once: turns === "at-once" }));
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-sharing], [data-replace], [data-turns]");
  if (!control || event.detail > 1) return;
  const { dataset } = control;
  (dataset.sharing ? share : dataset.turns ? letTurnsPass : replace)(dataset);
});
