// On a phone the tabs slide sideways. This brings the page's own into view.

const current = document.querySelector(".masthead [aria-current]");
if (current) current.parentNode.scrollLeft = current.getBoundingClientRect().right + current.offsetWidth - innerWidth;
