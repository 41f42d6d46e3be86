// SQL that can be edited and run again. The server's guard decides what runs.

import { copy } from "./dialogs.js";
import { button, fill, h, message, notice } from "./dom.js";

/** All the SQL behind a result. An analysis's table has several queries. */
export const queriesOf = ({ sql, queries }) => (queries?.length ? queries : [sql].filter(Boolean));

/** Why running its SQL does not give an analysis's table. */
export function workedOutFrom({ queries }) {
  if (queries?.length)
    return `Code worked this table out from ${queries.length > 1 ? `${queries.length} queries` : "this query"}.`;
}

export function sqlEditor(sql, run, hint) {
  const problem = h("div");
  const rows = Math.min(16, Math.max(3, sql.split("\n").length + 1));
  const onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit();
  const input = h(
    "textarea.code",
    { "aria-label": "SQL", rows, spellcheck: "false", autocapitalize: "off", wrap: "off", required: true, onkeydown },
    sql,
  );

  function onsubmit(event) {
    event.preventDefault();
    fill(problem);
    run(input.value, (error) => {
      fill(problem, notice("error", "This was not run", message(error.message)));
      input.focus({ preventScroll: true });
      form.scrollIntoView({ block: "center" });
    });
  }

  hint ||= "Only a SELECT runs. Nothing can change the data.";
  const buttons = [
    button("Copy", () => copy(input.value)),
    button("Run", null, { kind: "primary", type: "submit", title: "Ctrl+Enter" }),
  ];
  const form = h("form.sql.stack", { onsubmit }, input, problem, h("div.row", h("span.hint.grow", hint), buttons));
  return form;
}
