// The timeline. The slider and the arrows go by rank, in the story's order, and the box goes by an entry's number.
// The address holds the moment, and so does every link.

import { isBehind, moveTo } from "./live.js";

const timeline = document.getElementById("timeline");
const { slider, box, now } = timeline.elements;
let asked = {};

function withMoment(address) {
  const url = new URL(address);
  for (const name of ["at", "rank", "opening", "close"]) url.searchParams.delete(name);
  for (const [name, value] of Object.entries(asked)) url.searchParams.set(name, value);
  return url;
}

function goTo(moment) {
  asked = moment;
  for (const link of document.querySelectorAll(".masthead nav a")) link.href = withMoment(link.href);
  moveTo(withMoment(location.href));
}

function goToRank(rank) {
  slider.value = rank; // which keeps it within the story
  goTo(slider.value === slider.max ? {} : { rank: slider.value });
}

function followTheStory() {
  if (isBehind()) return;
  const { entry, rank, last } = document.querySelector("#timeline-marks span").dataset;
  slider.max = box.max = last;
  slider.value = rank;
  if (document.activeElement !== box) box.value = entry;
  if (asked.rank) goTo({ at: entry }); // a later insert would give that rank to another entry
}

slider.addEventListener("input", () => goToRank(slider.value));
box.addEventListener("change", () => box.value && goTo({ at: Math.max(1, Math.min(Math.round(box.value), box.max)) }));
now.addEventListener("click", () => goToRank(slider.max));
timeline.addEventListener("submit", (event) => event.preventDefault());
for (const button of timeline.querySelectorAll("[data-step]")) {
  button.addEventListener("click", () => goToRank(Number(slider.value) + Number(button.dataset.step)));
}
document.addEventListener("refreshed", followTheStory);
