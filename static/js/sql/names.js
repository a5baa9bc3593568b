// What can be named in a statement. Each list is asked for once.
import { form, page } from "./editor.js";

/** @typedef {{text: string, label: string, remark: string}} Name text is how it is written in SQL */

/** @type {Map<string, Promise<any>>} */
const asked = new Map();

/**
 * @param {string} path
 * @param {Record<string, string>} [parameters]
 */
function ask(path, parameters = {}) {
  const address = `/api/v1${path}?${new URLSearchParams({ ...parameters, view_as: chosen("view_as") })}`;
  const failed = () => (asked.delete(address), {});
  if (!asked.has(address)) asked.set(address, fetch(address).then((response) => (response.ok ? response.json() : failed()), failed));
  return asked.get(address);
}

/** @param {string} name */
const chosen = (name) => String(new FormData(form).get(name) ?? "");

export const keywords = [
  "SELECT", "DISTINCT", "FROM", "WHERE", "GROUP BY", "HAVING", "ORDER BY", "DESC", "LIMIT", "OFFSET", "WITH", "AS", "AND", "OR", "NOT", "IN", "LIKE", "ILIKE",
  "BETWEEN", "IS NULL", "IS NOT NULL", "NULL", "CASE", "WHEN", "THEN", "ELSE", "END", "JOIN", "LEFT JOIN", "ARRAY JOIN", "ON", "USING", "UNION ALL", "EXCEPT",
  "INTERSECT", "OVER", "PARTITION BY", "INTERVAL", "WITH FILL", "WITH ROLLUP",
].map((text) => ({ text, label: text, remark: "" }));

/** @param {string} name */
function spell(name) {
  const plain = /^[a-z_]\w*(\.[a-z_]\w*)*$/i.test(name) && !page.dataset.reserved?.includes(` ${name.toUpperCase()} `);
  return plain ? name : `\`${name.replaceAll("\\", "\\\\").replaceAll("`", "``")}\``;
}

/** @type {Name[]} */
export const tables = [...page.querySelectorAll("details[data-table]")].map((table) => ({
  text: table.getAttribute("data-spelling") ?? "",
  label: table.getAttribute("data-table") ?? "",
  remark: "table",
}));

/**
 * @param {string} table
 * @returns {Promise<Name[]>}
 */
export async function fieldsOf(table) {
  const { fields = [] } = await ask(`/tables/${encodeURIComponent(table)}/fields`);
  return fields.map((/** @type {{name: string, types: string[]}} */ { name, types }) => ({ text: spell(name), label: name, remark: types.join(", ") }));
}

/**
 * The commonest values of a field in the range, without their quotes.
 * @param {string} table
 * @param {string} field
 * @returns {Promise<Name[]>}
 */
export async function valuesOf(table, field) {
  const { values = [] } = await ask(`/tables/${encodeURIComponent(table)}/values`, { field, limit: "200", from: chosen("from"), to: chosen("to"), tz: chosen("tz") });
  return values.map((/** @type {{value: unknown, count: number}} */ { value, count }) => ({
    text: String(value).replace(/['\\]/g, "\\$&"),
    label: String(value),
    remark: count.toLocaleString("en"),
  }));
}

/** @returns {Promise<Name[]>} */
export async function functions() {
  const { functions = [] } = await ask("/sql/functions");
  return functions.map((/** @type {{name: string, aggregate?: boolean}} */ { name, aggregate }) => ({ text: `${name}()`, label: name, remark: aggregate ? "aggregate" : "function" }));
}
