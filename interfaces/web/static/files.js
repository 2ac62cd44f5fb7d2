// The page of files: downloads, the check of the ledger, and a pasted stat block.

import { post } from "./api.js";
import { element, print } from "./elements.js";
import { exchange, offer } from "./upload.js";

const KEPT_MS = 60_000;

async function working(form, work) {
  const output = form.querySelector("output");
  if (output.hasAttribute("aria-busy")) return;
  output.setAttribute("aria-busy", "true");
  print(output, await work());
  output.removeAttribute("aria-busy");
}

// It is fetched, and not linked to, since a system may stamp a download with its address, which would have the key.
async function save(response) {
  const [, encoded, plain] = response.headers.get("Content-Disposition").match(/filename(?:\*=utf-8''(.+)|="(.+)")/);
  const download = plain ?? decodeURIComponent(encoded);
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
  return { lines: [{ text: `${download} is in your downloads.`, tone: "good" }] };
}

for (const form of document.querySelectorAll("[data-downloads]")) {
  for (const button of form.querySelectorAll("[name=what]")) {
    const query = () => ({ ...Object.fromEntries(new FormData(form)), what: button.value });
    button.onclick = () => working(form, () => exchange("download", query(), {}, save));
  }
  form.onsubmit = (event) => event.preventDefault();
}

const keeping = document.getElementById("keeping");
keeping.verify.onclick = () => working(keeping, () => post("verify", {}, null));

const paste = document.getElementById("paste");
paste.onsubmit = (event) => {
  event.preventDefault();
  offer(new File([paste.pasted.value], "Pasted text.txt"));
};
