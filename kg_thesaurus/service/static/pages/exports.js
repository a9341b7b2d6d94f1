// Downloading the thesaurus.

import { fetchFile } from "../api.js";
import { fill, h, save } from "../dom.js";
import { t } from "../language.js";
import { complain } from "../notices.js";
import { button, card, heading } from "../parts.js";
import { worded } from "../phrases.js";
import { state } from "../state.js";

const FORMATS = ["skos", "review", "csv", "solr", "opensearch", "querqy", "graphml", "backup"];

async function download(format, control) {
  const fallback = `${state.thesaurus}-${format}`;
  fill(control, t("preparing")).disabled = true;
  try {
    const reply = await fetchFile("export", { format });
    const named = /filename="?([^";]+)/.exec(reply.headers.get("Content-Disposition") ?? "");
    save(await reply.blob(), named?.[1] ?? fallback);
    fill(control.nextSibling, worded(decodeURIComponent(reply.headers.get("Kgt-Notes") ?? "")));
  } catch (error) {
    complain(error);
  }
  fill(control, t("download")).disabled = false;
}

export async function exportsPage() {
  return [
    heading(t("export"), t("exportHint")),
    h("div.formats", {}, FORMATS.map((format) => card(format, t(`format.${format}`), [
      h("p.hint", {}, t(`about.${format}`)),
      button(t("download"), (event) => download(format, event.currentTarget)),
      h("p.warning", { role: "status" }),
    ]))),
  ];
}
