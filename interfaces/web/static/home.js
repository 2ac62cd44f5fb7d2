// The list of campaigns: beginning one.

import { post, uniqueId } from "./api.js";
import { print } from "./elements.js";

const form = document.getElementById("begin");
const output = form.querySelector("output");
const visit = uniqueId();

form.onsubmit = async (event) => {
  event.preventDefault();
  const { title, game, sample } = form.elements;
  const wanted = { title: title.value, game: game.value, is_sample: event.submitter === sample };
  output.setAttribute("aria-busy", "true");
  const answer = await post("campaigns", { ...wanted, request_key: visit + JSON.stringify(wanted) });
  output.removeAttribute("aria-busy");
  if (answer.link) location.assign(answer.link);
  else print(output, answer);
};

// The Back button may bring the list back as it was, without the campaign that has just been made.
addEventListener("pageshow", (event) => event.persisted && location.reload());
