// Every stored decision, the newest first, to be searched and changed.

import { get } from "../api.js";
import { textInput } from "../dialogs.js";
import { fill, h } from "../dom.js";
import { number, t, time } from "../language.js";
import { button, choice, empty, gradually, heading, table, termLink } from "../parts.js";
import { address } from "../routes.js";
import { state } from "../state.js";
import { decide } from "../steps.js";

const TYPED = ["synonym", "broader", "narrower", "opposite", "abbreviation", "variant"];
const ON_PAIRS = ["accept", "reject", ...TYPED, ...TYPED.map((kind) => `not ${kind}`)];
const STATEMENTS = ["define", "note", "label", "match", "deprecate"];
const REVERSALS = { remove: "add", merge: "split" };

const named = (kinds) => kinds.map((kind) => [kind, t(`decision.${kind}`)]);

function row(one) {
  const { word1, word2, decision, by, at } = one;
  const change = (...decisions) => decide(decisions.map((own) => [word1, word2, own]), [one]);
  const isStated = STATEMENTS.includes(decision), isPair = ON_PAIRS.includes(decision);
  const words = decision === "name"
    ? [word1 ? h("a", { href: address("group", { id: word1 }) }, t("group")) : t("group"), word2]
    : [termLink(word1), word2 && (isStated ? word2 : termLink(word2))];
  const reverse = REVERSALS[decision]
    ? button(t("restore"), () => decide([[word1, "", REVERSALS[decision]]], [one]), "small")
    : (isStated || isPair || decision === "map") &&
      button(t("clear"), () => change(isStated ? `not ${decision}` : "clear"), "small");
  // A denial would stand beside the old decision, and `accept` would keep its relation.
  const replace = (kind) =>
    (kind.startsWith("not ") ? change("clear", kind) : change(kind === "accept" ? "related" : kind));
  const kind = state.writable && isPair
    ? choice(t("decision"), named(ON_PAIRS), decision, replace) : t(`decision.${decision}`);
  return [words[0], kind, words[1], by, time(at), state.writable && reverse];
}

export async function decisions({ word = "", by = "", kind = "" }) {
  const all = await get("decisions"), wanted = { word, by, kind }, body = h("section.card.journal");
  all.sort((a, b) => (Date.parse(b.at) || 0) - (Date.parse(a.at) || 0));
  const titles = [t("term"), t("decision"), t("otherTerm"), t("author"), t("time"), ""];
  const values = (key) => [...new Set(all.map((one) => one[key]).filter(Boolean))].sort();
  const fold = (text) => (text ?? "").normalize("NFKC").toLowerCase().trim();
  function show(change) {
    Object.assign(wanted, change);
    if (change) history.replaceState(null, "", address("decisions", wanted));
    const found = all.filter((one) => fold(`${one.word1} ${one.word2 ?? ""}`).includes(fold(wanted.word)) &&
      ["", one.by].includes(wanted.by) && ["", one.decision].includes(wanted.kind));
    return fill(body, found.length
      ? gradually(found, 100, (some) => table(titles, some.map(row)), "decisions")
      : empty(t(all.length ? "noSuchDecisions" : "noDecisions")));
  }
  return [
    heading(t("decisions"), t("storedOf", number(all.length))),
    h("div.filters", {},
      textInput(word, {
        "aria-label": t("findDecision"), placeholder: t("findDecision"),
        oninput: (event) => show({ word: event.target.value }),
      }),
      choice(t("author"), [["", t("allAuthors")], ...values("by").map((name) => [name, name])], by,
        (name) => show({ by: name })),
      choice(t("kind"), [["", t("allKinds")], ...named(values("decision"))], kind,
        (own) => show({ kind: own }))),
    show(),
  ];
}
