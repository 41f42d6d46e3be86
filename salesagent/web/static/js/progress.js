// A question's steps as they happen, and the tool calls that wait for approval.

import { call } from "./api.js";
import { toastError } from "./dialogs.js";
import { button, countOf, h, notice } from "./dom.js";
import { icon } from "./icons.js";

export function progress() {
  const list = h("ol.steps", { "aria-label": "Steps", "aria-live": "polite" });
  const element = h("div.stack", list);
  const taken = [];
  let request; // a question asks for one approval at a time
  let current = h("li", h("span.spinner"), "Starting");
  list.append(current);

  function dropRequest() {
    // Focus that is lost with its button would leave Esc and Tab with nowhere to start from.
    if (request?.contains(document.activeElement)) element.closest(".turn").firstChild.focus({ preventScroll: true });
    request?.remove();
  }

  function step({ text }) {
    if (taken.length) current.firstChild.replaceWith(icon("check"));
    else current.remove();
    taken.push(text);
    list.append((current = h("li", h("span.spinner"), text)));
  }

  function approval({ id, tool, text }) {
    const [, server, name = tool] = tool.match(/^mcp__(.+?)__(.+)$/) ?? [];
    async function decide(allow) {
      dropRequest();
      step({ text: `You ${allow ? "allowed" : "denied"} ${name}` });
      await call(`approvals/${id}`, { body: { allow } }).catch(toastError);
    }
    const choices = h(
      "div.row",
      button("Allow once", () => decide(true), { kind: "primary" }),
      button("Deny", () => decide(false)),
    );
    dropRequest(); // it has waited too long, and was denied
    request = notice(
      "question",
      "Your approval is needed",
      server
        ? h("p", "The model wants to send this to the server ", h("code", server), ", for ", h("code", name), ":")
        : h("p", "The model wants to call ", h("code", name), " with:"),
      h("pre", text),
      choices,
    );
    request.role = "alert";
    element.append(request);
    request.scrollIntoView({ block: "nearest" });
  }

  const result = ({ rows }) => current.append(h("span.hint", countOf(rows, "row")));
  return { element, taken, on: { step, approval, result } };
}
