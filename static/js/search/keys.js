// The page's shortcuts. Most are just a data-key on the control that they press.
import { find, isTyping } from "../dom.js";
import "./line-keys.js";
import { page, queryBox } from "./navigation.js";

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target === queryBox && !event.defaultPrevented) queryBox.blur();
  if (isTyping(event) || !(event.target instanceof Element) || document.querySelector("dialog:modal")) return;
  const act = actionOf(event.key, event.target);
  if (!act) return;
  event.preventDefault();
  act();
});

/**
 * @param {string} key
 * @param {Element} target
 * @returns {(() => void) | undefined}
 */
function actionOf(key, target) {
  const barStep = target.matches(".bar") && { ArrowRight: 1, ArrowLeft: -1 }[key];
  if (barStep || key === "h") return () => focusBar(target, barStep || 0);
  if (key === "/") return focusQuery;
  if (key === "?") return () => find(document, "#shortcuts", HTMLElement).togglePopover();
  // A space presses the control that has the focus.
  if (key === " " && target.matches("button, summary")) return undefined;
  const control = [...page.querySelectorAll(`[data-key="${CSS.escape(key)}"]`)].find((element) => element.checkVisibility());
  if (!(control instanceof HTMLElement)) return undefined;
  return () => {
    // A menu is walked with Tab from here.
    if (control.matches("summary")) control.focus();
    control.click();
  };
}

function focusQuery() {
  queryBox.focus();
  queryBox.setSelectionRange(queryBox.value.length, queryBox.value.length);
}

/**
 * @param {Element} from
 * @param {number} step along the bars, or 0 for the last
 */
function focusBar(from, step) {
  const bars = [...page.querySelectorAll(".bar")];
  const next = step ? bars[bars.indexOf(from) + step] : bars.at(-1);
  if (next instanceof SVGElement) next.focus();
}
