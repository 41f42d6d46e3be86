// The panel that says where a figure came from: the derivation, the cells and the SQL.

import { copy } from "./dialogs.js";
import { button, capitalized, countOf, facts, fill, folded, h, iconButton, plainTable } from "./dom.js";
import { queriesOf, workedOutFrom } from "./sql.js";

const MOST_ROWS = 100;
const panel = document.getElementById("trace");
let undo;

export function closeTrace() {
  undo?.();
  undo = null;
  panel.hidden = true;
}

const placeOf = ({ source, page }) => (page ? `${source}, page ${page}` : source);

export const quotation = (passage) => h("blockquote", h("p", passage.text), h("cite", placeOf(passage)));

/** A figure from the question, a document or an earlier answer has no `result` and no `card`. */
export function openTrace({ text, derivation, cells, citations = [] }, result, card, opener) {
  const before = opener?.getBoundingClientRect?.().top;
  closeTrace();
  const close = () => {
    closeTrace();
    opener?.focus();
  };
  const section = (title, ...body) => h("section", h("h3.eyebrow", title), body);
  const passages = result ? [] : citations.filter((passage) => placeOf(passage) === derivation);
  const how = passages.length ? `quoted from ${derivation}` : derivation;
  const reading = result?.reading;
  const queries = result ? queriesOf(result) : [];
  const edit = (n) => {
    closeTrace();
    card.element.closest("details")?.setAttribute("open", "");
    card.editSql(n);
  };
  function query(sql, n) {
    const buttons = [
      button("Edit and run", () => edit(n), { symbol: "edit" }),
      button("Copy", () => copy(sql), { symbol: "copy" }),
    ];
    const shown = h("div", h("pre", { tabindex: 0 }, sql), h("div.row", buttons));
    return queries.length > 1 ? Object.assign(folded(`Query ${n + 1}`, shown), { open: n === 0 }) : shown;
  }
  fill(
    panel,
    h("header", h("h2.grow", "Where this came from"), iconButton("close", "Close", close)),
    h(
      "div",
      h("p.value", text),
      h("p.derivation", derivation === "cell" ? cellDerivation(result, cells) : `${capitalized(how)}.`),
    ),
    passages.map(quotation),
    result &&
      cells.length > 0 &&
      section(`${countOf(cells.length, "cell")} of “${card.title}”`, cellTable(cells, result.display)),
    reading &&
      section(
        "What was measured",
        facts([
          ["Period", capitalized(reading.period)],
          ["Filters", lines(reading.filters)],
          ["Defined", lines(reading.definitions)],
          ["Notes", lines(reading.notes)],
        ]),
      ),
    queries.length > 0 &&
      section(
        "SQL",
        workedOutFrom(result) && h("p.hint.before", workedOutFrom(result)),
        h("div.stack", queries.map(query)),
      ),
    result && h("p.hint", `Source: ${result.source}`),
  );
  panel.onkeydown = (event) => event.key === "Escape" && close();
  panel.hidden = false;
  panel.scrollTop = 0;
  // The page has just become narrower, and the figure must stay under the pointer.
  if (before) scrollBy(0, opener.getBoundingClientRect().top - before);
  panel.focus({ preventScroll: true });
  card?.highlight(cells);
  opener?.classList?.add("open");
  undo = () => {
    card?.highlight([]);
    opener?.classList?.remove("open");
  };
}

function cellDerivation(result, [[row, column] = []]) {
  const value = result?.rows[row]?.[column];
  // Past these digits, a sum of doubles holds only noise.
  const inFull =
    typeof value === "number" && Math.abs(value) < 1e9 && value.toLocaleString("en", { maximumSignificantDigits: 12 });
  const isRounded =
    inFull &&
    result.units[result.columns[column]] !== "percent" &&
    !result.display.cells[row][column].includes(inFull.replace("-", ""));
  return `Read from one cell of the result${isRounded && !Number.isInteger(value) ? `, and rounded from ${inFull}` : ""}.`;
}

const lines = (texts) => texts.map((text) => h("p", capitalized(text)));

/** The rows that hold the cells, with their labels. */
function cellTable(cells, { heads, numeric, cells: texts }) {
  const byRow = Map.groupBy(cells, ([row]) => row);
  const used = new Set(cells.map(([, column]) => column));
  const labels = heads
    .map((_, column) => column)
    .filter((column) => !numeric[column])
    .slice(0, 2);
  const columns = [...new Set([...labels, ...used])].sort((a, b) => a - b);
  const line = ([row, own]) =>
    columns.map((column) =>
      own.some(([, other]) => other === column) ? h("mark", texts[row][column]) : texts[row][column],
    );
  return [
    plainTable(
      columns.map((column) => heads[column]),
      [...byRow].slice(0, MOST_ROWS).map(line),
      columns.flatMap((column, n) => (numeric[column] ? [n] : [])),
    ),
    byRow.size > MOST_ROWS && h("p.hint", `And ${countOf(byRow.size - MOST_ROWS, "more row")}, marked in the table.`),
  ];
}
