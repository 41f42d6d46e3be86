// What surrounds every page: the data source, the pages, and the conversations.

import { call, currentSource, once } from "./api.js";
import { formDialog, toast } from "./dialogs.js";
import { button, field, fill, h, iconButton } from "./dom.js";
import { icon } from "./icons.js";
import { chooseFile } from "./importing.js";
import { withMenu } from "./menu.js";
import { address, go, link, setTitle } from "./navigation.js";
import { isDark, switchTheme } from "./theme.js";

const PAGE_SIZE = 50;
const [sidebar, topbar] = ["sidebar", "topbar"].map((id) => document.getElementById(id));
const threads = h("div.threads");
const themeButton = h("span");
let shown = PAGE_SIZE;

const isHere = (path) => (location.pathname === path ? "page" : null);

function setOpen(isOpen) {
  document.body.classList.toggle("menu-open", isOpen);
  document.getElementById("main").inert = topbar.inert = isOpen;
}

function closeDrawer() {
  if (!document.body.classList.contains("menu-open")) return;
  setOpen(false);
  topbar.firstChild.focus();
}

export function drawShell() {
  setOpen(false);
  const openDrawer = () => {
    setOpen(true);
    sidebar.querySelector(".narrow-only button").focus();
  };
  fill(
    topbar,
    iconButton("menu", "Open the menu", openDrawer),
    h("span.title"),
    iconButton("plus", "New question", () => go(address("/"))),
  );
  const page = (path, symbol, label) =>
    link(path, { class: "nav-item", "aria-current": isHere(path) }, icon(symbol), label);
  fill(
    sidebar,
    h(
      "div.brand",
      h("img", { src: "/static/icon.svg", alt: "" }),
      h("span.grow", "salesagent"),
      h("span.narrow-only", iconButton("close", "Close the menu", closeDrawer)),
    ),
    sourceSwitch(),
    h(
      "div.pages",
      page("/", "plus", "New question"),
      page("/reports", "report", "Reports"),
      page("/data", "data", "Data"),
    ),
    threads,
    h("div.foot", icon("lock"), h("span.grow", "Read-only"), themeButton),
  );
  drawTheme();
  refreshThreads();
}

function drawTheme() {
  const hadFocus = themeButton.contains(document.activeElement);
  fill(
    themeButton,
    iconButton(isDark() ? "sun" : "moon", `Switch to ${isDark() ? "light" : "dark"} colours`, switchTheme),
  );
  if (hadFocus) themeButton.firstChild.focus();
}

function sourceSwitch() {
  const name = h("span.name", "…");
  once("sources").then(
    ({ sources }) => fill(name, sources.find(({ id }) => id === currentSource())?.name ?? "Choose"),
    () => {},
  );
  return withMenu(
    h("button.source", { type: "button" }, h("span.grow", h("span.hint", "Asking about"), name), icon("down")),
    () => ({
      title: "Data to ask about",
      items: call("sources").then(({ sources }) => [
        ...sources.map(({ id, name, imported }) => ({
          label: name,
          hint:
            imported &&
            new Date(imported).toLocaleString(undefined, {
              day: "numeric",
              month: "short",
              hour: "numeric",
              minute: "2-digit",
            }),
          checked: id === currentSource(),
          choose: () => go(address("/", id)),
        })),
        { label: "Import a CSV or Excel file", symbol: "upload", choose: chooseFile },
      ]),
    }),
  );
}

export async function refreshThreads() {
  const source = currentSource();
  const found = await call("threads", { query: { limit: shown + 1 } }).catch((error) => error);
  if (source !== currentSource()) return;
  for (const item of sidebar.querySelectorAll(".pages a")) item.ariaCurrent = isHere(item.pathname);
  if (found instanceof Error) return fill(threads, h("p.hint", "The conversations could not be listed."));
  if (!found.length) {
    const hint = h("p.hint", "Those that you start will be listed here.");
    once("overview").then(
      (overview) => overview.keeps_history || fill(hint, "None are kept, since history is off."),
      () => {},
    );
    return fill(threads, h("h2", "Conversations"), hint);
  }
  const groups = Map.groupBy(found.slice(0, shown), ({ updated }) => age(new Date(updated)));
  const more = () => refreshThreads((shown += PAGE_SIZE));
  fill(
    threads,
    [...groups].map(([when, members]) => [h("h2", when), h("ul", members.map(threadItem))]),
    found.length > shown && button("Show more", more, { kind: "quiet" }),
  );
}

function age(time) {
  const days = Math.ceil((new Date().setHours(0, 0, 0, 0) - time) / 86_400_000);
  return days <= 0 ? "Today" : days === 1 ? "Yesterday" : days <= 7 ? "Past week" : "Earlier";
}

function threadItem(thread) {
  const path = `/t/${thread.id}`;
  const items = [
    { label: "Rename", symbol: "edit", choose: () => rename(thread, path) },
    { label: "Delete", symbol: "trash", danger: true, choose: () => remove(thread, path) },
  ];
  return h(
    "li",
    link(path, { class: "nav-item", "aria-current": isHere(path), title: thread.title }, h("span.grow", thread.title)),
    withMenu(iconButton("more", `Options for ${thread.title}`), () => ({ title: "Conversation", items })),
  );
}

function rename({ id, title }, path) {
  const input = h("input", { value: title, required: true, maxlength: 120, autofocus: true });
  async function submit() {
    const renamed = await call(`threads/${id}`, { method: "PATCH", body: { title: input.value } });
    if (isHere(path)) setTitle(renamed.title);
    refreshThreads();
  }
  formDialog({ title: "Rename the conversation", fields: field("Title", input), action: "Rename", submit });
  input.select();
}

function remove({ id, title }, path) {
  async function submit() {
    await call(`threads/${id}`, { method: "DELETE" });
    toast("The conversation was deleted.");
    if (isHere(path)) go(address("/"));
    else refreshThreads();
  }
  const fields = h("p", `“${title}” and its answers will be gone for good.`);
  formDialog({ title: "Delete the conversation?", fields, action: "Delete", danger: true, submit });
}

addEventListener("themechange", drawTheme);
addEventListener("click", ({ target }) => target === document.body && closeDrawer());
sidebar.addEventListener("keydown", ({ key, target }) => key === "Escape" && !target.closest(".menu") && closeDrawer());
matchMedia("(max-width: 860px)").addEventListener("change", () => setOpen(false));
