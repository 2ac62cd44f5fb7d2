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
