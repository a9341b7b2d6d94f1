// What comes before a thesaurus: the token, and the choice of one.

import { field, textInput } from "../dialogs.js";
import { h } from "../dom.js";
import { number, t } from "../language.js";
import { address } from "../routes.js";
import { refresh, state, token } from "../state.js";

export function tokenPrompt() {
  const input = textInput("", { type: "password", pattern: "[ -~]+", autofocus: true });
  function onsubmit(event) {
    event.preventDefault();
    token.set(input.value.trim());
    refresh();
  }
  return h("form.alone", { onsubmit },
    h("h1", {}, t("tokenNeeded")), h("p.hint", {}, t("tokenHint")), field(t("token"), input),
    token.get() && h("p.fault", { role: "alert" }, t("tokenWrong")),
    h("button.primary", { type: "submit" }, t("continue")));
}

export function thesaurusChoice(asked) {
  if (!state.thesauri.length) {
    return h("div.alone", {}, h("h1", {}, t("noThesaurus")), h("p", {}, t("noThesaurusHint")));
  }
  return h("div.alone", {}, h("h1", {}, t("chooseThesaurus")),
    asked && h("p.fault", {}, t("noSuchThesaurus", asked)),
    h("ul.rows", {}, state.thesauri.map(({ name, words }) => h("li", {},
      h("a", { href: address("survey", {}, name) }, name),
      h("small", {}, t("words", number(words)))))));
}
