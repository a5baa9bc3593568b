// Redraws the panel editor's preview as one types, and its inputs when their shape changes.
import { find, on } from "../dom.js";
import { problemNotice } from "../search/fragments.js";

const pauseMilliseconds = 300;
const reshaping = "[name=kind], [name=table], [name$='.by']";
const form = find(document, "#panel-editor", HTMLFormElement);
let request = new AbortController();
let timer = 0;

/** @param {HTMLElement} fresh */
function swapInputs(fresh) {
  const shown = find(form, "#panel-inputs", HTMLElement);
  const focused = document.activeElement;
  for (const open of shown.querySelectorAll("details[open]")) fresh.querySelector(`#${CSS.escape(open.id)}`)?.setAttribute("open", "");
  const added = [...fresh.querySelectorAll(".item input[id]")].find(({ id }) => !document.getElementById(id));
  shown.replaceWith(fresh);
  const twin = focused?.matches("[type=radio]") ? fresh.querySelector("[name=kind]:checked") : document.getElementById(focused?.id ?? "");
  const next = (focused?.matches(".add-item") && added) || twin || fresh.querySelector(".add-item");
  if (next instanceof HTMLElement) next.focus();
}

/**
 * @param {string} action what the server is to do with the form
 * @param {boolean} withInputs
 */
async function redraw(action, withInputs) {
  clearTimeout(timer);
  request.abort();
  const { signal } = (request = new AbortController());
  const address = new URL(form.getAttribute("action") ?? "", location.href);
  address.searchParams.set("fragment", "true");
  const body = new URLSearchParams({ do: action });
  for (const [name, value] of new FormData(form)) body.append(name, String(value));
  const parts = document.createElement("template");
  const preview = () => find(form, "#panel-preview", HTMLElement);
  preview().ariaBusy = "true";
  // What was typed meanwhile would be lost with the old inputs.
  const inputs = find(form, "#panel-inputs", HTMLElement);
  for (const input of inputs.querySelectorAll("input, textarea")) input.toggleAttribute("readonly", withInputs);
  try {
    parts.innerHTML = await (await fetch(address, { method: "POST", body, signal })).text();
    preview().replaceWith(find(parts.content, "#panel-preview", HTMLElement));
    if (withInputs) swapInputs(find(parts.content, "#panel-inputs", HTMLElement));
  } catch {
    if (signal.aborted) return;
    for (const input of inputs.querySelectorAll("[readonly]")) input.removeAttribute("readonly");
    preview().ariaBusy = null;
    preview().replaceChildren(problemNotice("Logbay could not be reached, or you have been signed out. What you typed is still here."));
  }
}

on("input", "#panel-inputs :is(input, select, textarea)", (input) => {
  clearTimeout(timer);
  if (input.matches(reshaping) || form.querySelector("[readonly]")) redraw("preview", true);
  else timer = setTimeout(redraw, input.matches("select, [type=radio], [type=checkbox]") ? 0 : pauseMilliseconds, "preview", false);
});

on("click", ".add-item, .drop-item", (button, event) => {
  event.preventDefault();
  redraw(button.getAttribute("value") ?? "", true);
});
