// Has the server redraw a form's preview as one types: a rule's backtest, or what a silence matches.
import { find } from "../dom.js";
import { problemNotice } from "../search/fragments.js";

const pauseMilliseconds = 350;
/** What is typed in these changes no preview. */
const unseen = ["name", "comment", "description", "runbook", "severity", "channels"];
let request = new AbortController();
let timer = 0;

/**
 * Takes a part in place of the one shown. One that holds inputs has a key, and is kept while that stays the same.
 * @param {HTMLElement} fresh
 */
function swap(fresh) {
  const shown = document.getElementById(fresh.id);
  if (!shown || (fresh.dataset.key !== undefined && fresh.dataset.key === shown.dataset.key)) return;
  shown.replaceWith(fresh);
}

/** @param {HTMLFormElement} form */
async function redraw(form) {
  const { signal } = request;
  const address = new URL(form.action);
  address.searchParams.set("fragment", "true");
  const body = new URLSearchParams({ preview: "true" });
  for (const [name, value] of new FormData(form)) body.append(name, String(value));
  const parts = document.createElement("template");
  try {
    parts.innerHTML = await (await fetch(address, { method: "POST", body, signal })).text();
    if (!parts.content.querySelector("[data-preview]")) throw new Error();
  } catch {
    if (signal.aborted) return;
    const preview = find(form, "[data-preview]", HTMLElement);
    preview.ariaBusy = null;
    preview.replaceChildren(problemNotice("Logbay could not be reached, or you have been signed out. What you typed is still here."));
    return;
  }
  for (const part of [...parts.content.children]) if (part instanceof HTMLElement) swap(part);
}

/**
 * @param {HTMLFormElement} form
 * @param {number} pause
 */
function schedule(form, pause) {
  request.abort();
  request = new AbortController();
  clearTimeout(timer);
  find(form, "[data-preview]", HTMLElement).ariaBusy = "true";
  timer = setTimeout(redraw, pause, form);
}

const form = document.querySelector("form[data-previews]");
if (form instanceof HTMLFormElement) {
  form.addEventListener("input", ({ target }) => {
    if (target instanceof Element && !unseen.includes(target.getAttribute("name") ?? "")) schedule(form, pauseMilliseconds);
  });
  // A channel may have been made in another tab.
  document.addEventListener("visibilitychange", () => document.hidden || schedule(form, 0));
  if (form.querySelector(".chart-waiting")) schedule(form, 0);
}
