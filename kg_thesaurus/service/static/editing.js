// Storing decisions, and the forms that ask for them.

import { post } from "./api.js";
import { field, openForm, textInput } from "./dialogs.js";
import { h } from "./dom.js";
import { finder } from "./finder.js";
import { t } from "./language.js";
import { complain, notify } from "./notices.js";
import { button, choice } from "./parts.js";
import { address, go } from "./routes.js";
import { refresh } from "./state.js";

export const store = (word1, word2, decision) =>
  post("decisions", { decisions: [{ word1, word2, decision }] });

export async function undo() {
  try {
    notify(t((await post("undo")).changed ? "undone" : "unchanged"));
    refresh();
  } catch (error) {
    complain(error);
  }
}

/** Stores a decision, and then shows the page of `term`, or this page afresh. */
async function apply(word1, word2, decision, term) {
  const { changed, notes = [] } = await store(word1, word2, decision);
  if (changed) notify([t("saved"), ...notes].join(" "), button(t("undo"), undo));
  else notify([t("unchanged"), ...notes].join(" "));
  if (term && address("term", { word: term }) !== location.hash) go("term", { word: term });
  else refresh();
}

export const decide = (word1, word2, decision) => apply(word1, word2, decision).catch(complain);

export function addTerm(text = "") {
  const input = textInput(text);
  openForm(t("addTerm"), [field(t("term"), input), h("p.hint", {}, t("addHint"))], () =>
    apply(input.value.trim(), "", "add", input.value.trim()));
}

export function renameTerm(word) {
  const input = textInput(word);
  openForm(t("renameOf", word), [field(t("newText"), input), h("p.hint", {}, t("renameHint"))],
    () => apply(word, input.value.trim(), "rename"));
}

export function mergeTerm(word) {
  const other = finder(t("mergeInto"));
  openForm(t("mergeOf", word), [field(t("mergeInto"), other), h("p.hint", {}, t("mergeHint"))],
    () => apply(word, other.input.value.trim(), "merge"), t("merge"));
}

export function removeTerm(word) {
  openForm(t("removeOf", word), h("p.hint", {}, t("removeHint")), () => apply(word, "", "remove"),
    t("remove"));
}

const KINDS = ["broader", "narrower", "synonym", "opposite", "abbreviation", "variant", "related"];

export function relate(word, text = "") {
  const kinds = KINDS.map((kind) => [kind, t(`role.${kind}`)]);
  const kind = choice(t("relation"), kinds, "broader");
  const other = finder(t("otherTerm"));
  other.input.value = text;
  openForm(t("relateOf", word), [field(t("relation"), kind), field(t("otherTerm"), other)],
    () => apply(word, other.input.value.trim(), kind.value));
}

export function nameGroup({ id, name }) {
  const input = textInput(name ?? "", { required: false });
  openForm(t("nameGroup"), [field(t("name"), input), h("p.hint", {}, t("nameHint"))], () =>
    apply(id, input.value.trim(), "name"));
}
