// An item of a field is text or rows of cells. Only what can be read in one way goes from one to the other.

const MOST_CELLS = 400;
const NO_PLAIN_ENTRY = /[\s,;，；、[\]&|=<>$'"%]|^[({].*[)}]$|^[*/^]|[-+*/^]$|\\begin|\\\\|\.\.\.|[…⋯⋮⋱]/;
const WORD = /\p{Script=Han}|(?<![\\A-Za-z])[A-Za-z]{3,}(?![A-Za-z(])/u;
const THOUSANDS = /^\(?[-$¥€£]?\d{1,3}(,\d{3})+(\.\d+)?\)?$/;

export const isCells = Array.isArray;
export const isBlank = (item) => !(isCells(item) ? item.flat().join("") : (item ?? "")).trim();
export const blank = (height, width) => Array.from({ length: height }, () => Array(width).fill(""));

const compact = (entry) => entry.trim().replace(/\s*([-+*/^])\s*/g, "$1");
const isBalanced = (entry) => entry.split(/[({]/).length === entry.split(/[)}]/).length;
const isPlain = (entry) => entry !== "" && !NO_PLAIN_ENTRY.test(entry) && isBalanced(entry);
const isRectangle = (rows) => rows.every((row) => isCells(row) && row.length && row.length === rows[0].length);
const linesOf = (text) => text.replace(/^\s*\n|[\r\n]+$/g, "").split(/\r?\n/);

/** "1 2; 3 4", or null if that could be read as other cells. */
export function asTyped(cells, between = "; ") {
  const entries = cells.map((row) => row.map(compact));
  return entries.flat().every(isPlain) ? entries.map((row) => row.join(" ")).join(between) : null;
}

/** A single column ends its lines with tabs, so that no comma is taken for a separator. */
export const asTable = (cells) => cells.map((row) => row.join("\t") + (row.length === 1 ? "\t" : "")).join("\n");

export const asLinked = (item) => (isCells(item) ? (asTyped(item) ?? JSON.stringify(item)) : item);

/** Whether a grid can show these cells. A table with headings stays text, which the server reads as it does a file. */
export function fitsGrid(cells, kind) {
  const hasHeadings = cells.flat().some((cell) => (kind === "data" ? /\p{L}/u : WORD).test(cell));
  return isRectangle(cells) && cells.flat().length <= MOST_CELLS && !hasHeadings;
}

function quotedCells(text) {
  try {
    const rows = JSON.parse(text);
    return rows.length && isRectangle(rows) && rows.flat().every((cell) => typeof cell === "string") ? rows : null;
  } catch {
    return null;
  }
}

/** The cells of "1 2; 3 4" or [[1, 2], [3, 4]]. Null for what only the server can read. */
export function typedCells(text) {
  const nested = /^\[\s*\[(.*)\]\s*\]$/s.exec(text.trim());
  const lines = nested ? nested[1].split(/\]\s*,?\s*\[/) : text.replace(/^\s*\n|[\s;]+$/g, "").split(/\s*;\s*|\r?\n/);
  const rows = lines.map((line) => (line.includes(",") ? line.split(",") : line.trim().split(/ +/)).map((entry) => entry.trim()));
  return isRectangle(rows) && rows.flat().every(isPlain) ? rows : null;
}

/** The cells of a spreadsheet's text: divided by tabs, or one column of numbers such as 1,200. */
export function tableCells(text) {
  const rows = linesOf(text).map((line) => line.split("\t").map((cell) => cell.trim()));
  if (rows[0].length > 1 && rows.every((row) => !row.at(-1))) rows.forEach((row) => row.pop());
  const column = rows.flat();
  const isColumn = rows.length > 1 && column.some((cell) => THOUSANDS.test(cell) || /^\([\d.]+\)$/.test(cell));
  const isTable = text.includes("\t") || (isColumn && !column.some((cell) => /[\s;]/.test(cell)));
  return isTable && isRectangle(rows) ? rows : null;
}

export function fromLinked(text, kind) {
  const cells = /[,\n]/.test(text) ? null : typedCells(text);
  return quotedCells(text) ?? (cells && fitsGrid(cells, kind) ? cells : text);
}

/** The cells on the clipboard. Its HTML shows where they end, which text alone may not. */
export function copiedCells(clipboard) {
  const markup = clipboard.getData("text/html").replace(/<style[^]*?<\/style>|\sstyle=("[^"]*"|'[^']*')/gi, "");
  const table = markup.includes("<t") ? new DOMParser().parseFromString(markup, "text/html").querySelector("table") : null;
  const rows = [...(table?.rows ?? [])].map((row) => [...row.cells].map((cell) => cell.textContent.replace(/\s+/g, " ").trim()));
  return rows.flat().length > 1 && isRectangle(rows) ? rows : tableCells(clipboard.getData("text/plain"));
}
