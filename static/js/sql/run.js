// Runs statements in place, and keeps the address in step.
import { find, on, opensElsewhere } from "../dom.js";
import { editor, form, page } from "./editor.js";

const stop = find(form, "#sql-stop", HTMLButtonElement);
const answer = () => find(page, "#sql-answer", HTMLElement);
/** @type {AbortController | undefined} */
let running;

/** @param {boolean} busy */
function setBusy(busy) {
  answer().ariaBusy = String(busy);
  stop.hidden = !busy;
}

/**
 * @param {URLSearchParams} parameters
 * @param {boolean} isNew whether it gets an entry in the browser's history
 */
async function run(parameters, isNew = true) {
  running?.abort();
  const { signal } = (running = new AbortController());
  const address = `/sql?${parameters}`;
  setBusy(true);
  try {
    const html = await (await fetch(`${address}&fragment=true`, { signal })).text();
    const regions = new DOMParser().parseFromString(html, "text/html").querySelectorAll("[data-region]");
    if (regions.length === 0) return location.assign(address); // signed out, most likely
    for (const region of regions) document.getElementById(region.id)?.replaceWith(region);
    const shown = answer().dataset.address ?? address;
    if (isNew && shown !== location.pathname + location.search) history.pushState(null, "", shown);
    finish(parameters.get("sql") ?? "");
  } catch {
    const message = "Logbay did not answer. Check your connection, and run the statement again.";
    if (!signal.aborted) answer().replaceChildren(Object.assign(document.createElement("p"), { className: "notice error", role: "alert", textContent: message }));
  } finally {
    if (running.signal === signal) setBusy(false);
  }
}

/**
 * Puts the caret at a mistake, or announces that there was none.
 * @param {string} sql
 */
function finish(sql) {
  const problem = page.querySelector("#sql-problem");
  editor.ariaInvalid = String(problem !== null);
  const position = Number(problem?.getAttribute("data-position"));
  if (position > 0 && editor.value === sql) {
    const offset = [...sql].slice(0, position - 1).join("").length;
    editor.focus();
    editor.setSelectionRange(offset, offset);
  }
  if (!problem && sql.trim()) page.dispatchEvent(new CustomEvent("answered", { detail: sql }));
}

/** @param {HTMLElement | null} [submitter] */
function typed(submitter) {
  const parameters = new URLSearchParams();
  for (const [name, value] of new FormData(form, submitter)) parameters.append(name, String(value));
  parameters.set("sql", editor.value);
  return parameters;
}

/**
 * @param {string} query
 * @param {boolean} isNew
 */
function open(query, isNew) {
  const parameters = new URLSearchParams(query);
  editor.value = parameters.get("sql") ?? "";
  run(parameters, isNew);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  run(typed(event.submitter));
});
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  form.requestSubmit();
});
stop.addEventListener("click", () => running?.abort());

on("click", "a[data-console], a[data-show]", (link, event) => {
  if (opensElsewhere(event) || !(link instanceof HTMLAnchorElement)) return;
  event.preventDefault();
  if (link.dataset.show === undefined) return open(link.search, true);
  const parameters = typed(); // what has been typed since is not lost
  parameters.set("show", link.dataset.show);
  run(parameters);
});
addEventListener("popstate", () => open(location.search, false));
addEventListener("load", () => finish(editor.value));
