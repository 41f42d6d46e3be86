// Importing a file that is dropped or chosen: its progress, its questions, and its summary.

import { importSummaryView } from "./import-summary.js";
import { forget, once, stream, wasStopped } from "./api.js";
import { openDialog, toast } from "./dialogs.js";
import { button, field, fill, h, notice, working } from "./dom.js";
import { address, go } from "./navigation.js";

const KINDS = ".csv,.tsv,.tab,.txt,.psv,.xlsx,.xlsm,.xlsb,.xls,.ods,.parquet,.pq";
const OPTIONS = {
  "day-first": "Day first (31/12/2025)",
  "month-first": "Month first (12/31/2025)",
  "year-first": "Year first (25/12/31)",
  point: "A point marks decimals (1,234.50)",
  comma: "A comma marks decimals (1.234,50)",
};
// The importer's advice names the options of its command. Here each is a control.
const REMEDIES = {
  "--skip-bad-rows": { label: "Leave those rows out", choice: "skip_bad_rows" },
  "--keep-duplicates": { label: "Keep the repeated rows", choice: "keep_duplicates" },
  "--text": { label: "Keep this column as text", choice: "text_columns", isTyped: true },
  "--sheet": { label: "Read only this sheet", choice: "sheets", isTyped: true },
  "--encoding": { label: "Read it in this encoding, such as cp1252", choice: "encoding", isTyped: true },
};

export function chooseFile() {
  const input = h("input", { type: "file", accept: KINDS, onchange: () => importFile(input.files[0]) });
  input.click();
}

export function acceptDrops() {
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  const show = (isOver) => document.body.classList.toggle("dropping", isOver);
  addEventListener("dragover", (event) => carriesFiles(event) && (event.preventDefault(), show(true)));
  addEventListener("dragleave", (event) => event.relatedTarget || show(false));
  addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    show(false);
    const { files } = event.dataTransfer;
    if (files.length > 1) toast("Drop one file at a time. To join several, use salesagent import.", { isError: true });
    else importFile(files[0]);
  });
}

function importFile(file) {
  const body = h("div.stack");
  const closing = new AbortController();
  let imported;
  function onclose() {
    closing.abort();
    if (imported) go(address("/", imported.id));
  }
  const dialog = openDialog(`Import ${file.name}`, body, { kind: "wide", onclose });
  const close = () => dialog.close();

  async function attempt(choices) {
    const [doing, bar] = [h("span", "Uploading"), h("progress", { "aria-label": "Progress" })];
    fill(body, working(doing), bar, h("footer", button("Cancel", close)));
    function step({ text, done }) {
      fill(doing, text);
      if (done === null) bar.removeAttribute("value");
      else bar.value = done;
    }
    try {
      // The server's refusal would cut the upload short, which a browser reports as no more than a lost connection.
      const { upload_bytes: most } = await once("sources");
      if (file.size > most) throw new Error(`The file is larger than ${most / 1e6} MB. Use salesagent import for it.`);
      const query = { source: null, name: file.name, ...choices };
      imported = await stream("sources", { body: file, query, on: { step }, signal: closing.signal });
      forget();
      const next = button("Ask about this data", close, { kind: "primary" });
      fill(body, importSummaryView(imported.import_summary), h("footer", next));
      next.focus({ preventScroll: true });
    } catch (error) {
      if (!wasStopped(error))
        fill(body, problem(error, choices, attempt, close))
          .querySelector("button")
          .focus();
    }
  }
  attempt({});
}

function problem({ message, details }, choices, attempt, close) {
  const retry = (choice, value) => attempt({ ...choices, [choice]: value });
  if (details?.choice) {
    const options = details.options.map((option) => button(OPTIONS[option], () => retry(details.choice, option)));
    return notice("question", "Which way should this be read?", h("p", message), h("div.row", options));
  }
  const remedies = Object.keys(REMEDIES)
    .filter((option) => message.includes(option))
    .map((option) => REMEDIES[option]);
  const said = remedies.length
    ? message
        .split(/(?<=\.\s)/)
        .filter((sentence) => !/ --[a-z]/.test(sentence))
        .join("")
    : message;
  function typed({ label, choice }) {
    const input = h("input", { required: true });
    const onsubmit = (event) => {
      event.preventDefault();
      retry(choice, choice === "text_columns" ? [...(choices[choice] ?? []), input.value] : input.value);
    };
    return h("form.remedy", { onsubmit }, field(label, input), button("Try again", null, { type: "submit" }));
  }
  return [
    notice("error", "The file was not imported", h("p", said)),
    remedies.filter(({ isTyped }) => isTyped).map(typed),
    h(
      "footer",
      button("Close", close),
      remedies
        .filter(({ isTyped }) => !isTyped)
        .map(({ label, choice }) => button(label, () => retry(choice, true), { kind: "primary" })),
    ),
  ];
}
