// Every stored decision, the newest first.

import { get } from "../api.js";
import { h } from "../dom.js";
import { decide } from "../editing.js";
import { number, t, time } from "../language.js";
import { button, empty, gradually, heading, table, termLink } from "../parts.js";
import { address } from "../routes.js";
import { state } from "../state.js";

const ON_TERMS = ["add", "remove", "rename", "merge", "name"];
const STATEMENTS = ["define", "note", "label", "match", "deprecate"];
const REVERSALS = { remove: "add", merge: "split" };

function row({ word1, word2, decision, by, at }) {
  const isStated = STATEMENTS.includes(decision);
  const words = decision === "name"
    ? [word1 ? h("a", { href: address("group", { id: word1 }) }, t("group")) : t("group"), word2]
    : [termLink(word1), word2 && (isStated ? word2 : termLink(word2))];
  const reverse = REVERSALS[decision]
    ? button(t("restore"), () => decide(word1, "", REVERSALS[decision]), "small")
    : !ON_TERMS.includes(decision) &&
      button(t("clear"), () => decide(word1, word2, isStated ? `not ${decision}` : "clear"), "small");
  return [words[0], t(`decision.${decision}`), words[1], by, time(at), state.writable && reverse];
}

export async function decisions() {
  const all = await get("decisions");
  all.sort((a, b) => (Date.parse(b.at) || 0) - (Date.parse(a.at) || 0));
  const titles = [t("term"), t("decision"), t("otherTerm"), t("author"), t("time"), ""];
  return [
    heading(t("decisions"), t("storedOf", number(all.length))),
    h("section.card.journal", {}, all.length
      ? gradually(all, 100, (some) => table(titles, some.map(row)), "decisions")
      : empty(t("noDecisions"))),
  ];
}
