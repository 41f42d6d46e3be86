// Modal dialogs, and short messages that pass.

import { button, fill, h, iconButton, message, notice } from "./dom.js";

export function openDialog(title, body, { kind = "", onclose } = {}) {
  const heading = h(
    "header",
    h("h2", title),
    iconButton("close", "Close", () => dialog.close()),
  );
  const dialog = h("dialog", { class: kind, "aria-label": title }, heading, body);
  dialog.addEventListener("close", () => {
    dialog.remove();
    onclose?.();
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Stays open, with the reason, if `submit` fails. */
export function formDialog({ title, fields, action, danger, submit }) {
  const problem = h("div");
  const confirm = h("button.button", { class: danger ? "danger" : "primary" }, action);
  async function onsubmit(event) {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await submit();
      dialog.close();
    } catch (error) {
      fill(problem, notice("error", "", message(error.message)));
    }
    confirm.disabled = false;
  }
  const footer = h(
    "footer",
    button("Cancel", () => dialog.close(), { autofocus: danger }),
    confirm,
  );
  const dialog = openDialog(title, h("form.stack", { onsubmit }, fields, problem, footer));
}

export function toast(text, { isError = false } = {}) {
  const element = h(
    "div.toast",
    { class: isError ? "error" : "" },
    h("span", text),
    iconButton("close", "Dismiss", () => element.remove()),
  );
  fill(document.getElementById("toasts"), element);
  if (!isError) setTimeout(() => element.remove(), 5000);
}

export const toastError = (error) => toast(error.message, { isError: true });

export const copy = (text) => navigator.clipboard.writeText(text).then(() => toast("Copied."), toastError);
