// The context page: puts the line in the middle of the window, and adds lines at either end without moving what is in view.
import { find, isTyping, on, opensElsewhere } from "./dom.js";
import { fetchFragment, problemNotice } from "./search/fragments.js";
import "./search/lines.js";

const page = find(document, "#context", HTMLElement);
const body = find(page, ".lines tbody", HTMLElement);
const mark = find(body, "#the-line", HTMLElement);

const showLine = () => mark.scrollIntoView({ block: "center" });

on("click", "#to-the-line", (_, event) => {
  event.preventDefault();
  showLine();
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || isTyping(event)) return;
  event.preventDefault();
  find(page, "#context-filter", HTMLElement).focus();
});

on("click", "[data-beyond]", async (link, event) => {
  if (opensElsewhere(event)) return;
  event.preventDefault();
  if (link.ariaBusy) return;
  const side = link.dataset.side ?? "";
  const end = find(page, `#context-${side}`, HTMLElement);
  link.ariaBusy = "true";
  end.querySelector(".notice")?.remove();
  try {
    extend(side, end, await fetchFragment(link.dataset.beyond ?? "", "#context:has(.context-end)", {}));
  } catch (error) {
    link.ariaBusy = null;
    end.append(problemNotice(error));
  }
});

/**
 * @param {string} side before or after
 * @param {HTMLElement} end
 * @param {HTMLElement} beyond the context of the outermost line, which is here already
 */
function extend(side, end, beyond) {
  const rows = beyond.querySelectorAll(".line:not(.context-mark + .line)");
  const nextEnd = find(beyond, `#${end.id}`, HTMLElement);
  const edge = (side === "before" ? body.firstElementChild : body.lastElementChild) ?? mark;
  const { top } = edge.getBoundingClientRect();
  const hadFocus = end.contains(document.activeElement);
  if (side === "before") body.prepend(...rows);
  else body.append(...rows);
  end.replaceWith(nextEnd);
  scrollBy(0, edge.getBoundingClientRect().top - top);

  const nearest = side === "before" ? rows[rows.length - 1] : rows[0];
  if (hadFocus) (nearest ?? nextEnd).querySelector("a")?.focus({ preventScroll: true });
  const after = body.querySelectorAll(".context-mark ~ .line").length - 1;
  const count = side === "after" ? after : body.querySelectorAll(".line").length - after - 1;
  const url = new URL(location.href);
  url.searchParams.set(side, String(Math.min(count, Number(page.dataset.most))));
  history.replaceState(null, "", url);
}

// The way back is the very search that led here, with its tables and range. It outlasts changes made on this page.
const backKey = `search-before-${new URLSearchParams(location.search).get("id")}`;
const from = new URL(document.referrer || location.href);
if (from.origin === location.origin && from.pathname.endsWith("/search")) sessionStorage.setItem(backKey, from.href);
const back = find(page, "#context-back", HTMLAnchorElement);
back.href = sessionStorage.getItem(backKey) ?? back.href;

showLine();
