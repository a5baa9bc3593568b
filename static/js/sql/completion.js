// Shows suggestions at the caret. Tab takes the first, and Enter only one that was chosen with the arrows, so a line can still be ended.
import { find } from "../dom.js";
import { editor, form, listItem, write } from "./editor.js";
import { suggest } from "./suggestions.js";

const box = find(form, "#sql-suggestions", HTMLElement);
/** @type {Awaited<ReturnType<typeof suggest>>} */
let offer = { start: 0, names: [] };
let chosen = 0;
let moved = false;
// Counts the changes, so that a slow answer to an earlier one is dropped.
let turn = 0;

function close() {
  turn++;
  box.hidden = true;
  editor.removeAttribute("aria-activedescendant");
}

/** @param {boolean} insist */
async function update(insist) {
  const asked = ++turn;
  const found = await suggest(editor.value, editor.selectionStart, insist);
  if (asked !== turn) return;
  const typed = editor.value.slice(found.start, editor.selectionStart);
  if (found.names.every(({ text }) => text === typed)) return close();
  [offer, moved] = [found, false];
  box.replaceChildren(...found.names.map(({ label, remark }, i) => {
    const item = Object.assign(listItem(label, remark), { id: `sql-suggestion-${i}`, role: "option", tabIndex: -1 });
    item.addEventListener("click", () => accept(i));
    return item;
  }));
  box.hidden = false;
  place(found.start);
  choose(0);
}

/** @param {number} offset */
function place(offset) {
  const style = getComputedStyle(editor);
  const lines = editor.value.slice(0, offset).split("\n");
  const ruler = new OffscreenCanvas(1, 1).getContext("2d");
  if (ruler) ruler.font = `${style.fontSize} ${style.fontFamily}`;
  const left = (ruler?.measureText(lines.at(-1) ?? "").width ?? 0) - editor.scrollLeft;
  box.style.left = `${Math.max(0, Math.min(left, editor.offsetWidth - box.offsetWidth))}px`;
  box.style.top = `${parseFloat(style.paddingTop) + lines.length * parseFloat(style.lineHeight) - editor.scrollTop + 2}px`;
}

/** @param {number} number */
function choose(number) {
  chosen = (number + offer.names.length) % offer.names.length;
  [...box.children].forEach((item, i) => (item.ariaSelected = String(i === chosen)));
  box.children[chosen]?.scrollIntoView({ block: "nearest" });
  editor.setAttribute("aria-activedescendant", `sql-suggestion-${chosen}`);
}

/** @param {number} number */
function accept(number) {
  const text = offer.names[number]?.text ?? "";
  const closesQuote = editor.value[offer.start - 1] === "'" && editor.value[editor.selectionStart] !== "'";
  write(closesQuote ? `${text}'` : text, offer.start, editor.selectionStart);
  if (!closesQuote && text.endsWith("()")) editor.selectionEnd = --editor.selectionStart;
  close();
}

editor.setAttribute("aria-autocomplete", "list");
editor.setAttribute("aria-controls", box.id);
editor.addEventListener("input", (event) => (event instanceof InputEvent && (event.data?.length ?? 1) === 1 && event.inputType !== "insertLineBreak" ? update(false) : close()));
editor.addEventListener("keydown", (event) => {
  const plain = !box.hidden && !event.ctrlKey && !event.metaKey && !event.shiftKey && !event.isComposing;
  if (event.key === " " && event.ctrlKey) update(true);
  else if (plain && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
    choose(chosen + (event.key === "ArrowDown" ? 1 : -1));
    moved = true;
  } else if (plain && (event.key === "Tab" || (event.key === "Enter" && moved))) accept(chosen);
  else if (plain && event.key === "Escape") close();
  else return /^(Arrow|Home|End|Page)/.test(event.key) ? close() : undefined;
  event.preventDefault();
});
for (const type of ["blur", "pointerdown"]) editor.addEventListener(type, close);
form.addEventListener("submit", close);
box.addEventListener("mousedown", (event) => event.preventDefault()); // the editor keeps the focus
