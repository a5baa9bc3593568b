// What every page has: the theme switch, menus, copy buttons and the keys that go to a section.
import { copyText } from "./clipboard.js";
import { isTyping, on, opensElsewhere } from "./dom.js";

/**
 * @param {string} name
 * @param {string} value
 */
function remember(name, value) {
  document.cookie = `${name}=${value}; path=/; max-age=${365 * 24 * 3600}; samesite=lax`;
}

// The server writes every time in this zone. The sign-in page tells it, so the first search already has it.
remember("tz", Intl.DateTimeFormat().resolvedOptions().timeZone);

const { address, table } = document.body.dataset;
if (address) history.replaceState(null, "", address + location.hash);
// The start page leads back to this table.
if (table) remember("logbay_table", encodeURIComponent(table));

on("click", "[data-theme-toggle]", () => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  // Switching back to the system's theme follows the system again.
  root.dataset.theme = next === system ? "" : next;
  // The server reads the cookie, so that the next page does not flash in the other theme.
  remember("logbay_theme", root.dataset.theme);
});

// A button copies its own data-copy, a link its address, and one in a snippet the text beside it.
on("click", "[data-copy]", (button, event) => {
  if (opensElsewhere(event)) return;
  event.preventDefault();
  const link = button instanceof HTMLAnchorElement && button.href;
  copyText(button.dataset.copy || link || (button.parentElement?.querySelector("pre")?.textContent ?? ""), button);
});

const openMenus = () => document.querySelectorAll("details.dropdown[open]");

for (const type of ["click", "focusin"]) {
  document.addEventListener(type, (event) => {
    const path = event.composedPath();
    // A click on a menu's plain text focuses the main element around it.
    if (type === "focusin" && path[0] instanceof Element && path[0].matches("main")) return;
    for (const menu of openMenus()) if (!path.includes(menu)) menu.removeAttribute("open");
  });
}

let goingUntil = 0;

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    for (const menu of openMenus()) {
      menu.removeAttribute("open");
      menu.querySelector("summary")?.focus();
    }
  }
  if (isTyping(event)) return;
  const link = event.timeStamp < goingUntil && document.querySelector(`a[data-go="${CSS.escape(event.key)}"]`);
  goingUntil = event.key === "g" ? event.timeStamp + 1500 : 0;
  if (!(link instanceof HTMLElement)) return;
  event.preventDefault();
  link.click();
});
