// Keeps a blank row at the end of each list in a form, and removes the others on request.
import { on } from "./dom.js";

on("input", ".name-and-type:last-of-type > input", (input) => {
  const row = /** @type {HTMLElement} */ (input.parentElement);
  const blank = /** @type {HTMLElement} */ (row.cloneNode(true));
  for (const each of blank.querySelectorAll("input")) each.value = "";
  row.after(blank);
});

on("click", "[data-remove-row]", (button) => {
  const row = /** @type {HTMLElement} */ (button.parentElement);
  const list = /** @type {HTMLElement} */ (row.parentElement);
  row.nextElementSibling?.querySelector("input")?.focus();
  row.remove();
  list.dispatchEvent(new Event("input", { bubbles: true }));
});
