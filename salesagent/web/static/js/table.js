// A sortable table that holds only the rows in view. The server writes the cells, so no digit is lost to JavaScript.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

const ROW_HEIGHT = 36;
const WINDOW = 60; // rows in the page at once
const STRIDE = 20;
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

export function tableView({ rows, display }, { title, drill, traceCell, traceTotal }) {
  const { heads, cells, numeric, total } = display;
  const usable = heads.map((_, column) => column).filter((column) => numeric[column] || drill);
  let order = rows.map((_, row) => row);
  let marked = new Set();
  let first = 0;
  let cursor = { place: 0, column: usable[0] }; // the one cell that Tab stops at

  const aligned = (column) => (numeric[column] ? "number" : "");
  const headCells = heads.map((text, column) =>
    h("th", { scope: "col", class: aligned(column) }, h("button", { type: "button", title: `Sort by ${text}`, onclick: () => sort(column) }, h("span", text), icon("falling"))),
  );
  const totalCell = (text, column) =>
    h("td", { class: aligned(column) }, numeric[column] && text ? h("button", { type: "button", onclick: (event) => traceTotal(column, event.currentTarget) }, text) : text);
  const body = h("tbody", { onclick, onkeydown });
  const table = h(
    "table.rows",
    { "aria-label": title, "aria-rowcount": rows.length + 1 + (total.length > 0), class: rows.length === 1 && numeric.every(Boolean) && heads.length <= 4 ? "single" : "" },
    h("thead", h("tr", headCells)),
    body,
    total.length > 0 && h("tfoot", h("tr", total.map(totalCell))),
  );
  const element = h("div.scroller", { onscroll: () => paint(), tabindex: usable.length ? null : 0 }, table);
  // Widths come from every row, so that columns hold still while rows come and go.
  if (rows.length > WINDOW) headCells.forEach((head, column) => (head.style.minWidth = `${Math.min(44, cells.reduce((most, row) => Math.max(most, row[column].length), 0)) + 5}ch`));

  function cell(place, column) {
    const text = cells[order[place]][column];
    const isCursor = place === cursor.place && column === cursor.column;
    const inside = usable.includes(column) ? h("button", { type: "button", tabindex: isCursor ? 0 : -1, "aria-label": text ? null : "Empty" }, text) : text;
    const isMarked = marked.has(order[place] * heads.length + column);
    return h("td", { class: `${aligned(column)} ${isMarked ? "marked" : ""}`.trim(), title: text.length > 40 ? text : null }, inside);
  }

  function spacer(count) {
    const row = count > 0 && h("tr", { "aria-hidden": true });
    if (row) row.style.height = `${count * ROW_HEIGHT}px`;
    return row;
  }

  function paint(always) {
    const wanted = Math.max(0, Math.min(rows.length - WINDOW, (Math.floor(element.scrollTop / ROW_HEIGHT / STRIDE) - 1) * STRIDE));
    if (wanted === first && !always) return;
    first = wanted;
    const places = Array.from({ length: Math.min(WINDOW, rows.length) }, (_, n) => first + n);
    const hadFocus = body.contains(document.activeElement);
    if (!places.includes(cursor.place)) cursor.place = Math.min(rows.length - 1, Math.ceil(element.scrollTop / ROW_HEIGHT));
    const line = (place) => h("tr", { "aria-rowindex": place + 2 }, heads.map((_, column) => cell(place, column)));
    fill(body, spacer(first), places.map(line), spacer(rows.length - first - places.length));
    if (hadFocus) cursorButton()?.focus({ preventScroll: true });
  }

  const cursorButton = () => body.querySelector("[tabindex='0']");

  function sort(column) {
    const states = numeric[column] ? ["descending", "ascending", null] : ["ascending", "descending", null];
    const state = states[(states.indexOf(headCells[column].ariaSort) + 1) % 3];
    headCells.forEach((head, n) => (head.ariaSort = n === column ? state : null));
    order = rows.map((_, row) => row);
    if (state) order.sort((a, b) => compare(a, b, column, state === "ascending" ? 1 : -1));
    element.scrollTop = 0;
    paint(true);
  }

  /** Empty cells come last either way. The text tells apart numbers that are too long for a double. */
  function compare(a, b, column, sign) {
    const [x, y] = [rows[a][column], rows[b][column]];
    if (x === null || y === null) return (x === null) - (y === null);
    const byText = () => collator.compare(cells[a][column], cells[b][column]);
    return sign * (typeof x === "number" && typeof y === "number" ? x - y || Math.sign(x) * byText() : byText());
  }

  function onclick({ target }) {
    if (!target.matches("button")) return;
    cursor = { place: target.closest("tr").ariaRowIndex - 2, column: target.parentElement.cellIndex };
    if (numeric[cursor.column]) traceCell(order[cursor.place], cursor.column, { focus: () => cursorButton()?.focus() });
    else drill(order[cursor.place]);
  }

  function onkeydown(event) {
    if (!MOVES[event.key]) return;
    event.preventDefault();
    const [down, across] = MOVES[event.key];
    cursor = { place: Math.max(0, Math.min(rows.length - 1, cursor.place + down)), column: usable[usable.indexOf(cursor.column) + across] ?? cursor.column };
    paint(true);
    cursorButton().scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  function highlight(places) {
    marked = new Set(places.map(([row, column]) => row * heads.length + column));
    const top = places.length ? order.indexOf(places[0][0]) * ROW_HEIGHT : element.scrollTop;
    if (top < element.scrollTop || top > element.scrollTop + element.clientHeight - 2 * ROW_HEIGHT) element.scrollTop = top - 2 * ROW_HEIGHT;
    paint(true);
  }

  paint(true);
  return { element, highlight };
}
