// What the text says about a pair of words.

import { getOne } from "./api.js";
import { openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { relate } from "./editing.js";
import { number, t } from "./language.js";
import { button, empty, pending } from "./parts.js";
import { worded } from "./phrases.js";
import { state } from "./state.js";
import { decide } from "./steps.js";

export function source({ file, document }) {
  const name = (file ?? "").split(/[\\/]/).pop();
  return h("cite", {}, [name, document].filter(Boolean).join(" · "));
}

function marked(sentence, words) {
  const literal = (word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const pattern = [...words].sort((a, b) => b.length - a.length).map(literal).join("|");
  const pieces = sentence.split(new RegExp(`(?<![a-z])((?:${pattern})[a-z]{0,3})(?![a-z])`, "i"));
  return pieces.map((piece, i) => (i % 2 ? h("mark", {}, piece) : piece));
}

/** A context as `explain` writes it, such as `_ * delete`, in words. */
function plainly(context) {
  const [, kind, word] = /^(near|listed with) (.+)$/.exec(context) ?? [];
  if (kind) return t(`context.${kind}`, word);
  const other = context.replace(/^_ (?:[*…] )?| (?:[*…] )?_$/, "");
  return t(context.startsWith("_ ") ? "context.before" : "context.after", other);
}

function explained(why) {
  const figures = [
    [t(`both.${why.unit}`), why.count, 0], [t("expected"), why.expected, 1],
    [t("chi2"), why.chi2, 1], [t("similarity"), why.similarity, 2], [t("score"), why.score, 2],
  ].filter(([, value]) => value != null);
  const together = why.examples.some((example) => example.together);
  return [
    h("dl.figures", {}, figures.map(([label, value, digits]) =>
      h("div", {}, h("dt", {}, label), h("dd", {}, number(value, digits))))),
    h("p.hint", {}, t("figuresHint")),
    why.contexts.length > 0 && [
      h("h3", {}, t("contexts")),
      h("ul.contexts", {}, why.contexts.map((context) => h("li", {}, plainly(context)))),
    ],
    !together && empty(t("notTogether")),
    why.examples.length > 0 && [
      h("h3", {}, t(together ? "together" : "apart")),
      h("ul.quotes", {}, why.examples.map((example) =>
        h("li", {}, marked(example.sentence, [why.word1, why.word2]), source(example)))),
    ],
  ];
}

export const evidence = (word, other) =>
  pending(() => getOne("explain", { word, other }).then(explained, (error) => {
    if (error.status !== 404) throw error;
    return empty(t("notInText")); // a word from users' queries
  }));

export const reasonOf = (reason) => reason && h("p.reason", {}, worded(reason));

/** The evidence in a window of its own, with the decisions that it may lead to. */
export function openEvidence({ word1, word2, relation, reason, decided }) {
  const claim = relation && relation !== "related";
  const action = (label, act) => button(t(label), () => { dialog.close(); act(); });
  const stated = t(`claim.${relation}`, word1, word2);
  const dialog = openDialog(claim ? (decided ? stated : t("suggestion", stated)) : `${word1} – ${word2}`,
    reasonOf(reason), evidence(word1, word2),
    state.writable && h("footer", {},
      action("unrelated", () => decide([[word1, word2, "reject"]])),
      action("addRelation", () => relate(word1, word2)),
      action("accept", () => decide([[word1, word2, claim ? relation : "accept"]]))));
  dialog.classList.add("wide");
}
