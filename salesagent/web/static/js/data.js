// The data page: tables, definitions, and what is sent to a model.

import { importPanel } from "./import-summary.js";
import { call, currentSource } from "./api.js";
import {
  button,
  capitalized,
  countOf,
  emptyState,
  facts,
  fill,
  h,
  message,
  notice,
  plainTable,
  spoken,
} from "./dom.js";
import { icon } from "./icons.js";
import { address, go, load, setTitle } from "./navigation.js";
import { sqlEditor } from "./sql.js";

// An upload is a copy, which a semantic file made in a terminal does not reach.
const HOW_TO_CHANGE_AN_UPLOAD =
  "These definitions were inferred. To change one, run `salesagent init --db FILE` on your own file, edit what that " +
  "writes, and start `salesagent serve --db FILE --semantic semantic.yaml`.";

const runSql = (sql) => go(address("/"), { sql });

export function dataPage(signal) {
  setTitle("Data");
  const page = h("div.page");
  load(page, "Reading the tables", async () => {
    const data = await call("data", { signal });
    const panels = {
      Tables: tables,
      Definitions: definitions,
      "Sent to a model": sentToModel,
      ...(data.import_summary && { Import: importPanel }),
    };
    return [
      h("header", h("h1", "Data"), h("p", `Source: ${data.source}. It can be read, and never changed.`)),
      tabs(panels, data),
    ];
  });
  return page;
}

function tabs(panels, data) {
  const names = Object.keys(panels);
  const anchors = names.map((name) => `#${name.toLowerCase().replaceAll(" ", "-")}`);
  const panel = h("div.panel", { role: "tabpanel" });
  const buttons = names.map((name, n) =>
    h("button", { type: "button", role: "tab", onclick: () => select(n), onkeydown: ({ key }) => move(n, key) }, name),
  );
  function select(chosen) {
    buttons.forEach((tab, n) => Object.assign(tab, { ariaSelected: n === chosen, tabIndex: n === chosen ? 0 : -1 }));
    fill(panel, panels[names[chosen]](data)).ariaLabel = names[chosen];
    if (chosen || location.hash) history.replaceState(null, "", anchors[chosen]);
  }
  function move(from, key) {
    const step = { ArrowLeft: names.length - 1, ArrowRight: 1 }[key];
    if (!step) return;
    select((from + step) % names.length);
    buttons[(from + step) % names.length].focus();
  }
  select(Math.max(0, anchors.indexOf(location.hash)));
  return [h("div.tabs", { role: "tablist" }, buttons), panel];
}

const section = (title, ...body) => h("section", h("h2.section-title", title), body);
const card = (...body) => h("div.card", body);

function tables({ tables }) {
  if (!tables.length)
    return emptyState("data", "There are no tables", h("p", "Drop a CSV or Excel file on this page to import it."));
  const list = card();
  const show = (typed) => {
    const found = tables.filter((table) =>
      [table, ...table.columns].some(({ name }) => name.toLowerCase().includes(typed.toLowerCase())),
    );
    fill(
      list,
      found.length
        ? found.map((table) => tableEntry(table, found.length === 1))
        : h("p.menu-note", "No table or column has that name."),
    );
  };
  show("");
  const search = h("input", {
    type: "search",
    "aria-label": "Find a table or a column",
    placeholder: "Find a table or a column",
    oninput: () => show(search.value.trim()),
  });
  return [
    h("div.stack", search, list),
    section("Run your own SQL", sqlEditor(`SELECT * FROM ${tables[0].sql} LIMIT 100`, runSql)),
  ];
}

function tableEntry({ name, sql, kind, comment, rows, rows_estimated: isEstimate, columns }, open) {
  const size = [
    kind !== "table" && kind,
    rows !== null && `${isEstimate ? "about " : ""}${countOf(rows, "row")}`,
    countOf(columns.length, "column"),
  ];
  const sample = ({ values, first, last, example }) =>
    values ? values.slice(0, 8).join(", ") + (values.length > 8 ? ", …" : "") : first ? `${first} to ${last}` : example;
  const line = (column) => [
    column.name,
    column.type.toLowerCase(),
    [column.comment && h("p", column.comment), h("p.hint", sample(column))],
  ];
  return h(
    "details.table-entry",
    { open },
    h("summary", icon("right"), h("strong.grow", name), h("span.hint", size.filter(Boolean).join(" · "))),
    plainTable(["Column", "Type", "Holds"], columns.map(line)),
    h(
      "div.row",
      h("span.hint.grow", comment),
      button("Show the first rows", () => runSql(`SELECT * FROM ${sql} LIMIT 100`)),
    ),
  );
}

function definitions({ metrics, dimensions, filters, glossary, verified, how_to_change: howToChange }) {
  const named = (name) => h("strong", capitalized(spoken(name)));
  const listed = (title, heads, rows) => rows.length > 0 && section(title, card(plainTable(heads, rows)));
  return [
    notice("info", "", message(currentSource() === "main" ? howToChange : HOW_TO_CHANGE_AN_UPLOAD)),
    listed(
      "Metrics",
      ["Name", "Means"],
      metrics.map((m) => [
        named(m.name),
        [m.description && h("p", capitalized(m.description)), h("code.hint", m.definition)],
      ]),
    ),
    listed(
      "Always left out",
      ["Rule", "Rows where"],
      filters.map((rule) => [capitalized(rule.description), h("code", rule.exclude)]),
    ),
    listed(
      "Dimensions",
      ["Name", "Comes from"],
      dimensions.map((part) => [named(part.name), h("code", part.definition)]),
    ),
    listed(
      "Glossary",
      ["Term", "Means"],
      Object.entries(glossary).map(([term, text]) => [named(term), text]),
    ),
    listed(
      "Verified questions",
      ["Question"],
      verified.map((question) => [question]),
    ),
  ];
}

function sentToModel({ model: { name, rows, characters, schema } }) {
  const state = name
    ? notice("info", `The model is ${name}`, h("p", "Questions go to it, with the following."))
    : notice(
        "good",
        "Nothing is sent anywhere",
        h(
          "p",
          "No model is named, so every answer is worked out on this machine. With one, it would get the following.",
        ),
      );
  const sent = facts([
    ["Everyday questions", "The question, what was measured, its totals, and the first rows."],
    [
      "Other questions",
      `The conversation, the description below, and up to ${countOf(rows, "row")} or ${countOf(characters, "character")} of each result.`,
    ],
    ["Reports", "The report's findings, for the model to word."],
    [
      "Never as samples",
      "E-mail addresses, phone numbers, street addresses, birth dates and people's names. They are sent if a query returns them.",
    ],
  ]);
  const hint = h(
    "p.hint",
    "In a large database, the tables are chosen to suit each question, and the model can ask about others.",
  );
  return [state, sent, section("How the data is described", h("div.stack", h("pre", schema), hint))];
}
