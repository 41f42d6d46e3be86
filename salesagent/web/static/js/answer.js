// One answer: its words with their figures, its tables, and what it rests on.

import { actionBar } from "./actions.js";
import { readingChips } from "./chips.js";
import { capitalized, countOf, folded, h, message, notice, questionList } from "./dom.js";
import { icon } from "./icons.js";
import { link } from "./navigation.js";
import { resultCard } from "./result.js";
import { openTrace, quotation } from "./trace.js";

export function answerView(answer, session, steps = []) {
  const notices = answer.notices.map((text) => notice("info", "", message(text)));
  if (answer.status !== "answered") return h("div.answer", unanswered(answer, session), notices);

  const cards = answer.results.map((_, index) => resultCard(answer, index, session));
  const trace = (figure, opener) =>
    openTrace({ ...figure, citations: answer.citations }, answer.results[figure.result], cards[figure.result], opener);
  const origin = answer.figures.every(({ result }) => result !== null) ? "the data" : "a source";
  const paragraphs = prose(answer, trace);
  // Code puts its definitions after a blank line. A model's paragraphs are all its answer.
  const last = answer.results.at(-1);
  const basis = answer.usage.requests ? [h("p", basisOf(answer, last?.reading ?? {}))] : paragraphs.splice(1);
  // The last table answers. An analysis may have its chart in another.
  const charted = answer.results.findLastIndex(({ title, chart }) => title && chart);
  const shown = [...new Set([cards[charted], cards.at(-1)])].filter(Boolean);
  const others = cards.filter((card) => !shown.includes(card));
  return h(
    "div.answer",
    h("div.summary.prose", paragraphs),
    answer.figures.length > 0 &&
      h(
        "p.checked",
        icon("verified"),
        `${countOf(answer.figures.length, "figure")} traced to ${origin}. Click one to see how.`,
      ),
    notices,
    last?.query && readingChips(last, session),
    shown.map((card) => card.element),
    basis.length > 0 &&
      h(
        "div.basis",
        basis.map((line) => (line.children.length ? line : message(line.textContent))),
        (last?.reading || last?.title) && h("p", link("/data#definitions", {}, "See all definitions")),
      ),
    others.length > 0 &&
      folded(
        `${countOf(others.length, "more table")} behind this answer`,
        others.map((card) => card.element),
      ),
    answer.citations.length > 0 &&
      folded(countOf(answer.citations.length, "passage") + " cited", answer.citations.map(quotation)),
    answer.usage.requests > 0 &&
      steps.length > 0 &&
      folded(
        countOf(steps.length, "step"),
        h(
          "ol.steps",
          steps.map((text) => h("li", icon("check"), text)),
        ),
      ),
    actionBar(answer, session),
  );
}

/** What a model's words may leave out. */
function basisOf({ text, source, results, citations }, { notes = [], definitions = [], filters = [] }) {
  const sources = new Set([...(results.length ? [source] : []), ...citations.map((passage) => passage.source)]);
  const origin = sources.size ? [`source: ${[...sources].join("; ")}`] : [];
  const lines = [...notes, ...[...definitions, ...filters, ...origin].map((line) => `${capitalized(line)}.`)];
  return lines.filter((line) => !text.includes(line)).join(" ");
}

/** Paragraphs, lists and tables in which each figure is a button. The tags are the server's, never the text's. */
function prose(answer, trace) {
  const open = [h("div")];
  for (const piece of answer.prose) {
    if (piece === null) open.pop();
    else if (typeof piece === "string") open.at(-1).append(piece);
    else if (!piece.open) open.at(-1).append(figureButton(answer.figures[piece.figure], trace));
    else open.push(open.at(-1).appendChild(h(piece.open, { dir: open.length === 1 && "auto", start: piece.start })));
  }
  return [...open[0].children];
}

function figureButton(figure, trace) {
  const onclick = (event) => trace(figure, event.currentTarget);
  const onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), onclick(event));
  // A real button is a box, which a line would part from the bracket before it.
  const attributes = { role: "button", tabindex: 0, title: "See where this came from", onclick, onkeydown };
  return trace ? h("span.figure", attributes, figure.text) : figure.text;
}

function unanswered(answer, session) {
  const { status, text, options, usage, citations } = answer;
  const words = usage.requests ? h("div.prose", prose(answer)) : message(text);
  if (status === "clarify") {
    const replies = options.length
      ? h("fieldset.replies", { "aria-label": "Replies" }, questionList(options, session.ask))
      : h("p.hint", "Type your reply below.");
    return notice("question", "One question first", words, replies);
  }
  const { examples, model } = session.overview;
  if (usage.requests || model) return notice("info", "No answer to this one", words);
  // For a terminal, the rest quotes the passages, or lists examples and says how to name a model.
  const [reason, ...rest] = text.split("\n\n");
  const refusal = notice("info", "No answer to this one", message(reason));
  if (citations.length) return [refusal, citations.map(quotation)];
  return [
    refusal,
    examples.length > 0 &&
      h("section", h("h3.eyebrow", "These can be answered"), questionList(examples.slice(0, 4), session.ask)),
    rest.length > 0 && folded("Answer other questions with a model", h("p.hint", rest.at(-1))),
  ];
}
