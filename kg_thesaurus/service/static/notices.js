// The line at the foot of the window that says what has just happened.

import { fill, h } from "./dom.js";
import { t } from "./language.js";
import { signButton } from "./parts.js";

const box = document.getElementById("notice");
let timer;

export function dismiss() {
  clearTimeout(timer);
  fill(box);
}

function show(kind, text, action) {
  dismiss();
  fill(box, h(`div.${kind}`, {}, h("span", {}, text), action,
    signButton("×", t("close"), dismiss)));
}

export function notify(text, action) {
  show("done", text, action);
  timer = setTimeout(dismiss, 8000);
}

/** An error stays until it is closed. */
export const complain = (error) => show("problem", error.message);
