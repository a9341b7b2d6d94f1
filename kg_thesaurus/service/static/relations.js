// A term's typed relations, grouped by what the other word is to it.

import { h } from "./dom.js";
import { openEvidence } from "./evidence.js";
import { t } from "./language.js";
import { badge, empty, gradually, signButton, termLink } from "./parts.js";
import { state } from "./state.js";
import { decide } from "./steps.js";

const ROLES = [
  "broader", "narrower", "synonym", "abbreviation", "short", "variant", "spelling", "opposite",
];
const INVERSE = { broader: "narrower", abbreviation: "short", variant: "spelling" };

export function standing({ decided, sure }) {
  if (decided) return badge(t("decided"), "good");
  return sure ? badge(t("sure")) : badge(t("suggested"), "open");
}

function row(word, item) {
  const { word1, word2, relation } = item;
  const other = word1 === word ? word2 : word1;
  return h("li", {}, termLink(other), standing(item), h("span.actions", {},
    signButton("?", t("whyOf", other), () => openEvidence(item)),
    state.writable && [
      !item.decided &&
        signButton("✓", t("acceptOf", other), () => decide([[word1, word2, relation]])),
      signButton("×", t("rejectOf", other), () => decide([[word1, word2, `not ${relation}`]])),
    ]));
}

export function relationList(word, items) {
  if (!items.length) return empty(t("noRelations"));
  const roleOf = ({ word1, relation }) => (word1 !== word && INVERSE[relation]) || relation;
  return ROLES.map((role) => {
    const own = items.filter((item) => roleOf(item) === role);
    return own.length > 0 && h(`div.role.${role}`, {}, h("h3", {}, t(`role.${role}`)),
      gradually(own, 4, (some) => h("ul.rows", {}, some.map((item) => row(word, item))), role));
  });
}
