// The built-in review, and the reports that answers were pinned to.

import { call, download, once, wasStopped } from "./api.js";
import { formDialog, toastError } from "./dialogs.js";
import { button, countOf, emptyState, field, fill, h, iconButton, message, notice, working } from "./dom.js";
import { withMenu } from "./menu.js";
import { load, setTitle } from "./navigation.js";

const FORMATS = { pdf: "PDF", xlsx: "Excel", html: "Web page", md: "Markdown" };

export function reportsPage(signal) {
  setTitle("Reports");
  const [review, saved] = [h("section"), h("div.stack")];
  load(review, "Finding the periods", async () => {
    const { periods, figures } = await once("headlines");
    if (!figures.length)
      return notice(
        "info",
        "No sales were found in this data",
        h("p", "The review needs them. Answers from SQL can still be pinned."),
      );
    const about = "Headline figures, the trend, what drove the change, and the outlook, as far as the data allows.";
    return reportCard(
      "review",
      h("div.grow", h("h2", "Sales review"), h("p.hint", about)),
      periodPicker(periods),
      signal,
    );
  });
  const refresh = () =>
    load(saved, "Listing the reports", async () => {
      const reports = await call("reports", { signal });
      const advice = h("p", "Choose “Pin to a report” under any answer. The report works it out afresh each time.");
      return reports.length
        ? reports.map((report) => savedReport(report, refresh, signal))
        : h("div.card", emptyState("pin", "Nothing is pinned yet", advice));
    });
  refresh();
  const header = h("header", h("h1", "Reports"), h("p", "Made from the data as it is now, and ready to forward."));
  return h("div.page", header, review, h("section", h("h2.section-title", "Your reports"), saved));
}

/** The review of the latest period, in one click. */
export function reviewButton() {
  const { status, run } = runner("review");
  return [
    h(
      "div.row",
      button("Download as PDF", () => run({ format: "pdf" })),
    ),
    status,
  ];
}

function periodPicker(periods) {
  const kind = (name) =>
    /^Q\d /.test(name)
      ? "Quarters"
      : /^(FY)?\d+$/.test(name)
        ? "Years"
        : /^\d/.test(name)
          ? "All of the data"
          : "Months";
  const groups = [...Map.groupBy(periods, kind)].map(([label, names]) =>
    h(
      "optgroup",
      { label },
      names.map((name) => h("option", name)),
    ),
  );
  return periods.length > 0 && h("select", groups);
}

function savedReport({ id, title, sections, problem }, refresh, signal) {
  const fields = h("p", `“${title}” will be gone for good. Your conversations stay.`);
  const submit = () => call(`reports/${id}`, { method: "DELETE" }).then(refresh);
  const items = [
    {
      label: "Download the report file",
      symbol: "download",
      hint: ".yaml",
      choose: () => download(`reports/${id}/file`).catch(toastError),
    },
    {
      label: "Delete",
      symbol: "trash",
      danger: true,
      choose: () => formDialog({ title: "Delete the report?", fields, action: "Delete", danger: true, submit }),
    },
  ];
  const heading = [
    h("div.grow", h("h3", title), h("p.hint", problem || countOf(sections, "section"))),
    withMenu(iconButton("more", `Options for ${title}`), () => ({ title: "Report", items })),
  ];
  return reportCard(id, heading, null, signal);
}

function reportCard(id, heading, periods, signal) {
  const { status, run } = runner(id, signal);
  const buttons = Object.entries(FORMATS).map(([format, label], n) =>
    button(label, () => run({ format, period: periods?.value }), {
      symbol: "download",
      kind: n || id !== "review" ? "" : "primary",
    }),
  );
  return h(
    "div.card.report",
    h("header", heading),
    h(
      "div.choices",
      periods && field("Period", periods),
      h("div.row", { role: "group", "aria-label": "Download" }, buttons),
    ),
    status,
  );
}

function runner(id, leaving) {
  const status = h("div.status");
  let running;
  leaving?.addEventListener("abort", () => running?.abort());

  async function run(query) {
    running?.abort();
    const own = (running = new AbortController());
    const [doing, remarks] = [h("span", "Starting"), []];
    fill(
      status,
      h(
        "div.row",
        h("div.grow", working(doing)),
        button("Stop", () => own.abort(), { symbol: "stop" }),
      ),
    );
    const on = { step: ({ text }) => fill(doing, text), notice: ({ text }) => remarks.push(h("p", text)) };
    try {
      const name = await download(`reports/${id}/download`, { query, on, signal: own.signal });
      fill(
        status,
        h(
          "div",
          { role: "status" },
          notice(remarks.length ? "warning" : "good", "", h("p", `Downloaded ${name}`), remarks),
        ),
      );
    } catch (error) {
      if (own === running)
        fill(status, !wasStopped(error) && notice("error", "The report was not made", message(error.message)));
    }
  }
  return { status, run };
}
