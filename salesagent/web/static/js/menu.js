// The one pop-up list behind every menu and chip.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

const GAP = 6;

/**
 * `items` is a list of { label, choose, hint, symbol, checked, danger, stays }, or a function of the typed text
 * that gives one. A function gets a search box, which `search` labels.
 */
export function openMenu(anchor, { title, items, search, footer }) {
  const list = h("div.menu-items", { role: "menu", "aria-label": title });
  const input =
    search &&
    h("input", { type: "text", "aria-label": search, placeholder: search, maxlength: 200, oninput: () => refresh() });
  const menu = h("div.menu", { popover: "auto", onkeydown, ontoggle }, h("p.menu-title", title), input, list, footer);
  const close = () => menu.hidePopover();
  let showing;

  function entry({ label, choose, hint, symbol, checked, danger, stays }) {
    const onclick = () => {
      if (stays) element.ariaChecked = element.ariaChecked !== "true";
      else close();
      choose();
    };
    const role = checked === undefined ? "menuitem" : stays ? "menuitemcheckbox" : "menuitemradio";
    const element = h(
      "button.menu-item",
      { type: "button", role, "aria-checked": checked, class: danger ? "danger" : "", onclick },
      symbol && icon(symbol),
      h("span.grow", label),
      hint && h("span.hint", hint),
      checked !== undefined && icon("check"),
    );
    return element;
  }

  function refresh() {
    const typed = input?.value;
    showing = Promise.resolve(search ? items(typed.trim()) : items)
      .then(
        (found) => found.filter(Boolean).map(entry),
        (error) => [h("p.menu-note", error.message)],
      )
      .then((entries) => {
        if (typed !== input?.value) return;
        fill(list, entries.length ? entries : h("p.menu-note", "Nothing matches. Try fewer letters."));
        place();
      });
    return showing;
  }

  function place() {
    const { left, top, bottom } = anchor.getBoundingClientRect();
    const above = bottom + GAP + menu.offsetHeight > innerHeight && top > innerHeight - bottom;
    menu.style.setProperty("--left", `${Math.max(8, Math.min(left, innerWidth - menu.offsetWidth - 8))}px`);
    menu.style.setProperty("--top", `${above ? Math.max(8, top - GAP - menu.offsetHeight) : bottom + GAP}px`);
  }

  function onkeydown(event) {
    const stops = [...menu.querySelectorAll("input, button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
    else if (event.key === "Enter" && event.target === input) showing.then(() => list.querySelector("button")?.click());
    else return;
    event.preventDefault();
  }

  function ontoggle(event) {
    anchor.ariaExpanded = event.newState === "open";
    if (event.newState === "closed") menu.remove();
  }

  anchor.after(menu);
  menu.addEventListener(
    "focusout",
    ({ relatedTarget }) =>
      relatedTarget && !menu.contains(relatedTarget) && setTimeout(() => menu.isConnected && close()),
  );
  menu.showPopover({ source: anchor });
  place();
  input?.focus();
  refresh().then(() => input || (list.querySelector("[aria-checked=true]") ?? list.firstChild).focus());
  return close;
}

/** Items that a search box narrows by their labels. */
export const searchable = (items) => (typed) =>
  items.filter((item) => item && item.label.toLowerCase().includes(typed.toLowerCase()));

/** Makes `element` open the menu that `describe` gives. */
export function withMenu(element, describe) {
  Object.assign(element, { ariaHasPopup: "menu", ariaExpanded: false });
  let wasOpen = false;
  // A click on the button of an open menu has already closed it, and must not open it again.
  element.addEventListener("pointerdown", () => (wasOpen = element.ariaExpanded === "true"));
  element.addEventListener("click", async () => {
    if (!wasOpen) openMenu(element, await describe(element));
    wasOpen = false;
  });
  return element;
}
