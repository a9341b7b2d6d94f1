// The bar at the top: thesaurus, pages, search, undo, author and language.

import { field, openForm, textInput } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { finder } from "./finder.js";
import { language, t } from "./language.js";
import { button, choice } from "./parts.js";
import { address, go } from "./routes.js";
import { author, chosenAuthor, chosenLanguage, refresh, state } from "./state.js";
import { undo } from "./steps.js";

const TABS = ["survey", "hierarchy", "review", "decisions", "search", "figure", "export"];
const bar = document.getElementById("bar");

function askAuthor() {
  const input = textInput(author(), { required: false, maxlength: 100 });
  openForm(t("author"), [field(t("yourName"), input), h("p.hint", {}, t("authorHint"))], () => {
    chosenAuthor.set(input.value.trim());
    refresh();
  });
}

function switchLanguage() {
  chosenLanguage.set(language() === "ja" ? "en" : "ja");
  refresh();
}

export function drawBar(page) {
  const names = state.thesauri.map(({ name }) => [name, name]);
  const open = names.some(([name]) => name === state.thesaurus);
  const tab = (name) =>
    h("a", { href: address(name), "aria-current": name === page && "page" }, t(name));
  fill(bar,
    h("a.brand", { href: open ? address("survey") : "#/" },
      h("img", { src: "static/icon.svg", alt: "" }), "kgt"),
    open && [
      choice(t("thesaurus"), names, state.thesaurus, (name) => go("survey", {}, name)),
      h("nav", {}, TABS.map(tab)),
      finder(t("find"), (word) => go("term", { word })),
    ],
    h("div.tools", {},
      open && (state.writable
        ? [
          button(t("undo"), undo, "quiet", { title: t("undoHint") }),
          button(author(), askAuthor, "quiet.author", { title: t("author") }),
        ]
        : h("span.badge.open", { title: t("readOnlyHint") }, t("readOnly"))),
      button(t("otherLanguage"), switchLanguage, "quiet")));
}

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.closest("input, select, dialog")) return;
  event.preventDefault();
  bar.querySelector("input")?.focus();
});
