// A dispute may wait until after the session, so the GM can put its notice away. Any other is still shown.

import { storage } from "./presses.js";
import { onTap } from "./taps.js";

const STORED = "dispute put off";
const list = document.getElementById("open-disputes");
const latest = () => list.firstElementChild?.dataset.dispute;
let putOff = storage()?.getItem(STORED);

const show = () => (list.hidden = !latest() || latest() === putOff);

onTap({
  "put-off"() {
    putOff = latest();
    storage()?.setItem(STORED, putOff);
    show();
  },
});

document.addEventListener("refreshed", show);
show();
