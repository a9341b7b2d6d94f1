// The suggestions under review: where the editor is, what she decided, and the way back.

import { get } from "./api.js";
import { author, chosenAuthor, opened, state, tabId } from "./state.js";
import { newId, store, takeBack } from "./steps.js";

const PAGE = 30;
const BEST = 500; // terms, whose definitions are reviewed and whose progress is shown
const queues = new Map();
const keyOf = ({ word1, word2, relation }) => JSON.stringify([word1, word2, relation]);

/** Whom the service keeps rows for: an editor by her name or, until she has one, this tab. */
function reviewer() {
  if (!tabId.get()) tabId.set(newId());
  return chosenAuthor.get() || tabId.get();
}

const bestWords = async () => (await get("terms", { n: BEST })).map(({ word }) => word);

/** The text's definitions of the best terms, as rows of the queue. */
async function definitions() {
  const [words, all] = await Promise.all([bestWords(), get("definitions")]);
  const byWord = new Map(all.map((one) => [one.word, one]));
  return words.map((word) => byWord.get(word)).filter((one) => one && one.confidence < 1)
    .map((one) => ({ ...one, word1: one.word, word2: one.definition, relation: "define" }));
}

/** Of the best terms, how many still lack a parent or a definition that can be relied on. */
export async function leftToDo() {
  const [words, tree, sure] = await Promise.all(
    [bestWords(), get("hierarchy", { top: BEST }), get("definitions", { sure: true })]);
  const best = new Set(words), defined = new Set(sure.map(({ word }) => word));
  const concepts = tree.filter(({ word }) => best.has(word));
  return [
    concepts.length,
    concepts.filter(({ standing }) => !["sure", "decided"].includes(standing)).length,
    concepts.filter(({ word }) => !defined.has(word)).length,
  ];
}

function rowOf({ word1, word2 }, decision) {
  const tag = `@${opened().language}`;
  if (decision === "define") return [word1, word2 + tag, decision];
  return decision === "not define" ? [word1, tag, "define"] : [word1, word2, decision];
}

export class Queue {
  items = [];
  place = 0;
  steps = [];
  complete = false;

  constructor(relation, onlyUnsure) {
    this.relation = relation;
    this.onlyUnsure = onlyUnsure;
  }

  /** An editor's queue lasts as long as the tab, so a link and Back do not lose her place. */
  static of(relation, onlyUnsure) {
    const key = JSON.stringify([state.thesaurus, author(), relation, onlyUnsure]);
    if (!queues.has(key)) queues.set(key, new Queue(relation, onlyUnsure));
    return queues.get(key);
  }

  get item() {
    return this.items[this.place];
  }

  /** It asks from the start each time, since any decision, by anyone, shifts the service's list. */
  async extend() {
    const n = this.items.filter((item) => !item.verdict).length + PAGE;
    const wanted = { relation: this.relation, sure: !this.onlyUnsure, n, reviewer: reviewer() };
    const found = this.relation === "define"
      ? (await definitions()).filter(({ sure }) => !(sure && this.onlyUnsure)).slice(0, n)
      : await get("suggestions", wanted);
    const known = new Set(this.items.map(keyOf));
    this.items.push(...found.filter((item) => !known.has(keyOf(item))));
    this.complete = found.length < n;
  }

  /** The place after the last item is the end of the queue. */
  async move(place) {
    if (place >= this.items.length && !this.complete) await this.extend();
    this.place = Math.max(0, Math.min(place, this.items.length));
  }

  /** Decides the ticked rows or else this one, as one step. `choose` gives a row's decision. */
  async decide(choose) {
    const ticked = this.items.filter((item) => item.ticked);
    const items = ticked.length ? ticked : [this.item];
    const verdicts = items.map((item) => item.verdict);
    const rows = items.flatMap((item) => [
      // A denial of the relation alone would leave an earlier "unrelated" standing.
      ...(item.verdict && item.relation !== "define" && choose(item).startsWith("not ")
        ? [rowOf(item, "clear")] : []),
      rowOf(item, choose(item)),
    ]);
    const done = await store(rows);
    if (done.changed) this.steps.push({ ...done, items, verdicts });
    for (const item of items) Object.assign(item, { ticked: false, verdict: done.kept ? "kept" : choose(item) });
    await this.move(this.items.indexOf(items.at(-1)) + 1);
  }

  async undo() {
    const last = this.steps.at(-1);
    await takeBack(last);
    this.steps.pop();
    last.items.forEach((item, i) => { item.verdict = last.verdicts[i]; });
    this.place = this.items.indexOf(last.items[0]);
  }

  /** Drops the verdicts of steps that were undone elsewhere. */
  async catchUp() {
    if (!this.items.length) return this.extend();
    if (!this.steps.length) return;
    const stored = new Set((await get("steps", { author: author(), n: 10000 })).map(({ step }) => step));
    for (const { items, verdicts } of this.steps.filter(({ step }) => !stored.has(step)).reverse()) {
      items.forEach((item, i) => { item.verdict = verdicts[i]; });
    }
    this.steps = this.steps.filter(({ step }) => stored.has(step));
  }
}
