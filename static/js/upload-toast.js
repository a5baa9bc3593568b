// Carries an upload's report over to the search page that it opens.
import { find } from "./dom.js";

const key = "logbay.upload-report";

/** @param {string} html */
export function carryReport(html) {
  sessionStorage.setItem(key, html);
}

export function showCarriedReport() {
  const html = sessionStorage.getItem(key);
  if (!html) return;
  sessionStorage.removeItem(key);

  const toast = find(document, "#upload-toast", HTMLElement);
  const dismiss = () => (toast.hidden = true);
  find(toast, ":scope > button", HTMLElement).addEventListener("click", dismiss);
  find(toast, "div", HTMLElement).innerHTML = html;
  toast.hidden = false;
  // Rejected lines and warnings stay until they have been read.
  if (toast.querySelector("[data-flawless]")) setTimeout(dismiss, 6000);
}
