// What a concept means, what it is called, and where it is in the tree.

import { get } from "./api.js";
import { h } from "./dom.js";
import { describeTerm, move } from "./editing.js";
import { t } from "./language.js";
import { badge, button, signButton, termLink } from "./parts.js";
import { address } from "./routes.js";
import { opened, state } from "./state.js";
import { decide } from "./steps.js";

const part = (title, body, ...tools) =>
  h("div.part", {}, h("h3", {}, t(title)), h("div", {}, body),
    state.writable && h("div.tools", {}, tools));

function definitionOf({ definition, confidence }, subject, language) {
  const suggested = definition && confidence < 1;
  return part("definition", definition
    ? h("p.definition", {}, definition, " ", suggested && badge(t("fromText"), "open"))
    : h("span.hint", {}, t("noDefinition")),
  suggested && button(t("accept"), () => decide([[subject, `${definition}@${language}`, "define"]]), "small"),
  button(t("edit"), () => describeTerm(subject, "define", language, definition ?? ""), "small"));
}

function labelsOf({ labels, word }, subject, language) {
  const shown = labels.filter(({ kind }) => kind !== "hidden");
  return part("labels", h("ul.labels", {}, shown.map(({ text, language: tag }) =>
    h("li", {}, text, tag && tag !== language && h("small", {}, tag), state.writable && text !== word &&
      signButton("×", t("dropOf", text), () => decide([[subject, `${text}@${tag || language}`, "not label"]]))))),
  button(t("addLabel"), () => describeTerm(subject, "label", language), "small"));
}

function placeOf({ word }, branches) {
  const byWord = new Map(branches.map((one) => [one.word, one]));
  const own = byWord.get(word), above = [];
  for (let up = own; up?.parent; up = byWord.get(up.parent)) above.unshift(up.parent);
  return part("place", h("nav.trail", {},
    h("a", { href: address("hierarchy", { word }) }, own?.topic ?? t("hierarchy")),
    above.map(termLink), word, " ", own?.standing === "suggested" && badge(t("suggested"), "open")),
  button(t("move"), () => move(word, own?.parent), "small"));
}

/** A word may be a label of several concepts. Each is then edited by its URI. */
export async function conceptCards(word) {
  const [concepts, branches] = await Promise.all([get("concept", { word }), get("hierarchy", { word })]);
  const { language } = opened();
  return concepts.map((concept) => {
    const subject = concepts.length > 1 ? concept.uri : concept.word;
    return h("section.card.concept", {},
      definitionOf(concept, subject, language), labelsOf(concept, subject, language),
      placeOf(concept, branches),
      part("notes", concept.notes.map(({ value }) => h("p", {}, value)),
        button(t("addNote"), () => describeTerm(subject, "note", language), "small")));
  });
}
