// Lists a table's fields when it is opened. A click writes a name at the caret.
import { find } from "../dom.js";
import { editor, listItem, page, write } from "./editor.js";
import { fieldsOf } from "./names.js";

const most = 500;

for (const table of page.querySelectorAll("details[data-table]")) {
  table.addEventListener("toggle", async () => {
    if (!table.hasAttribute("open")) return;
    if (editor.value.trim() === "") editor.value = `SELECT *\nFROM ${table.getAttribute("data-spelling")}\nORDER BY timestamp DESC\nLIMIT 100`;
    const fields = await fieldsOf(table.getAttribute("data-table") ?? "");
    const items = fields.slice(0, most).map(({ text, label, remark }) => {
      const item = listItem(label, remark);
      item.addEventListener("click", () => write(text));
      return item;
    });
    const rest = Object.assign(document.createElement("p"), { className: "menu-label", hidden: fields.length <= most, textContent: "The editor suggests the others as you type." });
    find(table, ".sql-fields", HTMLElement).replaceChildren(...items, rest);
  });
}
