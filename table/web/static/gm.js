// The GM's command bar, and the buttons that undo, redo or dispute an entry.

import { refresh } from "./live.js";

const key = new URL(location).searchParams.get("key");
const bar = document.getElementById("command");
const reply = document.getElementById("reply");
const dialog = document.getElementById("ruling");
const ruling = dialog.querySelector("form");

// A line that got no answer keeps its request key, so sending it again cannot record it twice.
let unanswered = {};

async function send(line, output, { writes = true } = {}) {
  if (writes && unanswered.line !== line) {
    unanswered = { line, request_key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  }
  let answer;
  try {
    const response = await fetch("/api/command", {
      method: "POST",
      headers: { Authorization: `Bearer ${key}`, "Content-Type": "application/json" },
      body: JSON.stringify(writes ? unanswered : { line }),
    });
    answer = await response.json();
    if (writes) unanswered = {};
  } catch {
    answer = { error: "The server did not answer.", hint: "Send it again: it will not be recorded twice." };
  }
  print(output, answer.lines ?? [{ text: answer.error, tone: "harm" }, { text: answer.hint }]);
  refresh();
  return answer;
}

function print(output, lines) {
  const element = (name, properties) => Object.assign(document.createElement(name), properties);
  output.replaceChildren(
    ...lines.map(({ lead = "", text, tone = "" }) => {
      const row = element("p", { className: tone });
      row.append(element("span", { textContent: lead }), element("span", { textContent: text }));
      return row;
    }),
  );
}

const quoted = (text) => `'${text.replaceAll("'", `'"'"'`)}'`;

bar.addEventListener("submit", async (event) => {
  event.preventDefault();
  const line = bar.line.value;
  if (!(await send(line, reply)).error && bar.line.value === line) bar.reset();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") reply.replaceChildren();
  if (event.key === "/" && !event.target.closest("input, dialog")) {
    event.preventDefault();
    bar.line.focus();
  }
});

document.addEventListener("click", async (event) => {
  const { verb, entry } = event.target.dataset;
  if (!verb) return;
  const output = ruling.querySelector("output");
  const title = `${event.target.textContent} entry ${entry}`;
  ruling.reset();
  ruling.dataset.line = `${verb} ${entry}`;
  ruling.why.required = verb === "dispute";
  ruling.querySelector("h2").textContent = ruling.confirm.textContent = title;
  // A dispute changes no sheet, so its dry run is the entry itself.
  const rehearsal = verb === "dispute" ? `log --entry ${entry}` : `${verb} ${entry} --dry-run`;
  const answer = await send(rehearsal, output, { writes: false });
  ruling.confirm.disabled = Boolean(answer.error);
  ruling.querySelector(".owed").hidden = !answer.owed?.length;
  dialog.showModal();
});

ruling.cancel.addEventListener("click", () => dialog.close());

ruling.addEventListener("submit", async (event) => {
  event.preventDefault();
  const words = [ruling.dataset.line];
  if (ruling.why.value.trim()) words.push("--why", quoted(ruling.why.value));
  if (ruling.dice.value.trim()) words.push("--dice", quoted(ruling.dice.value));
  else if (!ruling.querySelector(".owed").hidden) words.push("--roll-owed");
  const answer = await send(words.join(" "), ruling.querySelector("output"));
  if (!answer.error) {
    print(reply, answer.lines);
    dialog.close();
  }
});
