// The form in which a player chooses an action's targets, its level and its amount.

import { quoted } from "./api.js";
import { button } from "./elements.js";

const dialog = document.getElementById("aiming");
const form = dialog.querySelector("form");
const part = (name) => form.querySelector(`[data-part=${name}]`);

function fill(name, labels, onclick) {
  part(name).hidden = !labels.length;
  part(name).querySelector(".choices").replaceChildren(...labels.map((label) => button(label, () => onclick(label))));
}

let redraw; // the open form's targets
document.addEventListener("refreshed", () => dialog.open && redraw());

// Gives the words that finish the action's line, or null if the form was closed.
// `inSight` gives the JSON of the foes and the allies, who may come and go while it is open.
export function aim(action, user, inSight) {
  const { name, most_targets: most, needs_a_target: needsATarget, harms, levels, needs_an_amount: needsAnAmount } = action;
  let [level] = levels;
  let targets = [];
  let drawn = "";
  const mostNow = () => most && (action.targets_by_level[levels.indexOf(level)] ?? most);
  const words = () => [
    targets.length && quoted(targets.join(",")),
    level && `--level ${level}`,
    needsAnAmount && `--amount ${form.amount.valueAsNumber}`,
  ];
  const isAllThereIs = levels.length < 2 && !needsAnAmount;
  if (most === 0 && isAllThereIs) return Promise.resolve(words());

  return new Promise((resolve) => {
    function finish(answer) {
      dialog.close();
      resolve(answer);
    }

    function show() {
      targets = targets.slice(-(mostNow() ?? Infinity));
      const tapping = mostNow() === 1 ? "Tap its target." : most ? `Tap up to ${mostNow()} targets.` : "Tap each of its targets.";
      const noFoe = harms && part("foes").hidden ? "No foe is in sight. The GM can reveal one." : "";
      form.querySelector(".note").textContent = most === 0 ? "" : noFoe || tapping;
      for (const one of form.querySelectorAll(".choices button")) {
        const isALevel = part("levels").contains(one);
        one.setAttribute("aria-pressed", isALevel ? one.textContent === `${level}` : targets.includes(one.textContent));
      }
      form.use.disabled = (needsATarget || harms) && most !== 0 && !targets.length;
      form.use.textContent = targets.length || most === 0 || form.use.disabled ? "Use it" : `Use it on ${user}`;
    }

    function toggle(target) {
      targets = targets.includes(target) ? targets.filter((one) => one !== target) : [...targets, target];
      if (most === 1 && isAllThereIs) finish(words());
      else show();
    }

    redraw = () => {
      if (drawn === inSight()) return;
      const { foes, allies } = JSON.parse((drawn = inSight()));
      targets = targets.filter((one) => foes.includes(one) || allies.includes(one));
      fill("foes", most === 0 ? [] : foes, toggle);
      fill("allies", most === 0 ? [] : allies, toggle);
      show();
    };

    form.reset();
    form.querySelector("h2").textContent = name;
    fill("levels", levels.length > 1 ? levels : [], (chosen) => ((level = chosen), show()));
    part(harms ? "foes" : "allies").after(part(harms ? "allies" : "foes"));
    part("amount").hidden = form.amount.disabled = !needsAnAmount;
    form.use.hidden = most === 1 && isAllThereIs;
    form.cancel.onclick = dialog.oncancel = () => finish(null);
    form.onsubmit = (event) => (event.preventDefault(), finish(words()));
    redraw();
    dialog.showModal();
  });
}
