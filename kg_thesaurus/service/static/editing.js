// The forms that ask for decisions.

import { get } from "./api.js";
import { ask, field, openForm, textInput } from "./dialogs.js";
import { h } from "./dom.js";
import { finder } from "./finder.js";
import { t } from "./language.js";
import { choice } from "./parts.js";
import { address, go } from "./routes.js";
import { refresh } from "./state.js";
import { announce, store } from "./steps.js";

/** Stores rows, and then shows the page of `term`, or this page afresh. */
export async function apply(rows, term) {
  announce(await store(rows));
  if (term && address("term", { word: term }) !== location.hash) go("term", { word: term });
  else refresh();
}

/** The row that adds a term, if the thesaurus lacks it and the editor agrees. */
export async function adding(word) {
  const error = await get("word", { word }).then(() => null, (failed) => failed);
  if (!error) return [];
  if (error.status !== 404) throw error;
  const near = error.suggestions.length > 0 && h("p", {}, t("didYouMean"), " ", error.suggestions.join(", "));
  if (await ask(t("unknownOf", word), [near, h("p.hint", {}, t("addHint"))], t("addIt"))) {
    return [[word, "", "add"]];
  }
  throw new Error(t("unknownOf", word));
}

export function addTerm(text = "") {
  const input = textInput(text);
  openForm(t("addTerm"), [field(t("term"), input), h("p.hint", {}, t("addHint"))], () =>
    apply([[input.value.trim(), "", "add"]], input.value.trim()));
}

export function renameTerm(word) {
  const input = textInput(word);
  openForm(t("renameOf", word), [field(t("newText"), input), h("p.hint", {}, t("renameHint"))],
    () => apply([[word, input.value.trim(), "rename"]]));
}

export function mergeTerm(word) {
  const other = finder(t("mergeInto"));
  openForm(t("mergeOf", word), [field(t("mergeInto"), other), h("p.hint", {}, t("mergeHint"))],
    () => apply([[word, other.input.value.trim(), "merge"]]), t("merge"));
}

export function removeTerm(word) {
  openForm(t("removeOf", word), h("p.hint", {}, t("removeHint")),
    () => apply([[word, "", "remove"]]), t("remove"));
}

const KINDS = ["broader", "narrower", "synonym", "opposite", "abbreviation", "variant", "related"];

export function relate(word, text = "") {
  const kinds = KINDS.map((kind) => [kind, t(`role.${kind}`)]);
  const kind = choice(t("relation"), kinds, "broader");
  const other = finder(t("otherTerm"));
  other.input.value = text;
  openForm(t("relateOf", word), [field(t("relation"), kind), field(t("otherTerm"), other)],
    async () => {
      const typed = other.input.value.trim();
      await apply([...await adding(typed), [word, typed, kind.value]]);
    });
}

export function nameGroup({ id, name }) {
  const input = textInput(name ?? "", { required: false });
  openForm(t("nameGroup"), [field(t("name"), input), h("p.hint", {}, t("nameHint"))], () =>
    apply([[id, input.value.trim(), "name"]]));
}

/** Puts a concept under another, in place of the one that it is under. */
export const moving = (word, from, to) =>
  [...(from && from !== to ? [[word, from, "not broader"]] : []), [word, to, "broader"]];

export function move(word, from) {
  const other = finder(t("moveUnder"));
  openForm(t("moveOf", word), field(t("moveUnder"), other), async () => {
    const typed = other.input.value.trim();
    await apply([...await adding(typed), ...moving(word, from, typed)]);
  }, t("move"));
}

/** `kind` is define, note or label. */
export function describeTerm(word, kind, language, text = "") {
  const input = kind === "label" ? textInput(text) : h("textarea", { rows: 5, required: true }, text);
  const tag = textInput(language, { pattern: "[A-Za-z]{2,3}(-[A-Za-z0-9]+)*" });
  openForm(t(`${kind}Of`, word), [field(t(`field.${kind}`), input), field(t("languageTag"), tag)],
    () => apply([[word, `${input.value.trim()}@${tag.value.trim().toLowerCase()}`, kind]]));
}
