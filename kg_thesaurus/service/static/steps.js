// Storing decisions as named steps, which can be retried, undone and redone.

import { get, post } from "./api.js";
import { ask } from "./dialogs.js";
import { h } from "./dom.js";
import { number, t, time } from "./language.js";
import { complain, notify } from "./notices.js";
import { button } from "./parts.js";
import { author, refresh } from "./state.js";

export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** A row is [word1, word2, decision]. */
export function describe([word1, word2, decision]) {
  const what = `${[word1, word2?.replace(/@[\w-]+$/, "")].filter(Boolean).join(" – ")}`;
  return `${what}: ${t(`decision.${decision}`)}`;
}

const nameOf = (rows) => (rows.length
  ? describe(rows[0]) + (rows.length > 1 ? t("andMore", number(rows.length - 1)) : "")
  : t("aFile"));

const overrule = (conflicts) => ask(t("conflict"), h("ul.conflicts", {}, conflicts.map((one) =>
  h("li", {}, t("decidedBy", one.by, time(one.at)),
    h("strong", {}, describe([one.word1, one.word2, one.decision]))))),
t("replaceTheirs"), t("keepTheirs"));

/** The id makes it safe to send again when a reply is lost. */
const twice = (path, body) => post(path, body).catch((error) => {
  if (error.status !== 0) throw error;
  return post(path, body);
});

/**
 * Stores rows as one step. If that would overrule a decision that is not among those `seen`, the
 * editor chooses, and `kept` says that she let it stand.
 */
export async function store(rows, seen = []) {
  const decisions = rows.map(([word1, word2, decision]) => ({ word1, word2, decision }));
  const step = newId();
  for (;;) {
    try {
      return { step, rows, notes: [], ...await twice("decisions", { decisions, step, seen }) };
    } catch (error) {
      if (!error.conflicts?.length) throw error;
      if (!await overrule(error.conflicts)) return { changed: 0, kept: true, notes: [] };
      seen = [...seen, ...error.conflicts];
    }
  }
}

export const takeBack = ({ step }) => twice("undo", { step });

/** Says what a step did, and offers to take back just that one. */
export function announce(done) {
  const text = done.changed ? t("saved", nameOf(done.rows)) : t(done.kept ? "kept" : "unchanged");
  notify([text, ...done.notes].join(" "),
    done.changed > 0 && button(t("undo"), (event) => undo(event, done)));
}

export async function decide(rows, seen) {
  try {
    announce(await store(rows, seen));
    refresh();
  } catch (error) {
    complain(error);
  }
}

let busy = false;

/** Takes back a step or, without one, the author's last. A double click counts once. */
export async function undo(event, given) {
  if (busy || event?.detail > 1) return;
  busy = true;
  try {
    const [last] = given ? [] : await get("steps", { author: author(), n: 1 });
    const done = given ?? (last && { step: last.step, rows: last.decisions });
    if (done) await takeBack(done);
    notify(done ? t("undone", nameOf(done.rows)) : t("nothingToUndo"), done?.rows.length > 0 &&
      button(t("redo"), (again) => again.detail < 2 && decide(done.rows)));
    refresh();
  } catch (error) {
    complain(error);
  }
  busy = false;
}
