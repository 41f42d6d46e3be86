// What can be done with an answer: copy, download, pin, and mark as verified.

import { call, download, forget } from "./api.js";
import { copy, formDialog, toast, toastError } from "./dialogs.js";
import { button, field, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { withMenu } from "./menu.js";

const FORMATS = { csv: "CSV", xlsx: "Excel workbook", png: "Chart as a picture", pdf: "PDF" };

export function actionBar(answer) {
  const path = `threads/${answer.thread}/turns/${answer.turn}`;
  const last = answer.results.at(-1);
  const action = (label, symbol, onclick) => button(label, onclick, { kind: "quiet", symbol });
  const verifying = action("Mark verified", "verified", () => verify(answer, path, verifying));
  const bar = h(
    "div.actions",
    action("Copy", "copy", () => copy(answer.text)),
    last && withMenu(action("Download", "download"), () => downloadMenu(path, bar.parentElement)),
    last && action("Pin to a report", "pin", () => pin(answer, path, bar.parentElement).catch(toastError)),
    last?.sql && !last.title && !last.findings.length && verifying,
  );
  return bar;
}

/** The answer's first chart, in the kind that is chosen there. */
const shownChart = (view) => view.querySelector(":scope > .result > .chart:not([hidden])")?.dataset;

function downloadMenu(path, view) {
  const chart = shownChart(view);
  async function save(format) {
    toast("Preparing the file…");
    const query = { format, ...(format === "png" && { result: chart.result, kind: chart.kind }) };
    await download(`${path}/download`, { query }).then((name) => toast(`Downloaded ${name}`), toastError);
  }
  const item = ([format, label]) =>
    (chart || format !== "png") && { label, hint: `.${format}`, choose: () => save(format) };
  return { title: "Download", items: Object.entries(FORMATS).map(item) };
}

async function pin(answer, path, view) {
  const last = answer.results.at(-1);
  const heading = !last.query && !last.title && h("input", { value: answer.question, required: true });
  const reports = await call("reports");
  const select = h(
    "select",
    { onchange: () => (naming.hidden = Boolean(select.value)) },
    reports.map(({ id, title }) => h("option", { value: id }, title)),
    h("option", { value: "" }, "A new report…"),
  );
  const title = h("input", { value: "My report", maxlength: 80, autofocus: !reports.length });
  const naming = Object.assign(field("Name of the new report", title), { hidden: reports.length > 0 });
  async function submit() {
    const where = select.value ? { report: select.value } : { new_report: title.value };
    const body = { ...where, heading: heading.value, chart: shownChart(view)?.kind };
    const report = await call(`${path}/pin`, { body });
    toast(`Pinned to “${report.title}”. Find it under Reports.`);
  }
  const hint = h("p.hint", "The report works this answer out afresh each time that it is run.");
  formDialog({
    title: "Pin to a report",
    fields: [
      reports.length > 0 && field("Report", select),
      naming,
      heading && field("Heading in the report", heading),
      hint,
    ],
    action: "Pin",
    submit,
  });
}

function verify(answer, path, opener) {
  const input = h("textarea", { rows: 2, required: true, autofocus: true }, answer.question);
  async function submit() {
    // Unchanged, the server checks that the words stand alone, as those of a follow-up do not.
    await call(`${path}/verify`, { body: { question: input.value.trim() === answer.question ? null : input.value } });
    forget();
    opener.replaceWith(fill(h("span.verified"), icon("verified"), "Verified"));
    toast("Saved. This question will be answered this way from now on.");
  }
  const hint = "Word it so that it stands alone. Whoever asks it gets this query, on the data as it is then.";
  formDialog({ title: "Mark as verified", fields: field("The question in full", input, hint), action: "Save", submit });
}
