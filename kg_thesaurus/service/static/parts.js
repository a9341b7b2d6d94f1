// Small pieces that many pages use, and the loading, empty and error states.

import { fill, h } from "./dom.js";
import { number, t } from "./language.js";
import { address } from "./routes.js";

export const termLink = (word) => h("a", { href: address("term", { word }) }, word);

export const chips = (words) => h("ul.chips", {}, words.map((w) => h("li", {}, termLink(w))));

export const button = (label, onclick, kind = "plain", attributes = {}) =>
  h(`button.${kind}`, { type: "button", onclick, ...attributes }, label);

/** A button that shows a sign, and says what it does to a pointer and a screen reader. */
export const signButton = (sign, label, onclick) =>
  button(sign, onclick, "sign", { title: label, "aria-label": label });

export const badge = (text, kind = "neutral") => h(`span.badge.${kind}`, {}, text);

export const empty = (text) => h("p.empty", {}, text);

export const loading = () => h("p.loading", { "aria-busy": "true" }, t("loading"));

export const card = (name, title, body, ...tools) =>
  h(`section.card.${name}`, {}, h("header", {}, h("h2", {}, title), tools), body);

export const heading = (title, lead, ...tools) =>
  h("div.heading", {},
    h("div", {}, h("h1", {}, title), lead && h("div.lead", {}, lead)),
    h("div.tools", {}, tools));

export function meter(value) {
  const bar = h("span");
  bar.style.width = `${Math.max(0, Math.min(1, value ?? 0)) * 100}%`;
  return h("span.meter", {}, h("span.track", {}, bar), number(value, 2));
}

/** `options` are pairs of a value and its label. */
export const choice = (label, options, chosen, change = () => {}) =>
  h("select", { "aria-label": label, onchange: (event) => change(event.target.value) },
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));

const PARTS = ["noun", "name", "verb", "adjective", "adverb"];

export const posChoice = (chosen, change) => choice(t("pos"),
  [["", t("allPos")], ...PARTS.map((part) => [part, t(`pos.${part}`)])], chosen, change);

export const table = (titles, rows) =>
  h("table", {},
    h("thead", {}, h("tr", {}, titles.map((title) => h("th", { scope: "col" }, title)))),
    h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell))))));

export const failure = (error, retry) =>
  h("div.failure", { role: "alert" }, h("p", {}, error.message), button(t("retry"), retry));

/** A box that shows what `make` gives. `reload()` asks again, and only the last answer counts. */
export function pending(make) {
  const box = h("div", {}, loading());
  let turn = 0;
  box.reload = async () => {
    const mine = ++turn;
    const content = await make().catch((error) => failure(error, box.reload));
    if (mine === turn) fill(box, content);
  };
  box.reload();
  return box;
}

const lengths = new Map(); // by address and name, so that they also last through Back

/**
 * Shows the first `step` items through `draw`, and more of them on request.
 * A list with a `name` stays as long when an edit draws the page again.
 */
export function gradually(items, step, draw, name) {
  const box = h("div"), key = `${location.hash} ${name}`;
  function show(n) {
    if (name) lengths.set(key, n);
    return fill(box, draw(items.slice(0, n)), items.length > n &&
      button(t("moreOf", number(items.length - n)), () => show(n * 4), "more"));
  }
  return show(lengths.get(key) ?? step);
}
