// The timeline: a slider for far, steps and a box for near. The address holds the moment, and so does every link.

import { refresh } from "./live.js";

const timeline = document.getElementById("timeline");
const { slider, box, now } = timeline.elements;
let isNow = !document.getElementById("moment").classList.contains("past");

function atTheMoment(address) {
  const url = new URL(address);
  for (const name of ["at", "opening", "close"]) url.searchParams.delete(name);
  if (!isNow) url.searchParams.set("at", slider.value);
  return url;
}

function goTo(entry) {
  slider.value = entry; // which keeps it within the story
  box.value = slider.value;
  isNow = slider.value === slider.max;
  history.replaceState(null, "", atTheMoment(location.href));
  for (const link of document.querySelectorAll(".masthead nav a")) link.href = atTheMoment(link.href);
  refresh();
}

function followTheStory() {
  slider.max = box.max = document.getElementById("moment").dataset.newest;
  if (!isNow) return;
  slider.value = slider.max;
  if (document.activeElement !== box) box.value = slider.max;
}

slider.addEventListener("input", () => goTo(slider.value));
box.addEventListener("change", () => goTo(box.value || slider.value));
now.addEventListener("click", () => goTo(slider.max));
timeline.addEventListener("submit", (event) => event.preventDefault());
for (const button of timeline.querySelectorAll("[data-step]")) {
  button.addEventListener("click", () => goTo(Number(slider.value) + Number(button.dataset.step)));
}
new MutationObserver(followTheStory).observe(document.getElementById("live"), {
  childList: true,
  subtree: true,
  attributeFilter: ["data-newest"],
});
