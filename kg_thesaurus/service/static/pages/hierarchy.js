// The tree of concepts, from its topics down. Only the open branches are drawn.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { move, moving } from "../editing.js";
import { number, t } from "../language.js";
import { badge, button, empty, gradually, heading, termLink } from "../parts.js";
import { state } from "../state.js";
import { decide } from "../steps.js";

const MOST_ROWS = 1000; // of one step
const open = new Set(); // kept through edits and visits
let dragged;

const keyOf = (one) => `${state.thesaurus} ${one.depth < 0 ? "topic" : "concept"} ${one.word}`;

/** The topics, each concept with those `below` it. */
function topicsOf(rows) {
  const topics = new Map(), path = [];
  for (const row of rows) {
    const name = row.topic ?? t("noTopic");
    if (!topics.has(name)) topics.set(name, { word: name, depth: -1, below: [] });
    row.below = [];
    row.above = row.depth ? path[row.depth - 1] : topics.get(name);
    row.above.below.push((path[row.depth] = row));
  }
  return [...topics.values()];
}

const suggestedIn = (one) =>
  [...(one.standing === "suggested" ? [[one.word, one.parent, "broader"]] : []), ...one.below.flatMap(suggestedIn)];

function dragging(one) {
  return state.writable && one.depth >= 0 ? {
    draggable: "true",
    ondragstart: () => { dragged = one; },
    ondragend: () => { dragged = null; },
    ondragover: (event) => dragged && dragged !== one && event.preventDefault(),
    ondrop(event) {
      event.preventDefault();
      decide(moving(dragged.word, dragged.parent, one.word));
    },
  } : {};
}

function node(one, wanted) {
  const key = keyOf(one), inner = h("div.branch"), suggested = suggestedIn(one).slice(0, MOST_ROWS);
  const toggle = button("›", () => {
    if (!open.delete(key)) open.add(key);
    draw();
  }, "sign.toggle", { "aria-label": t("openOf", one.word), disabled: !one.below.length });
  function draw() {
    toggle.setAttribute("aria-expanded", open.has(key));
    fill(inner, open.has(key) && list(one.below, wanted, key));
  }
  draw();
  const isWanted = one === wanted;
  return h("li", {},
    h("div.twig", { "aria-current": isWanted && "true", ...dragging(one) }, toggle,
      one.depth < 0 ? h("strong", {}, one.word) : termLink(one.word),
      one.standing === "suggested" && badge(t("suggested"), "open"),
      one.standing === "decided" && badge(t("decided"), "good"),
      one.below.length > 0 && h("small", {}, number(one.below.length)),
      state.writable && one.depth >= 0 && h("span.tools", {},
        suggested.length > 0 &&
          button(t(one.below.length ? "acceptBranch" : "accept", number(suggested.length)), () => decide(suggested), "small"),
        button(t("move"), () => move(one.word, one.parent), "small"))),
    inner);
}

function list(nodes, wanted, name) {
  const needed = nodes.findLastIndex((one) => open.has(keyOf(one)) || one === wanted) + 1;
  return gradually(nodes, Math.max(50, needed), (some) => h("ul", {}, some.map((one) => node(one, wanted))), name);
}

export async function hierarchy({ word }) {
  const rows = await get("hierarchy"), topics = topicsOf(rows);
  const wanted = rows.find((row) => row.word === word);
  for (let up = wanted?.above; up; up = up.above) open.add(keyOf(up));
  setTimeout(() => document.querySelector(".twig[aria-current]")?.scrollIntoView({ block: "center" }));
  return [
    heading(t("hierarchy"), t("hierarchyHint", number(rows.length))),
    h("section.card.hierarchy", {}, rows.length ? list(topics, wanted, "topics") : empty(t("noTerms"))),
  ];
}
