// Working through suggestions by keyboard, with the evidence beside each.

import { composing, fill, h } from "../dom.js";
import { evidence, reasonOf, source } from "../evidence.js";
import { number, t } from "../language.js";
import { complain, dismiss } from "../notices.js";
import { badge, button, choice, empty, heading, meter, pending, termLink } from "../parts.js";
import { leftToDo, Queue } from "../queue.js";
import { standing } from "../relations.js";
import { go } from "../routes.js";
import { state } from "../state.js";
import { undo } from "../steps.js";

const RELATIONS = ["synonym", "broader", "abbreviation", "variant", "opposite", "define"];
const SIGNS = { broader: "→", opposite: "↔", define: ":" };
const OTHERWISE = { s: "synonym", b: "broader", n: "narrower", o: "opposite", x: "reject" };
const ARROWS = { ArrowDown: "j", ArrowUp: "k" };

const verdictOf = ({ verdict }) =>
  verdict && badge(t(`decision.${verdict}`), /^(not |reject)/.test(verdict) ? "bad" : "good");

/** What each key does now. */
function actionsOf(queue) {
  const { item, place } = queue;
  const actions = { j: () => queue.move(place + 1), k: () => queue.move(place - 1) };
  if (!state.writable) return actions;
  actions.u = () => (queue.steps.length ? queue.undo() : undo());
  if (!item) return actions;
  actions.a = () => queue.decide(({ relation }) => relation);
  actions.r = () => queue.decide(({ relation }) => `not ${relation}`);
  actions.t = () => {
    item.ticked = !item.ticked;
    return queue.move(place + 1);
  };
  for (const [key, decision] of item.relation === "define" ? [] : Object.entries(OTHERWISE)) {
    actions[key] = () => queue.decide(() => decision);
  }
  return actions;
}

function detailOf({ item, items }, press) {
  const key = (letter, label, kind) =>
    button([label, h("kbd", { "aria-hidden": "true" }, letter.toUpperCase())],
      () => press(letter), kind, { "aria-keyshortcuts": letter });
  const back = [key("k", t("previous")), state.writable && key("u", t("undo"))];
  if (!item) {
    return [empty(t(items.length ? "queueEnd" : "noSuggestions")), h("div.keys", {}, back)];
  }
  const isPair = item.relation !== "define", ticked = items.filter((own) => own.ticked).length;
  const words = { "{0}": termLink(item.word1), "{1}": isPair ? termLink(item.word2) : item.word2 };
  const claim = t(`claim.${item.relation}`, "{0}", "{1}").split(/(\{\d\})/);
  return [
    h("p.hint", {}, ticked ? t("tickedOf", number(ticked)) : t("isItRight")),
    h("h2.claim", {}, claim.map((piece, i) => (i % 2 ? words[piece] : piece))),
    h("p.standing", {}, verdictOf(item) || standing(item), t("confidence"), meter(item.confidence)),
    h("div.keys", {},
      state.writable && [key("a", t("accept"), "primary"), key("r", t("reject"))],
      key("j", t("skip")), back),
    state.writable && isPair && h("div.keys", {}, h("small", {}, t("instead", item.word2)),
      Object.entries(OTHERWISE).filter(([, decision]) => decision !== item.relation)
        .map(([letter, decision]) => key(letter, t(`decision.${decision}`), "small"))),
    isPair
      ? [h("h3", {}, t("reason")), reasonOf(item.reason), evidence(item.word1, item.word2)]
      : source(item),
  ];
}

export async function review({ relation = "", only = "" }, signal) {
  const queue = Queue.of(relation, only === "unsure");
  await queue.catchUp();
  const list = h("ol.queue.card"), detail = h("section.card.detail"), tally = h("span.tally");
  let busy = false;

  // A key that comes while a decision is being stored would judge a pair that nobody has seen.
  async function run(action) {
    if (busy || !action) return;
    busy = true;
    detail.setAttribute("aria-busy", "true");
    dismiss();
    await action().catch(complain);
    busy = false;
    detail.removeAttribute("aria-busy");
    draw();
  }

  function draw() {
    fill(list, queue.items.map((item, place) => h("li", {},
      state.writable && h("input", {
        type: "checkbox", checked: Boolean(item.ticked), "aria-label": t("tickOf", item.word1),
        onchange: () => run(async () => {
          item.ticked = !item.ticked;
          queue.place = place;
        }),
      }),
      button([
        h("span", {}, item.word1, h("i", {}, SIGNS[item.relation] ?? "="),
          item.word2.replace(/^(.{50}).{2,}$/su, "$1…")),
        verdictOf(item) || h("small", {}, t(`decision.${item.relation}`)),
      ], () => run(() => queue.move(place)), "row",
      { "aria-current": place === queue.place && "true", tabindex: -1 }))));
    list.hidden = !queue.items.length;
    fill(detail, detailOf(queue, (key) => run(actionsOf(queue)[key])));
    fill(tally, t("tally", number(queue.items.filter((item) => item.verdict).length)));
    const row = list.children[queue.place];
    if (row) list.scrollTop = row.offsetTop - list.clientHeight / 3;
  }

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || composing(event)) return;
    if (event.target.closest("input[type=text], select") || document.querySelector("dialog")) return;
    const key = ARROWS[event.key] ?? event.key.toLowerCase();
    const action = actionsOf(queue)[key];
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || "jk".includes(key)) run(action);
  }, { signal });

  draw();
  const kinds = [["", t("allRelations")], ...RELATIONS.map((r) => [r, t(`decision.${r}`)])];
  const certainties = [["", t("anyCertainty")], ["unsure", t("onlyUnsure")]];
  const filter = (name) => (value) => go("review", { relation, only, [name]: value });
  return [
    heading(t("review"), [state.writable ? tally : t("readOnlyHint"),
      pending(async () => t("leftToDo", ...(await leftToDo()).map((n) => number(n))))],
      choice(t("relation"), kinds, relation, filter("relation")),
      choice(t("certainty"), certainties, only, filter("only"))),
    h("div.columns.reviewing", {}, list, detail),
  ];
}
