// One result: its doubts, its chart, its rows and its SQL.

import { chartView } from "./chart.js";
import { button, capitalized, countOf, fill, h, notice } from "./dom.js";
import { queriesOf, sqlEditor, workedOutFrom } from "./sql.js";
import { tableView } from "./table.js";
import { openTrace } from "./trace.js";

export function resultCard(answer, index, session) {
  const result = answer.results[index];
  const { display, rows } = result;
  const title = result.title || (result.reading ? capitalized(result.reading.subject) : "Result");
  const labelOf = (row) => display.cells[row].filter((_, column) => !display.numeric[column]).join(", ");

  const drill = display.can_drill && ((row) => session.drill(answer.turn, index, row, labelOf(row)));
  const askModel = session.overview.model && ((row) => session.ask(`Break down "${labelOf(row)}" further`));
  const traceCell = (row, column, opener) => {
    openTrace({ text: display.cells[row][column], derivation: "cell", cells: [[row, column]] }, result, card, opener);
  };
  const traceTotal = (column, opener) => {
    const cells = rows.map((_, row) => [row, column]);
    openTrace(
      { text: display.total[column], derivation: `total of ${result.columns[column]}`, cells },
      result,
      card,
      opener,
    );
  };
  const table = tableView(result, { title, drill, traceCell, traceTotal });
  const pick = drill || askModel || ((row) => traceCell(row, display.numeric.indexOf(true)));
  const path = `threads/${answer.thread}/turns/${answer.turn}/chart`;
  const chart = display.kinds.length > 0 && chartView(path, index, display, pick, session.signal);

  const editor = h("div");
  const sqlButton = button("SQL", toggleSql, { kind: "quiet", symbol: "code", "aria-expanded": false });
  const editors = () =>
    queriesOf(result).map((sql, n, { length }) =>
      sqlEditor(sql, session.sql, length > 1 ? `Query ${n + 1} of ${length} behind this table` : workedOutFrom(result)),
    );
  function toggleSql() {
    sqlButton.ariaExpanded = !editor.firstChild;
    fill(editor, !editor.firstChild && editors());
    editor.scrollIntoView({ block: "nearest" });
  }
  function editSql(n) {
    if (!editor.firstChild) toggleSql();
    editor.querySelectorAll("textarea")[n].focus();
  }

  const size = result.truncated
    ? `The first ${countOf(rows.length, "row")}. A CSV download has them all.`
    : countOf(rows.length, "row");
  const element = h(
    "section.card.result",
    { "aria-label": title },
    h("header", h("h3.grow", title), chart && chart.kinds),
    result.findings.map(finding),
    chart && chart.element,
    rows.length ? table.element : h("p.no-rows", "No rows match. Try a longer period, or fewer filters."),
    h(
      "footer",
      h("span.hint.grow", size, drill && rows.length > 0 && ` · Click ${chart ? "a bar or " : ""}a name to drill down`),
      queriesOf(result).length > 0 && sqlButton,
    ),
    editor,
  );
  const card = { element, title, highlight: table.highlight, editSql };
  return card;
}

function finding({ message, confirmed, set_aside: reason }) {
  const title = confirmed ? "These numbers may be wrong" : "This could not be checked";
  return notice("warning", title, h("p", message), reason && h("p", `The model set this aside: ${reason}`));
}
