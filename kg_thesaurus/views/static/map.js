/* The page that `kgt map` writes: search, moving on and saving, among the pictures that it holds. */
"use strict";

(async () => {
  const byId = (id) => document.getElementById(id);
  const language = document.documentElement.lang === "ja" ? "ja" : "en";
  const TEXTS = {
    en: {
      start: "Start", find: "Find a word", svg: "Save SVG", png: "Save PNG",
      hint: "Click a word to move on; those in italics lead no further. Point at a link for its reason.",
      missing: (word) => `This file does not have “${word}”. Run kgt map with that word.`,
      edge: (word) => `This file has no picture around “${word}”. Run kgt map with that word.`,
    },
    ja: {
      start: "最初の図", find: "語を検索", svg: "SVG で保存", png: "PNG で保存",
      hint: "語をクリックすると、その語の図に移ります（斜体の語には図がありません）。線を指すと根拠が出ます。",
      missing: (word) => `「${word}」はこのファイルにありません。その語で kgt map を実行してください。`,
      edge: (word) => `「${word}」を中心とする図はありません。その語で kgt map を実行してください。`,
    },
  }[language];
  for (const id of ["start", "svg", "png"]) byId(id).textContent = TEXTS[id];
  byId("find").placeholder = byId("find").ariaLabel = TEXTS.find;

  const bytes = Uint8Array.from(atob(byId("pictures").textContent), (c) => c.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const [pictures, forms] = await new Response(unpacked).json();
  // Each word's own picture, or else the first one that shows it.
  const homes = new Map(pictures.filter((p) => p.centre).map((p) => [p.centre, p]));
  for (const picture of pictures) {
    for (const { word } of picture.nodes) if (!homes.has(word)) homes.set(word, picture);
  }
  let view, shown;

  const tell = (text) => { byId("status").textContent = text; };
  const go = (word) => { location.hash = new URLSearchParams({ word }); };

  function render() {
    const word = new URLSearchParams(location.hash.slice(1)).get("word");
    shown = homes.get(word) ?? pictures[0];
    view = KgtGraph.draw(byId("map"), shown, {
      language,
      onWord: (next) => (homes.get(next).centre === next ? go(next) : tell(TEXTS.edge(next))),
      onLink: (link) => tell(`${link.word1} — ${link.word2}: ${link.reason}`),
    });
    for (const shape of byId("map").querySelectorAll(".kgt-word")) {
      shape.classList.toggle("kgt-end", homes.get(shape.dataset.word).centre !== shape.dataset.word);
    }
    document.title = byId("title").textContent = byId("map").querySelector("svg").ariaLabel;
    if (!word || shown.centre === word) return tell(TEXTS.hint);
    tell(homes.has(word) ? TEXTS.edge(word) : TEXTS.missing(word));
    [...byId("map").querySelectorAll(".kgt-word")].find((s) => s.dataset.word === word)?.focus();
  }

  const fold = (text) => text.normalize("NFKC").toLowerCase().trim();
  const folded = [...[...homes.keys()].map((word) => [word, word]), ...forms]
    .map(([form, word]) => [fold(form), word]);

  /** The words that have the text: itself, then those that start with it, then the others. */
  function matches(text) {
    const key = fold(text);
    const rank = ([own, word]) => (word === text ? 0 : own === key ? 1 : own.startsWith(key) ? 2 : 3);
    const found = key ? folded.filter(([own]) => own.includes(key)) : [];
    return [...new Set(found.sort((a, b) => rank(a) - rank(b)).map(([, word]) => word))];
  }

  function save(blob, extension) {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(blob);
    link.download = `${shown.centre ?? "overview"}.${extension}`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  }

  byId("find").addEventListener("input", (event) => {
    const words = matches(event.target.value);
    byId("words").replaceChildren(...words.slice(0, 12).map((word) => new Option("", word)));
    if (event.inputType === "insertReplacementText" && words.length) go(words[0]);
  });
  byId("search").addEventListener("submit", (event) => {
    event.preventDefault();
    const text = byId("find").value;
    const [word] = matches(text);
    if (word) go(word);
    else if (text.trim()) tell(TEXTS.missing(text));
  });
  byId("svg").addEventListener("click", () => {
    save(new Blob([view.svg()], { type: "image/svg+xml" }), "svg");
  });
  byId("png").addEventListener("click", async () => save(await view.png(), "png"));
  addEventListener("hashchange", render);
  render();
})();
