import { isTyping } from "../dom.js";
import { page, queryBox } from "./navigation.js";

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target === queryBox) queryBox.blur();
  if (isTyping(event)) return;
  const target = event.target instanceof Element ? event.target : document.body;
  const lineStep = { j: 1, k: -1 }[event.key] ?? (target.matches(".line a") && { ArrowDown: 1, ArrowUp: -1 }[event.key]);
  const barStep = target.matches(".bar") && { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (event.key === "/") {
    queryBox.focus();
    queryBox.setSelectionRange(queryBox.value.length, queryBox.value.length);
  } else if (lineStep) {
    const row = target.closest(".line-fields")?.previousElementSibling ?? target.closest(".line");
    moveFocus(".line .time a", row?.querySelector(".time a"), lineStep);
  } else if (barStep) {
    moveFocus(".bar", target, barStep);
  } else {
    return;
  }
  event.preventDefault();
});

/**
 * Moves along the links that match selector, or to the first one in view if the focus is on none.
 * @param {string} selector
 * @param {Element | null | undefined} from
 * @param {number} step
 */
function moveFocus(selector, from, step) {
  const links = [...page.querySelectorAll(selector)];
  const toolbarEnd = queryBox.getBoundingClientRect().bottom;
  const next = from ? links[links.indexOf(from) + step] : links.find((link) => link.getBoundingClientRect().top > toolbarEnd);
  if (next instanceof HTMLElement || next instanceof SVGElement) next.focus();
}
