// Modal windows.

import { fill, h } from "./dom.js";
import { t } from "./language.js";
import { button, signButton } from "./parts.js";

export function openDialog(title, ...content) {
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() },
    h("header", {}, h("h2", {}, title), signButton("×", t("close"), () => dialog.close())),
    content);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** Whether the editor says yes. Closing the window is no. */
export const ask = (title, content, yes, no = t("cancel")) => new Promise((resolve) => {
  const answer = (value) => () => { resolve(value); dialog.close(); };
  const dialog = openDialog(title, content, h("footer", {},
    button(no, answer(false), "plain", { autofocus: true }), button(yes, answer(true), "primary")));
  dialog.addEventListener("close", () => resolve(false));
});

export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);

export const textInput = (value = "", attributes = {}) =>
  h("input", { type: "text", value, required: true, autocomplete: "off", ...attributes });

/** A form that stays open, with the reason, if `submit` fails. */
export function openForm(title, content, submit, verb = t("save")) {
  const fault = h("p.fault", { role: "alert" });
  const confirm = h("button.primary", { type: "submit" }, verb);
  async function onsubmit(event) {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await submit();
      dialog.close();
    } catch (error) {
      fill(fault, error.message);
    }
    confirm.disabled = false;
  }
  const dialog = openDialog(title, h("form", { onsubmit }, content, fault,
    h("footer", {}, button(t("cancel"), () => dialog.close()), confirm)));
  const first = dialog.querySelector("input, textarea");
  (first ?? confirm).focus();
  first?.select();
}
