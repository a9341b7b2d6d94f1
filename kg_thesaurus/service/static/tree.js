// The tree of communities. A branch is built when it is first opened.

import { h } from "./dom.js";
import { number, t } from "./language.js";
import { chips, empty, gradually } from "./parts.js";
import { address } from "./routes.js";

export const groupLink = (group) =>
  h("a", { href: address("group", { id: group.id }) }, group.name ?? group.label);

/** The communities under `root`, or all of them. */
export function tree(communities, root = null) {
  const children = new Map();
  for (const group of communities) {
    if (!children.has(group.parent)) children.set(group.parent, []);
    children.get(group.parent).push(group);
  }

  function branch(group) {
    const details = h("details", {}, h("summary", {},
      h("span", {}, group.name && h("strong", {}, group.name), group.label),
      h("small", {}, number(group.size)),
      h("a", { href: address("group", { id: group.id }) }, t("open"))));
    const build = () => details.append(h("div.branch", {},
      children.get(group.id)?.map(branch),
      group.words.length > 0 && gradually(group.words, 60, chips)));
    details.addEventListener("toggle", build, { once: true });
    return details;
  }

  const top = children.get(root);
  if (!top) return empty(t("noGroups"));
  return gradually(top.map(branch), 20, (some) => h("div.tree", {}, some));
}
