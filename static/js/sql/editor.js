// The text area, and what the other modules do to it.
import { find } from "../dom.js";

export const page = find(document, "#console", HTMLElement);
export const form = find(page, "#sql-form", HTMLFormElement);
export const editor = find(form, "#sql-text", HTMLTextAreaElement);

/**
 * Replaces some of the text, in a way that can be undone.
 * @param {string} text
 * @param {number} start
 * @param {number} end
 */
export function write(text, start = editor.selectionStart, end = editor.selectionEnd) {
  editor.focus();
  editor.setSelectionRange(start, end);
  if (!document.execCommand("insertText", false, text)) editor.setRangeText(text, start, end, "end");
}

/**
 * A button for a list, with a name and a remark.
 * @param {string} name
 * @param {string} remark
 */
export function listItem(name, remark) {
  const item = Object.assign(document.createElement("button"), { type: "button", className: "menu-item", title: name });
  item.append(
    Object.assign(document.createElement("span"), { className: "mono truncate", textContent: name }),
    Object.assign(document.createElement("span"), { className: "hint push", textContent: remark }),
  );
  return item;
}
