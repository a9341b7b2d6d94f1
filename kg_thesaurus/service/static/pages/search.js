// Trying a question: what is added to it, what it finds, and what a decision has changed in both.

import { get } from "../api.js";
import { textInput } from "../dialogs.js";
import { h } from "../dom.js";
import { source } from "../evidence.js";
import { t } from "../language.js";
import { badge, card, empty, heading, meter, pending } from "../parts.js";
import { address, go } from "../routes.js";
import { refresh, state } from "../state.js";

const earlier = new Map(); // the last two different answers to each question

/** The rows, and those that this question gave before it gave these. */
async function compared(path, query, keyOf) {
  const rows = await get(path, { query }), keys = rows.map(keyOf);
  const name = JSON.stringify([state.thesaurus, path, query]), [last, before] = earlier.get(name) ?? [];
  const old = last?.join() === keys.join() ? before : last;
  earlier.set(name, [keys, old]);
  return [rows, old ?? keys];
}

async function additions(query) {
  const [rows, old] = await compared("expand", query, (row) => row.term);
  const added = rows.filter(({ origin }) => origin !== "typed");
  const gone = old.filter((term) => !rows.some((row) => row.term === term));
  return [
    added.length ? h("ul.rows", {}, added.map(({ term, weight, origin }) =>
      h("li", {}, h("a", { href: address("term", { word: term }) }, term),
        !old.includes(term) && badge(t("new"), "good"), h("small", {}, t(`origin.${origin}`)), meter(weight))))
      : empty(t("nothingAdded")),
    gone.length > 0 && h("p.hint", {}, t("noLonger", gone.join(", "))),
  ];
}

async function passages(query) {
  const keyOf = ({ file, document }) => `${file} ${document}`;
  const [rows, old] = await compared("retrieve", query, keyOf).catch((error) => {
    if (error.status !== 404) throw error;
    return [[], []];
  });
  if (!rows.length) return empty(t("nothingFound"));
  return h("ol.quotes", {}, rows.map((row, place) => {
    const was = old.indexOf(keyOf(row));
    return h("li", {}, h("p.passage", {}, row.passage), source(row),
      row.terms.length > 0 && h("small", {}, t("ledBy", row.terms.join(", "))), " ",
      was !== place && badge(was < 0 ? t("new") : t("wasAt", was + 1), was < 0 || was > place ? "good" : "open"));
  }));
}

export async function search({ query = "" }) {
  const input = textInput(query, { "aria-label": t("question"), placeholder: t("question"), autofocus: !query });
  function onsubmit(event) {
    event.preventDefault();
    if (input.value.trim() === query) refresh();
    else go("search", { query: input.value.trim() });
  }
  return [
    heading(t("search"), t("searchHint")),
    h("form.question", { onsubmit }, input, h("button.primary", { type: "submit" }, t("ask"))),
    query && h("div.columns", {},
      card("additions", t("additions"), pending(() => additions(query))),
      card("passages", t("passages"), pending(() => passages(query)))),
  ];
}
