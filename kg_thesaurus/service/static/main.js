// Shows the page that the address names.

import { about } from "./api.js";
import { drawBar } from "./bar.js";
import { closeDialogs } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { language, t } from "./language.js";
import { decisions } from "./pages/decisions.js";
import { thesaurusChoice, tokenPrompt } from "./pages/entrance.js";
import { exportsPage } from "./pages/exports.js";
import { figure } from "./pages/figure.js";
import { group } from "./pages/group.js";
import { hierarchy } from "./pages/hierarchy.js";
import { review } from "./pages/review.js";
import { search } from "./pages/search.js";
import { survey } from "./pages/survey.js";
import { term } from "./pages/term.js";
import { failure, loading } from "./parts.js";
import { current } from "./routes.js";
import { opened, refresh, state } from "./state.js";

const PAGES = new Map(Object.entries({
  survey, term, group, hierarchy, review, decisions, search, figure, export: exportsPage,
}));
const main = document.getElementById("page");
let visit = new AbortController();

async function content({ thesaurus, page, parameters }, signal) {
  state.thesaurus = thesaurus;
  if (opened()?.status !== "ready" || page === "survey") Object.assign(state, await about());
  if (signal.aborted) return null;
  if (!thesaurus && state.thesauri.length === 1) state.thesaurus = state.thesauri[0].name;
  drawBar(page);
  if (!opened()) return thesaurusChoice(thesaurus);
  return [
    opened().status !== "ready" && h("p.warning", {}, t(opened().status)),
    await (PAGES.get(page) ?? survey)(parameters, signal),
  ];
}

async function show(moved) {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const route = current();
  document.documentElement.lang = language();
  closeDialogs();
  // After an edit the page keeps its height, and so the editor keeps her place on it.
  main.style.minHeight = moved ? "" : `${main.offsetHeight}px`;
  if (moved) fill(main, loading());
  const page = await content(route, signal).catch((error) => {
    if (!signal.aborted) drawBar(route.page);
    return error.status === 401 ? tokenPrompt() : failure(error, refresh);
  });
  if (signal.aborted) return;
  fill(main, page);
  document.title = [main.querySelector("h1")?.textContent, t("title")].filter(Boolean).join(" · ");
  if (document.activeElement === document.body) {
    (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
  }
}

window.addEventListener("hashchange", () => show(true));
window.addEventListener("kgt:refresh", () => show(false));
show(true);
