// The second tap of a double tap would land on whatever the first put under the finger.

const DOUBLE_TAP_MS = 400;
const SAME_SPOT_PX = 30;
let last = { timeStamp: -Infinity };

// A browser counts a mouse's clicks, but not always a finger's.
function isSecond(tap) {
  const isNear = Math.hypot(tap.clientX - last.clientX, tap.clientY - last.clientY) < SAME_SPOT_PX;
  const isSoon = tap.timeStamp - last.timeStamp < DOUBLE_TAP_MS;
  return tap.detail > 1 || (tap.detail > 0 && isNear && isSoon && matchMedia("(pointer: coarse)").matches);
}

function dropIfSecond(tap) {
  if (isSecond(tap) && tap.target.closest("[data-action], [data-verb], #seat-roll button, #waiting button, dialog button:not([data-move])")) {
    tap.preventDefault();
    tap.stopPropagation();
  }
  last = tap;
}

document.addEventListener("click", dropIfSecond, { capture: true });

// A key that is held down presses its button once.
document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.closest("button")) event.preventDefault();
});

// Each control names its action in `data-action`, since the live parts of a page are replaced as it changes.
export function onTap(actions) {
  document.addEventListener("click", (event) => {
    const control = event.target.closest("[data-action]");
    if (control) actions[control.dataset.action]?.(control, event);
  });
}
