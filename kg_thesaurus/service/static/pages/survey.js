// The first page: the field's best terms, its communities and an overview.

import { get } from "../api.js";
import { h } from "../dom.js";
import { addTerm } from "../editing.js";
import { number, t } from "../language.js";
import {
  button, card, empty, heading, meter, pending, posChoice, table, termLink,
} from "../parts.js";
import { pictureCard } from "../picture.js";
import { opened, state } from "../state.js";
import { tree } from "../tree.js";

const MOST = 10000;

let n = 20, pos = ""; // kept from visit to visit

function bestTerms() {
  const body = pending(async () => {
    const terms = await get("terms", { n, pos });
    if (!terms.length) return empty(t("noTerms"));
    const more = () => { n = Math.min(n * 3, MOST); body.reload(); };
    return [
      table([t("term"), t("count"), t("termhood")], terms.map((term) =>
        [termLink(term.word), number(term.count), meter(term.termhood)])),
      terms.length === n && n < MOST && button(t("more"), more, "more"),
    ];
  });
  return card("terms", t("bestTerms"), [h("p.hint", {}, t("termhoodHint")), body],
    posChoice(pos, (chosen) => { pos = chosen; body.reload(); }));
}

export async function survey() {
  const { name, words, language } = opened();
  const lead = [t("words", number(words)), language && t(language)].filter(Boolean).join(" · ");
  return [
    heading(name, lead, state.writable && button(t("addTerm"), () => addTerm())),
    h("div.columns.even", {}, bestTerms(),
      card("groups", t("groups"), pending(async () => tree(await get("communities"))))),
    pictureCard(),
  ];
}
