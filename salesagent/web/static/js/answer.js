// One answer: its words with their figures, its tables, and what it rests on.

import { actionBar } from "./actions.js";
import { readingChips } from "./chips.js";
import { countOf, folded, h, notice, questionList } from "./dom.js";
import { icon } from "./icons.js";
import { resultCard } from "./result.js";
import { openTrace } from "./trace.js";

export function answerView(answer, session, steps = []) {
  const notices = answer.notices.map((text) => notice("info", "", h("p", text)));
  if (answer.status !== "answered") return h("div.answer", unanswered(answer, session), notices);

  const cards = answer.results.map((_, index) => resultCard(answer, index, session));
  const trace = (figure, opener) => openTrace(figure, answer.results[figure.result], cards[figure.result], opener);
  const paragraphs = prose(answer, trace);
  // Code puts its definitions after a blank line. A model's paragraphs are all its answer.
  const basis = answer.usage.requests ? [] : paragraphs.splice(1);
  const last = answer.results.at(-1);
  // An analysis's tables all belong to its answer. Untitled ones before the last were steps on the way.
  const isShown = (index) => answer.results[index].title || index === cards.length - 1;
  const shown = cards.filter((_, index) => isShown(index)).reverse();
  const earlier = cards.filter((_, index) => !isShown(index));
  return h(
    "div.answer",
    h("div.summary", paragraphs),
    answer.figures.length > 0 && h("p.checked", icon("verified"), `${countOf(answer.figures.length, "figure")} traced to the data. Click one to see how.`),
    notices,
    last?.query && readingChips(last, session),
    shown.map((card) => card.element),
    basis.length > 0 && h("div.basis", basis),
    earlier.length > 0 && folded(`${countOf(earlier.length, "earlier result")} that led to this`, earlier.map((card) => card.element)),
    answer.citations.length > 0 && folded(countOf(answer.citations.length, "passage") + " cited", answer.citations.map(citation)),
    answer.usage.requests > 0 && steps.length > 0 && folded(countOf(steps.length, "step"), h("ol.steps", steps.map((text) => h("li", icon("check"), text)))),
    actionBar(answer, session),
  );
}

const citation = ({ source, page, text }) => h("blockquote", h("p", text), h("cite", source, page && `, page ${page}`));

/** Paragraphs in which each figure is a button. */
function prose({ text, figures }, trace) {
  const letters = [...text]; // the server counts code points
  const paragraphs = [h("p", { dir: "auto" })];
  let done = 0;
  function write(end) {
    const [first, ...others] = letters.slice(done, end).join("").split("\n\n");
    paragraphs.at(-1).append(first);
    paragraphs.push(...others.map((part) => h("p", { dir: "auto" }, part)));
  }
  for (const figure of figures.toSorted((a, b) => a.start - b.start)) {
    if (figure.start < done) continue;
    write(figure.start);
    done = figure.start + [...figure.text].length;
    const onclick = (event) => trace(figure, event.currentTarget);
    paragraphs.at(-1).append(h("button.figure", { type: "button", title: "See where this came from", onclick }, letters.slice(figure.start, done).join("")));
  }
  write();
  return paragraphs;
}

function unanswered({ status, text, options, usage }, session) {
  if (status === "clarify") {
    const reply = options.length ? questionList(options, session.ask) : h("p.hint", "Type your reply below.");
    return notice("question", "One question first", h("p", text), reply);
  }
  const [reason, ...rest] = text.split("\n\n");
  const { examples, model } = session.overview;
  if (usage.requests || model || !rest.length) return notice("info", "No answer to this one", h("p", text));
  // The rest lists examples, and how to name a model, for a terminal.
  return [
    notice("info", "No answer to this one", h("p", reason)),
    examples.length > 0 && h("section", h("h3.eyebrow", "These can be answered"), questionList(examples.slice(0, 4), session.ask)),
    folded("Answer other questions with a model", h("p.hint", rest.at(-1))),
  ];
}
