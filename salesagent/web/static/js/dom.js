// Building elements. A string only ever becomes a text node, so nothing from the data or the model is markup.

import { icon } from "./icons.js";

/** h("p.note", { title: "…", onclick }, ...children). The attributes are optional, and false children are skipped. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") element.classList.add(...(value ? value.split(" ") : []));
    else if (name.startsWith("aria-") ? value != null : value != null && value !== false)
      element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const button = (label, onclick, { kind = "", symbol, ...attributes } = {}) =>
  h(
    "button.button",
    { type: "button", class: kind, onclick, ...attributes },
    symbol && icon(symbol),
    label && h("span", label),
  );

export const iconButton = (symbol, label, onclick) =>
  button("", onclick, { kind: "quiet square", symbol, "aria-label": label, title: label });

export const field = (label, control, hint) =>
  h("label.field", h("span.label", label), control, hint && h("span.hint", hint));

/** A paragraph of the server's, whose commands are set as code. */
export const message = (text) =>
  h(
    "p",
    text.split(/`(salesagent [^`]*)`/).map((part, n) => (n % 2 ? h("code", part) : part)),
  );

const SYMBOLS = { info: "info", warning: "alert", error: "alert", question: "question", good: "verified" };

export const notice = (tone, title, ...body) =>
  h(
    "div.notice",
    { class: tone, role: tone === "error" ? "alert" : null },
    icon(SYMBOLS[tone]),
    h("div", title && h("strong", title), body),
  );

export const emptyState = (symbol, title, ...body) => h("div.empty", icon(symbol), h("h2", title), body);

export const folded = (title, ...body) => h("details.folded", h("summary", icon("right"), title), h("div.stack", body));

export const questionList = (questions, choose) =>
  h(
    "div.questions",
    questions.map((text) =>
      h("button.question", { type: "button", onclick: () => choose(text) }, h("span.grow", text), icon("next")),
    ),
  );

export const working = (text) => h("p.working", { role: "status" }, h("span.spinner"), text);

export const skeleton = (label, count = 3) =>
  h(
    "div.skeleton",
    { role: "status", "aria-label": label },
    Array.from({ length: count }, () => h("div")),
  );

/** Pairs of a term and its description. Those with no description are left out. */
export const facts = (pairs) =>
  h(
    "dl.facts",
    pairs.filter(([, text]) => text?.length).map(([term, text]) => [h("dt", term), h("dd", text)]),
  );

export function plainTable(heads, rows, numeric = []) {
  const aligned = (n) => ({ class: numeric.includes(n) ? "number" : "" });
  const head = h(
    "thead",
    h(
      "tr",
      heads.map((text, n) => h("th", { scope: "col", ...aligned(n) }, text)),
    ),
  );
  const body = h(
    "tbody",
    rows.map((row) =>
      h(
        "tr",
        row.map((cell, n) => h("td", aligned(n), cell)),
      ),
    ),
  );
  return h("div.scroller", { tabindex: 0 }, h("table.plain", head, body));
}

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const spoken = (name) => name.replaceAll("_", " ");
export const countOf = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const announce = (text) => fill(document.getElementById("announcer"), text);
