// Addresses. The data source is part of each, so that every tab has its own.

import { currentSource, wasStopped } from "./api.js";
import { button, emptyState, fill, h, skeleton } from "./dom.js";

export const address = (path, source = currentSource()) =>
  source === "main" ? path : path.replace(/(?=#|$)/, `?${new URLSearchParams({ source })}`);

/** `opening` is handed to the page, such as the first question of a conversation. */
export function go(target, opening) {
  if (target !== location.pathname + location.search + location.hash) history.pushState(null, "", target);
  dispatchEvent(new CustomEvent("navigate", { detail: opening }));
}

export const ask = (question) => go(address("/"), { question });

export function link(path, attributes, ...children) {
  const onclick = (event) => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    go(address(path));
  };
  return h("a", { href: address(path), onclick, ...attributes }, children);
}

export function setTitle(title) {
  document.title = `${title} · salesagent`;
  fill(document.querySelector("#topbar .title"), title);
}

/** Shows a placeholder in `place`, then what `build` returns, or else the error and a way to try again. */
export async function load(place, label, build) {
  fill(place, skeleton(label));
  try {
    fill(place, await build());
  } catch (error) {
    if (wasStopped(error)) return;
    const wayOut =
      error.status === 404
        ? button("Go to the start", () => go(location.pathname === "/" ? "/" : address("/")))
        : button("Try again", () => load(place, label, build));
    const title = error.status === 404 ? "Nothing here" : "This could not be loaded";
    fill(place, h("div", { role: "alert" }, emptyState("alert", title, h("p", error.message), wayOut)));
  }
}
