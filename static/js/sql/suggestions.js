// Works out what may be meant at a place in a statement.
import { fieldsOf, functions, keywords, tables, valuesOf } from "./names.js";

/** @typedef {import("./names.js").Name} Name */

const most = 30;
const quotesAndComments = /'(?:[^'\\]|\\.)*('?)|--.*|\/\*[^]*?(?:\*\/|$)/g;

/**
 * The tables that a statement reads, each with the name that qualifies its fields.
 * @param {string} sql
 */
function tablesIn(sql) {
  return [...sql.matchAll(/\b(?:from|join)\s+[`"]?([\w.-]+)[`"]?(?=\s+(?:as\s+)?(\w+)|)/gi)]
    .filter(([, name]) => tables.some(({ label }) => label === name))
    .map(([, name = "", alias]) => ({ name, alias }));
}

/**
 * Names that start with what was typed come first, the shortest before the others, and then those that have it anywhere.
 * @param {Name[][]} lists in the order of their likelihood
 * @param {string} typed
 */
function ranked(lists, typed) {
  const wanted = typed.toLowerCase();
  const starts = lists.flatMap((names) => names.filter(({ label }) => label.toLowerCase().startsWith(wanted)).sort((a, b) => (typed ? a.label.length - b.label.length : 0)));
  const inside = lists.flat().filter(({ label }) => typed.length > 2 && label.toLowerCase().includes(wanted));
  return [...new Map([...starts, ...inside].map((name) => [name.text, name])).values()].slice(0, most);
}

/**
 * @param {string} sql
 * @param {number} caret
 * @param {boolean} insist whether to suggest even before anything of a name is typed
 * @returns {Promise<{start: number, names: Name[]}>} the names would replace the text from start to the caret
 */
export async function suggest(sql, caret, insist) {
  const before = sql.slice(0, caret);
  const read = tablesIn(sql);
  const last = [...before.matchAll(quotesAndComments)].at(-1);
  if (last && last.index + last[0].length === caret) {
    const field = last[1] === "" && /([\w.]+)`?\s*(?:=|<>|!=|\bin\s*\((?:\s*'[^']*'\s*,)*)\s*$/i.exec(before.slice(-300 - last[0].length, last.index))?.[1];
    const values = field ? await Promise.all(read.map(({ name, alias }) => valuesOf(name, field.replace(`${alias}.`, "")))) : [];
    return { start: last.index + 1, names: ranked(values, last[0].slice(1)) };
  }
  const typed = /`[\w.@-]*$|[\w.]*$/.exec(before.slice(-200))?.[0] ?? "";
  const [start, word] = [caret - typed.length, typed.replace("`", "")];
  if (typed.startsWith("`") && before.split("`").length % 2 === 1) return { start, names: [] }; // that one closes a name
  const lead = /\w+\s+$/.exec(before.slice(Math.max(0, start - 40), start))?.[0] ?? "";
  if (/^(from|join)\s/i.test(lead)) return { start, names: ranked([tables], word) };
  if ((!word && !insist) || /^\d/.test(word) || /^as\s/i.test(lead)) return { start, names: [] };

  const qualified = read.find(({ name, alias }) => word.startsWith(`${alias}.`) || word.startsWith(`${name}.`));
  const prefix = qualified ? word.slice(0, word.indexOf(".") + 1) : (/^(str|num|int|bool)\./.exec(word)?.[0] ?? "");
  // Before there is a FROM, the first few tables are as good a guess as any.
  const sources = qualified ? [qualified.name] : read.length > 0 ? read.map(({ name }) => name) : tables.slice(0, 3).map(({ label }) => label);
  const fields = (await Promise.all(sources.map(fieldsOf))).flat();
  if (prefix && !fields.some(({ label }) => label.startsWith(word))) return { start: start + prefix.length, names: ranked([fields], word.slice(prefix.length)) };
  return { start, names: ranked([fields, keywords, await functions()], word) };
}
