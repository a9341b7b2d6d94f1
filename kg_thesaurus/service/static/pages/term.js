// A term: its forms, relations, senses, related words, sentences and graph.

import { get, getOne } from "../api.js";
import { conceptCards } from "../concept.js";
import { h } from "../dom.js";
import { addTerm, mergeTerm, relate, removeTerm, renameTerm } from "../editing.js";
import { openEvidence, source } from "../evidence.js";
import { number, t } from "../language.js";
import {
  badge, button, card, chips, empty, gradually, heading, meter, pending, signButton, termLink,
} from "../parts.js";
import { pictureCard } from "../picture.js";
import { relationList } from "../relations.js";
import { address } from "../routes.js";
import { opened, state } from "../state.js";
import { decide } from "../steps.js";
import { groupLink } from "../tree.js";

function unknown(word, { suggestions }) {
  return h("div.alone", {}, h("h1", {}, t("unknownOf", word)),
    suggestions.length > 0 && [h("p", {}, t("didYouMean")), chips(suggestions)],
    state.writable && button(t("addTerm"), () => addTerm(word), "primary"));
}

function facts({ word, forms, count, documents, pos, termhood, community }) {
  const lower = [word, ...forms].map((form) => form.toLowerCase());
  const others = forms.filter((_, i) => lower.indexOf(lower[i + 1]) === i + 1);
  const fact = (label, value) => h("div", {}, h("dt", {}, t(label)), h("dd", {}, value));
  const group = async () => groupLink(await getOne("community", { word: community }));
  return h("dl.facts", {},
    pos && fact("pos", t(`pos.${pos}`)),
    count != null && fact("count", number(count)),
    documents != null && fact("documents", number(documents)),
    termhood != null && fact("termhood", number(termhood, 2)),
    others.length > 0 && fact("forms", others.join(", ")),
    community && fact("group", pending(group)));
}

function relatedRow(word, { word: other, score, decision }) {
  return h("li", {}, termLink(other), decision ? badge(t("decided"), "good") : meter(score),
    h("span.actions", {},
      signButton("?", t("whyOf", other), () => openEvidence({ word1: word, word2: other })),
      state.writable && [
        !decision && signButton("✓", t("acceptOf", other), () => decide([[word, other, "accept"]])),
        signButton("×", t("rejectOf", other), () => decide([[word, other, "reject"]])),
      ]));
}

async function related(word) {
  const items = await get("related", { word, n: 200 });
  if (!items.length) return empty(t("noRelated"));
  const senses = [...new Set(items.map((item) => item.sense ?? 1))].sort((a, b) => a - b);
  return senses.map((sense) => {
    const own = items.filter((item) => (item.sense ?? 1) === sense);
    return [
      senses.length > 1 && h("h3", {}, t("senseOf", sense)),
      gradually(own, senses.length > 1 ? 6 : 12, (some) =>
        h("ul.rows", {}, some.map((item) => relatedRow(word, item))), `sense ${sense}`),
    ];
  });
}

async function denials(word) {
  const denied = (await get("decisions", { word }))
    .filter(({ decision }) => /^(not |reject)/.test(decision));
  return denied.length > 0 && h("div.role.denied", {}, h("h3", {}, t("denied")),
    h("ul.rows", {}, denied.map((one) => h("li", {},
      termLink(one.word1 === word ? one.word2 : one.word1),
      badge(t(`decision.${one.decision}`), "bad"),
      state.writable &&
        signButton("↺", t("clear"), () => decide([[one.word1, one.word2, "clear"]], [one]))))));
}

async function sentences(word) {
  if (opened().kind !== "corpus") return empty(t("noText"));
  const lines = await get("concordance", { word, n: 54 });
  if (!lines.length) return empty(t("noSentences"));
  return gradually(lines, 6, (some) => h("ul.quotes", {}, some.map((line) =>
    h("li", {}, line.left, h("mark", {}, line.word), line.right, source(line)))));
}

export async function term({ word: asked = "" }, signal) {
  let found;
  try {
    found = await getOne("word", { word: asked });
  } catch (error) {
    if (error.status === 404) return unknown(asked, error);
    throw error;
  }
  if (signal.aborted) return null;
  const { word } = found;
  history.replaceState(null, "", address("term", { word }));
  const relations = async () =>
    [relationList(word, await get("relations", { word, n: 1000 })), await denials(word)];
  return [
    heading(word, facts(found), state.writable && [
      button(t("rename"), () => renameTerm(word)),
      button(t("merge"), () => mergeTerm(word)),
      button(t("remove"), () => removeTerm(word)),
    ]),
    pending(() => conceptCards(word)),
    h("div.columns", {},
      h("div", {},
        card("relations", t("relations"), pending(relations),
          state.writable && button(t("addRelation"), () => relate(word), "small")),
        card("related", t("relatedWords"), pending(() => related(word)))),
      h("div", {}, pictureCard(word),
        card("sentences", t("sentences"), pending(() => sentences(word))))),
  ];
}
