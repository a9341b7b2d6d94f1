// A figure for a paper: the network of the terms that occur together.

import { field, textInput } from "../dialogs.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { choice, heading, posChoice } from "../parts.js";
import { canvasCard } from "../picture.js";
import { go } from "../routes.js";

export async function figure({ n = "60", by = "termhood", pos = "noun", field: name = "", value = "" }) {
  const controls = {
    n: choice(t("graphSize"), ["30", "60", "100", "150"].map((size) => [size, t("words", size)]), n),
    by: choice(t("chosenBy"), ["termhood", "count"].map((way) => [way, t(`by.${way}`)]), by),
    pos: posChoice(pos === "all" ? "" : pos),
    field: textInput(name, { required: false, placeholder: "category" }),
    value: textInput(value, { required: false }),
  };
  const labels = { n: "graphSize", by: "chosenBy", pos: "pos", field: "onlyField", value: "onlyValue" };
  function onsubmit(event) {
    event.preventDefault();
    const chosen = Object.fromEntries(Object.entries(controls).map(([key, own]) => [key, own.value]));
    go("figure", { ...chosen, pos: chosen.pos || "all" });
  }
  return [
    heading(t("figure"), t("figureHint")),
    h("form.filters", { onsubmit },
      Object.entries(controls).map(([key, control]) => field(t(labels[key]), control)),
      h("button.primary", { type: "submit" }, t("draw"))),
    canvasCard("network", () => ({ n, by, pos: pos === "all" ? "" : pos, field: name, value })),
  ];
}
