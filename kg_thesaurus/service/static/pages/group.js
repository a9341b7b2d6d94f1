// A community: its place in the tree, its parts and its words.

import { get, getOne } from "../api.js";
import { h } from "../dom.js";
import { nameGroup } from "../editing.js";
import { number, t } from "../language.js";
import { button, card, chips, gradually, heading } from "../parts.js";
import { address } from "../routes.js";
import { state } from "../state.js";
import { groupLink, tree } from "../tree.js";

export async function group({ id }) {
  const [found, all] = await Promise.all([getOne("community", { word: id }), get("communities")]);
  const byId = new Map(all.map((one) => [one.id, one]));
  const above = [];
  for (let up = byId.get(found.id); (up = byId.get(up?.parent)); ) above.unshift(up);
  return [
    h("nav.trail", {}, h("a", { href: address("survey") }, t("groups")), above.map(groupLink)),
    heading(found.name ?? found.label, t("words", number(found.size)),
      state.writable && button(t("nameGroup"), () => nameGroup(found))),
    all.some((one) => one.parent === found.id) &&
      card("groups", t("subgroups"), tree(all, found.id)),
    card("members", t("members"), gradually(found.words, 150, chips)),
  ];
}
