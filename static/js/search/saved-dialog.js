// Opens the form of a saved search over the page, and keeps it there if it is refused.
import { find, on, opensElsewhere } from "../dom.js";
import { fetchFragment, problemNotice } from "./fragments.js";

const dialog = document.createElement("dialog");
dialog.className = "save-dialog";
dialog.ariaLabel = "Saved search";

on("click", "a[data-save]", async (link, event) => {
  if (opensElsewhere(event)) return;
  event.preventDefault();
  const form = await fetchFragment(link.getAttribute("href") ?? "", "#save-form", {}).catch(problemNotice);
  // The link is about to be hidden with its menu, so the focus is to come back to the menu's button.
  link.closest("details")?.querySelector("summary")?.focus();
  dialog.replaceChildren(form);
  document.body.append(dialog);
  dialog.showModal();
});

on("click", ".save-dialog [data-close]", (_, event) => {
  event.preventDefault();
  dialog.close();
});

dialog.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = find(dialog, "form", HTMLFormElement);
  const button = find(form, "#save-submit", HTMLButtonElement);
  const body = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  button.disabled = true;
  try {
    const response = await fetch(form.action, { method: "POST", body });
    if (response.redirected) return arrive(response.url);
    const answer = new DOMParser().parseFromString(await response.text(), "text/html");
    form.replaceWith(answer.querySelector("#save-form") ?? problemNotice(answer.querySelector("main p")?.textContent ?? response.statusText));
    document.getElementById("save-name")?.focus();
  } catch {
    button.disabled = false;
    form.querySelector(".notice")?.remove();
    form.append(problemNotice("Logbay could not be reached. Check the connection, then try again."));
  }
});

/** @param {string} address where the server sent the form on to. Fetch leaves out its fragment. */
function arrive(address) {
  const url = new URL(address);
  if (url.searchParams.has("saved")) url.hash = "saved-menu";
  // Going to the address that is shown already would load nothing.
  history.replaceState(null, "", url);
  location.reload();
}
