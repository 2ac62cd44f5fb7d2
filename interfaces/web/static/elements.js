// Building the page's small parts. Whatever came from a user goes in as text.

export function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

export const button = (text, onclick) => element("button", { type: "button", onclick }, text);

export function print(output, answer) {
  const lines = answer.error
    ? [{ text: answer.error, tone: "harm" }, { text: answer.page_hint ?? answer.hint }]
    : answer.lines;
  output.replaceChildren(
    ...lines.map(({ lead = "", text = "", tone = "" }) =>
      element("p", { className: tone }, element("span", {}, lead), element("span", {}, text)),
    ),
  );
}

// The names that have every typed word in them. Those that begin with what was typed come first.
export function matching(names, typed) {
  const wanted = typed.trim().toLowerCase();
  const found = names.filter((name) => wanted.split(/\s+/).every((part) => name.toLowerCase().includes(part)));
  const begins = (name) => name.toLowerCase().startsWith(wanted);
  return [...found.filter(begins), ...found.filter((name) => !begins(name))];
}
