// The form in which a player chooses an action's targets, its level and its amount.

import { quoted } from "./api.js";
import { button } from "./elements.js";

const dialog = document.getElementById("aiming");
const form = dialog.querySelector("form");
const part = (name) => form.querySelector(`[data-part=${name}]`);

function fill(name, labels, onclick) {
  const choice = (label) => Object.assign(button(label, () => onclick(label)), { value: label });
  part(name).hidden = !labels.length;
  part(name).querySelector(".choices").replaceChildren(...labels.map(choice));
}

const timesIn = (targets, name) => targets.filter((one) => one === name).length;

// Darts that are left over go round the targets again, as the rules share them. This says how they would fall.
function sharing(targets, darts) {
  const asking = `You have ${darts} to aim. Tap a target for each.`;
  if (!targets.length) return asking;
  const falling = Array.from({ length: darts }, (_, at) => targets[at % targets.length]);
  const shares = [...new Set(targets)].map((name) => `${timesIn(falling, name)} at ${name}`).join(", ");
  return `${asking}\n${targets.length < darts ? "If you stop now" : "All are aimed"}: ${shares}.`;
}

let redraw; // the open form's targets
document.addEventListener("refreshed", () => dialog.open && redraw());

// Gives the words that finish the action's line, or null if the form was closed.
// `inSight` gives the JSON of the foes and the allies, who may come and go while it is open.
export function aim(action, user, inSight) {
  const { name, most_targets: most, needs_a_target: needsATarget, harms, levels, needs_an_amount: needsAnAmount } = action;
  const isSharedOut = action.is_shared_out;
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
      form.querySelector(".note").textContent = most === 0 ? "" : noFoe || (isSharedOut ? sharing(targets, mostNow()) : tapping);
      for (const one of form.querySelectorAll(".choices button")) {
        const isALevel = part("levels").contains(one);
        const times = isALevel ? 0 : timesIn(targets, one.value);
        one.setAttribute("aria-pressed", isALevel ? one.value === `${level}` : times > 0);
        one.dataset.times = isSharedOut && times ? ` ×${times}` : "";
      }
      form.use.disabled = (needsATarget || harms) && most !== 0 && !targets.length;
      form.use.textContent = targets.length || most === 0 || form.use.disabled ? "Use it" : `Use it on ${user}`;
    }

    function toggle(target) {
      if (isSharedOut) targets = [...targets, target].slice(0, mostNow());
      else targets = targets.includes(target) ? targets.filter((one) => one !== target) : [...targets, target];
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
    form.clear.hidden = !isSharedOut;
    form.clear.onclick = () => ((targets = []), show());
    form.cancel.onclick = dialog.oncancel = () => finish(null);
    form.onsubmit = (event) => (event.preventDefault(), finish(words()));
    redraw();
    dialog.showModal();
  });
}
