// The card that holds the graph view.

import { get } from "./api.js";
import { h, save } from "./dom.js";
import { openEvidence } from "./evidence.js";
import { language, t } from "./language.js";
import { complain } from "./notices.js";
import { button, card, choice, empty, pending } from "./parts.js";
import { go } from "./routes.js";
import { state } from "./state.js";

const OVERVIEW = 120; // words
let size = "30"; // kept from page to page

/** The picture that a route gives. `tool` makes one more control, given a way to ask again. */
export function canvasCard(route, parameters, tool = () => null) {
  let view;
  const body = pending(async () => {
    const picture = await get(route, parameters());
    view = null;
    if (picture.nodes.length < 2) return empty(t("noGraph"));
    const canvas = h("div.canvas");
    // The view scrolls to its centre, which it can do only once it is on the page.
    const watcher = new ResizeObserver(() => {
      if (!canvas.clientWidth) return;
      watcher.disconnect();
      view = KgtGraph.draw(canvas, picture, {
        onWord: (next) => go("term", { word: next }),
        onLink: openEvidence,
        language: language(),
      });
    });
    watcher.observe(canvas);
    return canvas;
  });
  const saver = (extension, make) => button(extension.toUpperCase(), async () => {
    try {
      if (view) save(await make(), `${parameters().word ?? state.thesaurus}.${extension}`);
    } catch (error) {
      complain(error);
    }
  }, "small", { title: t("saveAs", extension.toUpperCase()) });
  return card("picture", t("graph"), body, tool(body.reload),
    saver("svg", () => new Blob([view.svg()], { type: "image/svg+xml" })),
    saver("png", () => view.png()));
}

/** The graph around a word or, without one, the overview. */
export function pictureCard(word) {
  const sizes = ["15", "30", "50", "80"].map((n) => [n, t("words", n)]);
  return canvasCard("graph", () => ({ word, n: word ? size : OVERVIEW }), (reload) =>
    word && choice(t("graphSize"), sizes, size, (n) => { size = n; reload(); }));
}
