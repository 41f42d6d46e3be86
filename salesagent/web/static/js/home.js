// The first page: what the data is, how the business stands, and what can be asked.

import { warningsView } from "./import-summary.js";
import { once } from "./api.js";
import { composer } from "./composer.js";
import { button, h, notice, questionList } from "./dom.js";
import { icon } from "./icons.js";
import { chooseFile } from "./importing.js";
import { address, ask, go, link, load, setTitle } from "./navigation.js";
import { reviewButton } from "./reports.js";

export function homePage() {
  setTitle("New question");
  const page = h("div.page.home");
  load(page, "Opening the data", async () => {
    const overview = await once("overview");
    const [covered, figures] = [h("span"), h("section.headlines", { "aria-label": "Headline figures" })];
    const examples = questionList(overview.examples, ask);
    load(figures, "Working out the headline figures", async () => {
      const headlines = await once("headlines");
      covered.textContent = headlines.dates && `Sales from ${headlines.dates}`;
      examples.append(...questionList(headlines.questions, ask).children);
      return headlineFigures(headlines);
    });
    const { form } = composer({ placeholder: "Ask about your sales", onask: ask });
    if (matchMedia("(pointer: fine)").matches)
      requestAnimationFrame(() => document.activeElement.closest("#sidebar, dialog") || form.firstChild.focus());
    return [
      h("header.hero", h("h1", overview.name), h("p.about", overview.is_demo && h("span.badge", "Demo data"), covered)),
      form,
      warningsView(overview.caveats, "About this import"),
      figures,
      overview.examples.length ? h("section", h("h2.eyebrow", "Try asking"), examples) : noSales(),
      h("section.shortcuts", overview.examples.length > 0 && review(), ownData()),
    ];
  });
  return page;
}

function headlineFigures({ period, figures, notes }) {
  const tile = ({ label, text, change, direction, tone, against, query }) =>
    h(
      "button.tile",
      {
        type: "button",
        title: "See where this came from",
        onclick: () => go(address("/"), { query, label: `${label}, ${period}` }),
      },
      h("span.hint", label),
      h("span.value", text),
      change &&
        h(
          "span.change",
          h("span", { class: tone }, direction && icon(direction), change),
          h("span.hint", `vs ${against}`),
        ),
    );
  return (
    figures.length > 0 && [
      h("h2.eyebrow", period),
      h("div.tiles", figures.map(tile)),
      notes.map((text) => h("p.hint", text)),
    ]
  );
}

const noSales = () =>
  notice(
    "info",
    "No sales were found in this data",
    h("p", "You can still look at its tables and run SQL on ", link("/data", {}, "the data page"), "."),
  );

const shortcut = (symbol, title, text, action) =>
  h("div.shortcut", icon(symbol), h("div.grow", h("h2", title), h("p.hint", text), action));

const review = () => shortcut("report", "Sales review", "The latest period in full, ready to forward.", reviewButton());

const ownData = () =>
  shortcut(
    "upload",
    "Your own data",
    "Drop a CSV or Excel file anywhere on this page.",
    h("div.row", button("Choose a file", chooseFile)),
  );
