// The summary of an import: what was read, how, and what was left out.

import { call, currentSource, forget } from "./api.js";
import { formDialog, toast } from "./dialogs.js";
import { button, countOf, folded, h, notice, plainTable } from "./dom.js";
import { go } from "./navigation.js";

export const importSummaryView = ({ tables, warnings }) => [warningsView(warnings), tables.map(tableSummaryView)];

export const warningsView = (lines, title) =>
  lines.length > 0 &&
  notice(
    "warning",
    title,
    lines.map((line) => h("p", line.replace("give --encoding", "save it as UTF-8 and import it again"))),
  );

function tableSummaryView({ name, rows, columns, notes, warnings, rows_left_out: leftOutCount, left_out: leftOut }) {
  const line = ({ name, type, empty, total, first, last }) => [
    name,
    total ?? (first && [h("time", first), " to ", h("time", last)]),
    type,
    empty > 0 && empty.toLocaleString("en"),
  ];
  // Totals come first, to be held against the file's own.
  const telling = columns.toSorted((a, b) => !a.total - !b.total || !a.first - !b.first);
  const leftOutRows = leftOut.map(({ row, reason, text }) => [String(row), reason, h("code", text)]);
  return h(
    "section.stack",
    h(
      "p",
      h("strong", `${countOf(rows, "row")} and ${countOf(columns.length, "column")}`),
      ` were read into the table ${name}.`,
    ),
    warningsView(warnings),
    h("div.card", plainTable(["Column", "Total or dates", "Read as", "Empty"], telling.map(line), [3])),
    notes.length > 0 &&
      h(
        "ul.bullets.hint",
        notes.map((note) => h("li", note)),
      ),
    leftOutCount > 0 &&
      Object.assign(
        folded(
          `${countOf(leftOutCount, "row")} left out`,
          h("div.card", plainTable(["Row", "Why", "Text"], leftOutRows)),
        ),
        { open: true },
      ),
  );
}

export function importPanel({ import_summary: summary, source }) {
  async function submit() {
    await call(`sources/${currentSource()}`, { method: "DELETE" });
    forget();
    go("/");
    toast(`${source} was deleted.`);
  }
  const fields = h(
    "p",
    `This deletes the imported copy of ${source}, with its conversations and reports. Your own file stays as it is.`,
  );
  const remove = () => formDialog({ title: "Delete this data?", fields, action: "Delete", danger: true, submit });
  return [
    importSummaryView(summary),
    currentSource() !== "main" && h("div.row", button("Delete this data", remove, { symbol: "trash" })),
  ];
}
