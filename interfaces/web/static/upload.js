// A file that is dropped or chosen: its preview, the choices that it needs, and the tap that confirms it.

import { linkKey } from "./api.js";
import { button, element, print } from "./elements.js";

const TYPING_MS = 500;
const SILENCE = { error: "No answer came.", hint: "Try again. Nothing is ever written twice.", silent: true };
const SEVERAL = { error: "That is several files.", hint: "Drop one at a time." };
const A_FOLDER = { error: "That is a folder.", hint: "Drop one file. For a Foundry world's rolls, use its Export Chat Log." };
const picker = document.getElementById("file");
const banner = document.getElementById("drop-here");
const dialog = document.getElementById("upload");
const form = dialog.querySelector("form");
const output = form.querySelector("output");
const asked = form.querySelector(".asked");
let file, choices, token, typing;
let latest = 0;

// A request that may take as long as it needs. `read` is given any response but a refusal.
export async function exchange(path, query, init, read = (response) => response.json()) {
  try {
    const headers = { Authorization: `Bearer ${linkKey}` };
    const response = await fetch(`/api/${path}?${new URLSearchParams(query)}`, { headers, ...init });
    return response.ok ? await read(response) : { ...(await response.json()), status: response.status };
  } catch {
    return SILENCE;
  }
}

// Until the next answer comes, there is nothing to confirm, and any answer that is on its way is out of date.
function outdate() {
  clearTimeout(typing);
  form.confirm.disabled = true;
  output.setAttribute("aria-busy", "true");
  return ++latest;
}

async function send(more = {}) {
  const mine = outdate();
  const query = { name: file.name, choices: JSON.stringify(choices), ...more };
  const answer = await exchange("upload", query, { method: "POST", body: file });
  return mine === latest ? answer : null;
}

function show(answer, deed) {
  print(output, answer);
  output.removeAttribute("aria-busy");
  form.confirm.textContent = deed ?? "";
  form.confirm.hidden = form.confirm.disabled = !deed;
}

async function preview(notice) {
  token = "";
  const answer = await send();
  if (!answer) return;
  token = answer.token;
  show(answer, answer.silent ? "Try again" : answer.deed);
  if (notice) output.prepend(element("p", { className: "warn" }, notice));
  if (answer.controls) offerControls(answer.controls);
}

async function confirm() {
  const deed = form.confirm.textContent;
  for (const control of asked.querySelectorAll("input, select, button")) control.disabled = true;
  form.cancel.textContent = "Close"; // it is too late to cancel
  const answer = await send({ token });
  if (!answer) return;
  if (answer.link) return location.assign(answer.link);
  if (answer.silent) return show(answer, deed);
  asked.replaceChildren();
  if (answer.status === 409) return preview("Something changed meanwhile, so nothing was written. Here it is again.");
  show(answer);
}

function choose(name, value, wait = 0) {
  if (value) choices[name] = value;
  else delete choices[name];
  outdate();
  typing = setTimeout(preview, wait);
}

const CONTROLS = {
  text: (name) =>
    element("input", { value: choices[name] ?? "", oninput: (event) => choose(name, event.target.value.trim(), TYPING_MS) }),
  switch: (name) =>
    element("input", { type: "checkbox", checked: name in choices, onchange: (event) => choose(name, event.target.checked && "on") }),
  menu: (name, answers) =>
    element(
      "select",
      { onchange: (event) => choose(name, event.target.value) },
      ...answers.map(([value, text]) => new Option(text, value, false, value === choices[name])),
    ),
  buttons: (name, answers) =>
    element("div", { className: "choices" }, ...answers.map(([value, text]) => {
      const one = button(text, () => {
        for (const other of one.parentNode.children) other.setAttribute("aria-pressed", other === one);
        choose(name, value);
      });
      one.setAttribute("aria-pressed", value === choices[name]);
      return one;
    })),
};

// A control that is there already stays as it is, since it may be being typed in.
function offerControls(controls) {
  const wanted = new Set(controls.map(({ name }) => name));
  for (const row of [...asked.children]) if (!wanted.delete(row.dataset.name)) row.remove();
  for (const { name, label, kind, answers } of controls.filter(({ name }) => wanted.has(name))) {
    const parts = [element("span", {}, label), CONTROLS[kind](name, answers)];
    const row = element(kind === "buttons" ? "div" : "label", { className: kind === "switch" ? "tick" : "" }, ...parts);
    row.dataset.name = name;
    asked.append(row);
  }
}

export function offer(offered, refusal) {
  [file, choices] = [offered, {}];
  outdate();
  for (const part of [output, asked]) part.replaceChildren();
  form.querySelector("h2").textContent = file.name;
  form.cancel.textContent = "Cancel";
  form.confirm.hidden = true;
  if (!dialog.open) dialog.showModal();
  const largest = Number(picker.dataset.largest);
  if (refusal) show(refusal);
  else if (file.size > largest) show({ error: `It is over the limit of ${largest / 2 ** 20} MB.`, hint: "Split it into parts." });
  else preview();
}

form.cancel.onclick = () => dialog.close();
form.onsubmit = (event) => {
  event.preventDefault();
  if (!form.confirm.disabled) (token ? confirm : preview)();
};

picker.onchange = () => {
  if (picker.files[0]) offer(picker.files[0]);
  picker.value = "";
};
document.addEventListener("click", (event) => event.target.closest("[data-choose-file]") && picker.click());

const hasFiles = (event) => event.dataTransfer?.types.includes("Files");
document.addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  banner.hidden = false;
});
document.addEventListener("dragleave", (event) => event.relatedTarget || (banner.hidden = true));
document.addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  banner.hidden = true;
  const [first, ...others] = event.dataTransfer.files;
  const isFolder = event.dataTransfer.items[0]?.webkitGetAsEntry()?.isDirectory;
  if (first) offer(first, isFolder ? A_FOLDER : others.length && SEVERAL);
});
