// A sortable table that holds only the rows in view. The server writes the cells, so no digit is lost to JavaScript.

import { h } from "./dom.js";
import { icon } from "./icons.js";

const ROW_HEIGHT = 36;
const WINDOW = 40; // rows in the page at once
const STRIDE = 4;
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

export function tableView({ rows, display }, { title, drill, traceCell, traceTotal }) {
  const { heads, cells, numeric, total } = display;
  const usable = heads.map((_, column) => column).filter((column) => numeric[column] || drill);
  let order = rows.map((_, row) => row);
  let marked = new Set();
  const painted = new Map(); // by place
  let cursor = { place: 0, column: usable[0] }; // the one cell that Tab stops at

  const aligned = (column) => (numeric[column] ? "number" : "");
  const headCells = heads.map((text, column) =>
    h(
      "th",
      { scope: "col", class: aligned(column) },
      h(
        "button",
        { type: "button", title: `Sort by ${text}`, onclick: () => sort(column) },
        h("span", text),
        icon("falling"),
      ),
    ),
  );
  const totalCell = (text, column) =>
    h(
      "td",
      { class: aligned(column) },
      numeric[column] && text
        ? h("button", { type: "button", onclick: (event) => traceTotal(column, event.currentTarget) }, text)
        : text,
    );
  const [above, below] = [h("tr", { "aria-hidden": true }), h("tr", { "aria-hidden": true })];
  const body = h("tbody", { onclick, onkeydown }, above, below);
  const table = h(
    "table.rows",
    {
      "aria-label": title,
      "aria-rowcount": rows.length + 1 + (total.length > 0),
      class: rows.length === 1 && numeric.every(Boolean) && heads.length <= 4 ? "single" : "",
    },
    h("thead", h("tr", headCells)),
    body,
    total.length > 0 && h("tfoot", h("tr", total.map(totalCell))),
  );
  const element = h("div.scroller", { onscroll: () => paint(), tabindex: usable.length ? null : 0 }, table);
  // Widths come from every row, so that columns hold still while rows come and go.
  if (rows.length > WINDOW)
    headCells.forEach(
      (head, column) =>
        (head.style.minWidth = `${
          Math.min(
            44,
            cells.reduce((most, row) => Math.max(most, row[column].length), 0),
          ) + 5
        }ch`),
    );

  function cell(place, column) {
    const text = cells[order[place]][column];
    const inside = usable.includes(column)
      ? h("button", { type: "button", tabindex: -1, "aria-label": text ? null : "Empty" }, text)
      : text;
    const isMarked = marked.has(order[place] * heads.length + column);
    return h(
      "td",
      { class: `${aligned(column)} ${isMarked ? "marked" : ""}`.trim(), title: text.length > 40 ? text : null },
      inside,
    );
  }

  const line = (place) =>
    h(
      "tr",
      { "aria-rowindex": place + 2 },
      heads.map((_, column) => cell(place, column)),
    );

  /** Scrolling keeps the rows that stay in the window. */
  function paint(afresh) {
    const top = Math.floor(element.scrollTop / ROW_HEIGHT);
    const first = Math.max(0, Math.min(rows.length - WINDOW, top - (top % STRIDE) - 2 * STRIDE));
    const end = Math.min(rows.length, first + WINDOW);
    const hadFocus = body.contains(document.activeElement);
    if (cursor.place < first || cursor.place >= end) cursor.place = Math.min(end - 1, top + 1);
    for (const [place, row] of painted) {
      if (!afresh && place >= first && place < end) continue;
      row.remove();
      painted.delete(place);
    }
    for (let place = first, previous = above; place < end; previous = painted.get(place++)) {
      if (!painted.has(place)) previous.after(painted.set(place, line(place)).get(place));
    }
    above.style.height = `${first * ROW_HEIGHT}px`;
    below.style.height = `${(rows.length - end) * ROW_HEIGHT}px`;
    painted.get(cursor.place)?.cells[cursor.column]?.firstChild.setAttribute("tabindex", 0);
    if (hadFocus) cursorButton()?.focus({ preventScroll: true });
  }

  const cursorButton = () => body.querySelector("[tabindex='0']");

  function sort(column) {
    const states = numeric[column] ? ["descending", "ascending", null] : ["ascending", "descending", null];
    const state = states[(states.indexOf(headCells[column].ariaSort) + 1) % 3];
    headCells.forEach((head, n) => (head.ariaSort = n === column ? state : null));
    order = rows.map((_, row) => row);
    if (state) order.sort((a, b) => compare(a, b, column, state === "ascending" ? 1 : -1));
    element.scrollTop = cursor.place = 0;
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
    cursorButton()?.setAttribute("tabindex", -1);
    target.tabIndex = 0;
    cursor = { place: target.closest("tr").ariaRowIndex - 2, column: target.parentElement.cellIndex };
    if (numeric[cursor.column]) traceCell(order[cursor.place], cursor.column, { focus: () => cursorButton()?.focus() });
    else drill(order[cursor.place]);
  }

  function onkeydown(event) {
    if (!MOVES[event.key]) return;
    event.preventDefault();
    const [down, across] = MOVES[event.key];
    cursor = {
      place: Math.max(0, Math.min(rows.length - 1, cursor.place + down)),
      column: usable[usable.indexOf(cursor.column) + across] ?? cursor.column,
    };
    paint(true);
    cursorButton().scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  function highlight(places) {
    marked = new Set(places.map(([row, column]) => row * heads.length + column));
    const top = places.length ? order.indexOf(places[0][0]) * ROW_HEIGHT : element.scrollTop;
    if (top < element.scrollTop || top > element.scrollTop + element.clientHeight - 2 * ROW_HEIGHT)
      element.scrollTop = top - 2 * ROW_HEIGHT;
    paint(true);
  }

  paint(true);
  return { element, highlight };
}
