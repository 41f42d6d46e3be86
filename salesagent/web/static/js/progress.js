// A question's steps as they happen, and the tool calls that wait for approval.

import { call } from "./api.js";
import { toastError } from "./dialogs.js";
import { button, countOf, h, notice } from "./dom.js";
import { icon } from "./icons.js";

export function progress() {
  const list = h("ol.steps", { "aria-label": "Steps", "aria-live": "polite" });
  const element = h("div.stack", list);
  const taken = [];
  let current = h("li", h("span.spinner"), "Starting");
  list.append(current);

  function step({ text }) {
    if (taken.length) current.firstChild.replaceWith(icon("check"));
    else current.remove();
    taken.push(text);
    list.append((current = h("li", h("span.spinner"), text)));
  }

  function approval({ id, tool, text }) {
    async function decide(allow) {
      request.remove();
      step({ text: `You ${allow ? "allowed" : "denied"} ${tool}` });
      await call(`approvals/${id}`, { body: { allow } }).catch(toastError);
    }
    const choices = h(
      "div.row",
      button("Allow once", () => decide(true), { kind: "primary" }),
      button("Deny", () => decide(false)),
    );
    const request = notice(
      "question",
      "Your approval is needed",
      h("p", "The model wants to call ", h("code", tool), " with:"),
      h("pre", text),
      choices,
    );
    request.role = "alert";
    element.append(request);
  }

  const result = ({ rows }) => current.append(h("span.hint", countOf(rows, "row")));
  return { element, taken, on: { step, approval, result } };
}
