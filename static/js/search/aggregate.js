// Runs the aggregate tab's form as soon as a choice in it is complete.
import "../chart.js";
import { find, on } from "../dom.js";
import { formURL, page, queryBox, show } from "./navigation.js";

/**
 * Writes a metric from its two controls. It reports whether they make one, and asks for the field if not.
 * @param {Element} picker
 */
function writeMetric(picker) {
  const name = find(picker, "select", HTMLSelectElement).value;
  const field = find(picker, "input[list]", HTMLInputElement);
  field.hidden = name === "" || name === "count";
  field.setAttribute("list", name === "uniq" ? "all-field-names" : "number-field-names");
  if (!field.hidden && field.value.trim() === "") {
    field.focus();
    return false;
  }
  find(picker, "[name=metric]", HTMLInputElement).value = field.hidden ? name : `${name}(${field.value.trim()})`;
  return true;
}

on("change", "#aggregate-form", (form, event) => {
  const picker = event.target instanceof Element && event.target.closest(".metric-picker");
  if (!(form instanceof HTMLFormElement) || (picker && !writeMetric(picker))) return;
  const url = formURL(null, form);
  url.searchParams.set("q", queryBox.value);
  for (const name of ["metric", "by", "interval"]) url.searchParams.delete(name, "");
  show(url);
});

// Enter makes a change, which is handled above. Its submit would press the button that is there for browsers without scripts.
page.addEventListener("submit", (event) => {
  if (!(event.target instanceof Element) || event.target.id !== "aggregate-form") return;
  event.preventDefault();
  event.stopPropagation();
});
