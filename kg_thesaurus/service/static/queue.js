// The suggestions under review: where the editor is, what she decided, and the way back.

import { get, post } from "./api.js";
import { store } from "./editing.js";

const PAGE = 60;
const OVERLAP = 20; // one decision can settle other suggestions, which shifts the service's list
const keyOf = ({ word1, word2, relation }) => JSON.stringify([word1, word2, relation]);

export class Queue {
  items = [];
  place = 0;
  steps = [];
  complete = false;

  constructor(relation, onlyUnsure) {
    this.relation = relation;
    this.onlyUnsure = onlyUnsure;
  }

  get item() {
    return this.items[this.place];
  }

  async extend() {
    const offset = Math.max(0, this.items.filter((item) => !item.verdict).length - OVERLAP);
    const wanted = { relation: this.relation, sure: !this.onlyUnsure, n: PAGE, offset };
    const found = await get("suggestions", wanted);
    const known = new Set(this.items.map(keyOf));
    this.items.push(...found.filter((item) => !known.has(keyOf(item))));
    this.complete = found.length < PAGE;
  }

  /** The place after the last item is the end of the queue. */
  async move(place) {
    if (place >= this.items.length && !this.complete) await this.extend();
    this.place = Math.max(0, Math.min(place, this.items.length));
  }

  async decide(decision) {
    const { item, place } = this;
    const { changed } = await store(item.word1, item.word2, decision);
    if (changed) this.steps.push({ place, verdict: item.verdict });
    item.verdict = decision;
    await this.move(place + 1);
  }

  async undo() {
    await post("undo");
    const { place, verdict } = this.steps.pop();
    this.place = place;
    this.item.verdict = verdict;
  }
}
