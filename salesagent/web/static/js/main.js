// Picks the page for the address.

import { warmUpCharts } from "./chart.js";
import { conversationPage } from "./conversation.js";
import { dataPage } from "./data.js";
import { button, emptyState, field, fill, h, notice } from "./dom.js";
import { homePage } from "./home.js";
import { acceptDrops } from "./importing.js";
import { reportsPage } from "./reports.js";
import { drawShell } from "./sidebar.js";
import { closeTrace } from "./trace.js";

const main = document.getElementById("main");
let leaving = new AbortController();

function pageFor(path, opening, signal) {
  if (path.startsWith("/t/")) return conversationPage({ thread: path.slice(3), signal });
  if (opening) return conversationPage({ opening, signal });
  return ({ "/data": dataPage, "/reports": reportsPage }[path] ?? homePage)(signal);
}

function show({ detail } = {}) {
  leaving.abort();
  leaving = new AbortController();
  closeTrace();
  drawShell();
  fill(main, pageFor(location.pathname, detail, leaving.signal));
  scrollTo(0, 0);
  // On a phone, focus would cover half of the page with the keyboard.
  const question = matchMedia("(pointer: fine)").matches && main.querySelector(".composer textarea");
  (question || main).focus({ preventScroll: true });
}

function askForToken() {
  leaving.abort();
  document.body.classList.add("signed-out");
  const form = h(
    "form.stack",
    { action: "/" },
    location.hash === "#wrong-token" &&
      notice("error", "", h("p", "That token is not this server's. Each start makes a new one.")),
    field("Or paste its token", h("input", { name: "token", type: "password", required: true, autocomplete: "off" })),
    button("Open", null, { kind: "primary", type: "submit" }),
  );
  const advice = h(
    "p",
    "It is in the terminal where ",
    h("code", "salesagent serve"),
    " runs, and it unlocks this browser.",
  );
  fill(main, h("div.page", emptyState("lock", "Open the address that was printed", advice, form)));
}

document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  main.focus();
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.closest("input, textarea, select, dialog")) return;
  event.preventDefault();
  main.querySelector(".composer textarea")?.focus();
});
addEventListener("navigate", show);
addEventListener("popstate", show);
addEventListener("signedout", askForToken);
acceptDrops();
show();
warmUpCharts();
