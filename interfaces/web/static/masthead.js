// On a phone the tabs slide sideways. This brings the page's own into view.

const current = document.querySelector(".masthead [aria-current]");
if (current) current.parentNode.scrollLeft = current.getBoundingClientRect().right + current.offsetWidth - innerWidth;

// An audit takes seconds to come, and meanwhile the browser goes on showing this page.
const working = document.getElementById("working");
document.addEventListener("click", ({ target, ctrlKey, metaKey, shiftKey }) => {
  if (working && target.closest("a[href^='/audit/']") && !(ctrlKey || metaKey || shiftKey)) working.hidden = false;
});
addEventListener("pageshow", () => working && (working.hidden = true));
