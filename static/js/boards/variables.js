// Fills a variable's list with its field's values, and applies each tick at once.
import { find, on } from "../dom.js";
import { form } from "./view.js";

const pauseMilliseconds = 200;
let request = new AbortController();
let timer = 0;

/**
 * @param {string} name
 * @param {string} value
 * @param {number} count
 */
function choice(name, value, count) {
  const label = Object.assign(document.createElement("label"), { className: "menu-item" });
  label.append(
    Object.assign(document.createElement("input"), { type: "checkbox", name, value }),
    Object.assign(document.createElement("span"), { className: "truncate", textContent: value }),
    Object.assign(document.createElement("span"), { className: "hint number push", textContent: count.toLocaleString("en") }),
  );
  return label;
}

/** @param {HTMLElement} picker */
async function fill(picker) {
  request.abort();
  const { signal } = (request = new AbortController());
  const [finder, list, note] = [find(picker, ".choice-finder", HTMLInputElement), find(picker, ".choices", HTMLElement), find(picker, ".menu-label", HTMLElement)];
  const address = new URL(picker.dataset.values ?? "", location.href);
  address.searchParams.set("prefix", finder.value);
  try {
    /** @type {{values?: {value: unknown, count: number}[], detail?: string}} */
    const { values = [], detail } = await (await fetch(address, { signal })).json();
    for (const label of list.querySelectorAll("label:not(:has(:checked))")) label.remove();
    const chosen = [...list.querySelectorAll("input")].map((box) => box.value);
    for (const { value, count } of values) if (value !== "" && !chosen.includes(String(value))) list.append(choice(finder.name, String(value), count));
    note.textContent = detail ?? (values.length > 0 ? "" : "No line in this range has such a value.");
  } catch {
    if (!signal.aborted) note.textContent = "Logbay could not be reached. Open the list again.";
  }
}

document.addEventListener("toggle", ({ target }) => {
  if (!(target instanceof HTMLDetailsElement) || !target.matches(".variable")) return;
  // What is left in the finder would be taken for a value.
  find(target, ".choice-finder", HTMLInputElement).value = "";
  if (target.open) fill(target);
}, { capture: true });

on("input", ".variable .choice-finder", (finder) => {
  clearTimeout(timer);
  timer = setTimeout(fill, pauseMilliseconds, finder.closest(".variable"));
});

// Enter takes the typed text as a value, which no line need have had yet.
on("keydown", ".variable .choice-finder", (finder, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  form.requestSubmit();
  finder.closest("details")?.removeAttribute("open");
});

on("change", ".variable [type=checkbox]", (box) => {
  const finder = find(box.closest(".variable") ?? form, ".choice-finder", HTMLInputElement);
  const typed = finder.value;
  finder.value = "";
  form.requestSubmit();
  finder.value = typed;
});

on("click", ".variable [data-all]", (button) => {
  const picker = button.closest("details");
  picker?.querySelector(".choices")?.replaceChildren();
  find(picker ?? form, ".choice-finder", HTMLInputElement).value = "";
  picker?.removeAttribute("open");
  picker?.querySelector("summary")?.focus();
  form.requestSubmit();
});
