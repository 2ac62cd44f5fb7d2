// Tells a browser that is too old for the page what it needs. This file must run in such a browser, so it is plain ES5.

if (!(window.HTMLDialogElement && window.CSS && CSS.supports("selector(:has(a))"))) {
  document.body.insertAdjacentHTML(
    "afterbegin",
    '<p id="too-old" role="alert">This browser is too old for this page, and its buttons may do nothing. ' +
      "It needs iOS or Safari 15.4, Chrome or Edge 105, Firefox 121, or anything later.</p>"
  );
}
