// Sends files that are dropped on a table's page, or chosen there, and then opens the search on their lines.
import { find, on } from "./dom.js";
import { watchDrops } from "./upload-drop.js";
import { postForm } from "./upload-request.js";
import { carryReport, showCarriedReport } from "./upload-toast.js";

const dialog = document.querySelector("dialog#upload");
// A viewer's page has no dialog. Its drops are still caught, or the browser would leave for the file.
watchDrops(dialog instanceof HTMLDialogElement ? uploader(dialog) : () => {});

/**
 * @param {HTMLDialogElement} dialog
 * @returns {(files: File[]) => void}
 */
function uploader(dialog) {
  const chooser = find(document, "#upload-files", HTMLInputElement);
  const progress = find(dialog, "progress", HTMLProgressElement);
  /** @param {string} selector */
  const part = (selector) => find(dialog, selector, HTMLElement);

  /** @type {File[]} */
  let files = [];
  let fields = new FormData();
  /** @type {AbortController | undefined} */
  let running;

  /** @param {"sending" | "failed" | "report"} step */
  function show(step) {
    for (const name of ["sending", "failed", "report"]) part(`[data-step=${name}]`).hidden = name !== step;
    // If it was the report's own form that failed, what was typed there may be the cause.
    if (step === "failed" && dialog.querySelector("[data-resend]")) part("[data-step=report]").hidden = false;
    part("[data-close]").textContent = step === "sending" ? "Stop" : "Close";
    if (!dialog.open) dialog.showModal();
    dialog.querySelector(`[data-step=${step}]`)?.querySelector("button")?.focus();
  }

  /** @param {number} share */
  function showProgress(share) {
    const what = files.length === 1 ? files[0].name : `${files.length} files`;
    part("[data-status]").textContent = share < 1 ? `Sending ${what}: ${Math.floor(share * 100)}%` : `Storing the last lines of ${what}…`;
    progress.value = share;
  }

  /** @param {string} html The server's own, with everything from the files escaped. */
  function showReport(html) {
    part("[data-step=report]").innerHTML = html;
    const next = part(".upload-report").dataset.open;
    show("report");
    if (!next) return;
    carryReport(html);
    location.assign(next);
  }

  async function send() {
    const form = new FormData();
    for (const [name, value] of fields) if (name !== "file") form.append(name, value);
    for (const file of files) form.append("file", file);
    const { signal } = (running = new AbortController());
    showProgress(0);
    show("sending");
    try {
      const html = await postForm(dialog.dataset.action ?? "", form, showProgress, signal);
      running = undefined;
      showReport(html);
    } catch (error) {
      running = undefined;
      part("[data-reason]").textContent = signal.aborted ? "You stopped the upload. Some of its lines may be stored." : /** @type {Error} */ (error).message;
      show("failed");
    }
  }

  /** @param {File[]} chosen */
  function start(chosen) {
    if (running || chosen.length === 0) return;
    files = chosen;
    part("[data-step=report]").replaceChildren();
    fields = new FormData();
    // Made here, not by the server, so that it is known even if no answer comes.
    fields.set("key", crypto.getRandomValues(new Uint32Array(4)).join("-"));
    fields.set("tz", Intl.DateTimeFormat().resolvedOptions().timeZone);
    send();
  }

  on("click", "[data-choose-files]", () => chooser.click());
  chooser.addEventListener("change", () => {
    start([...(chooser.files ?? [])]);
    chooser.value = "";
  });
  on("click", "#upload [data-retry]", send);
  on("submit", "#upload [data-resend]", (form, event) => {
    event.preventDefault();
    fields = new FormData(/** @type {HTMLFormElement} */ (form));
    send();
  });
  dialog.addEventListener("close", () => running?.abort());
  addEventListener("beforeunload", (event) => running && event.preventDefault());
  showCarriedReport();
  return start;
}
