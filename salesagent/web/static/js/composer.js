// The question box, with its suggestions and the Stop button.

import { call } from "./api.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

const TYPING_PAUSE = 90;

export function composer({ placeholder, onask, onstop }) {
  const list = h("ul.suggestions", { id: "suggestions", role: "listbox", "aria-label": "Suggestions", hidden: true });
  const input = h("textarea", {
    rows: 1,
    placeholder,
    enterkeyhint: "send",
    "aria-label": "Your question",
    "aria-autocomplete": "list",
    "aria-controls": "suggestions",
    oninput,
    onkeydown,
    onblur: () => offer([]),
  });
  const send = h("button.button.primary.square", { "aria-label": "Ask", title: "Ask" }, icon("rising"));
  const stop = h("button.button.stop", { type: "button", hidden: true, onclick: onstop }, icon("stop"), "Stop");
  const form = h("form.composer", { onsubmit }, input, send, stop, list);
  let offered = [],
    active = -1,
    timer,
    looking;

  function onsubmit(event) {
    event.preventDefault();
    const question = input.value.trim();
    if (!question || send.hidden) return input.focus();
    write("");
    onask(question);
  }

  function write(text) {
    input.value = text;
    clearTimeout(timer);
    offer([]);
    resize();
  }

  function resize() {
    input.style.height = "";
    input.style.height = `${input.scrollHeight}px`;
  }

  function oninput() {
    resize();
    activate(-1);
    clearTimeout(timer);
    looking?.abort();
    looking = new AbortController();
    const typed = input.value;
    timer = setTimeout(async () => {
      const found = await call("suggestions", { query: { typed: typed.slice(-200) }, signal: looking.signal }).catch(
        () => [],
      );
      if (typed === input.value && document.activeElement === input) offer(found);
    }, TYPING_PAUSE);
  }

  function offer(found) {
    offered = found;
    list.hidden = !found.length;
    const option = (suggestion, n) =>
      h(
        "li",
        { id: `suggestion-${n}`, role: "option", onmousedown: (event) => accept(suggestion, event) },
        h("span.grow", suggestion.text),
        h("span.hint", suggestion.kind),
      );
    fill(list, found.map(option));
    activate(-1);
  }

  function activate(place) {
    active = place;
    [...list.children].forEach((option, n) => (option.ariaSelected = n === place));
    if (place < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", `suggestion-${place}`);
  }

  function accept({ text, replaces }, event) {
    event.preventDefault();
    // More letters may have been typed since it was offered.
    write(`${input.value.slice(0, input.value.lastIndexOf(replaces))}${text} `);
  }

  function onkeydown(event) {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && offered.length) {
      event.preventDefault();
      activate(active < 0 && step < 0 ? offered.length - 1 : (active + step + offered.length) % offered.length);
    } else if (active >= 0 && ["Enter", "Tab"].includes(event.key)) accept(offered[active], event);
    else if (event.key === "Enter" && !event.shiftKey) onsubmit(event);
    else if (event.key === "Escape" && offered.length) {
      event.stopPropagation();
      offer([]);
    }
  }

  function setBusy(isBusy) {
    const hadFocus = [send, stop].includes(document.activeElement);
    [send.hidden, stop.hidden] = [isBusy, !isBusy];
    if (hadFocus) (isBusy ? stop : send).focus();
  }

  return { form, setBusy };
}
