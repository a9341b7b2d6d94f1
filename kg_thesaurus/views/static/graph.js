/* The graph view: shows a picture from Thesaurus.graph, and makes it answer pointer and keys. */
"use strict";

window.KgtGraph = (() => {
  const REACH = 8; // how near to a link the pointer must be, in pixels
  const PNG_SCALE = 3;
  const PNG_SIDE = 8000; // the longest side, in pixels
  const JAPANESE = {
    related: "関連語", synonym: "同義語", abbreviation: "略語", variant: "異表記",
    broader: "上位語", opposite: "対義語", score: "スコア", frequency: "出現頻度",
    similarity: "類似度", "co-occurrences": "共起回数", "accepted by an editor": "編集者が承認",
  };
  const SIGNS = { related: "—", broader: "→", opposite: "↔" };

  function element(tag, className, text = "") {
    return Object.assign(document.createElement(tag), { className, textContent: text });
  }

  /** From a point to the line between two nodes. */
  function distance(point, a, b) {
    const [dx, dy] = [b.x - a.x, b.y - a.y];
    const along = ((point.x - a.x) * dx + (point.y - a.y) * dy) / (dx * dx + dy * dy);
    const share = Math.max(0, Math.min(1, along));
    return Math.hypot(a.x + share * dx - point.x, a.y + share * dy - point.y);
  }

  async function rasterise(source, { width, height }) {
    const image = new Image();
    image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(source)}`;
    await image.decode();
    const scale = Math.min(PNG_SCALE, PNG_SIDE / Math.max(width, height));
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [width * scale, height * scale];
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    return new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
  }

  /** Replace the container's content by the picture. Gives {svg(), png()}, which make its files. */
  function draw(container, picture, { onWord, onLink, language } = {}) {
    const say = (text) => (language === "ja" && JAPANESE[text]) || text;
    const parsed = new DOMParser().parseFromString(picture.svg, "image/svg+xml");
    for (const text of parsed.querySelectorAll("[data-en]")) {
      if (language) text.textContent = text.dataset[language === "ja" ? "ja" : "en"];
    }
    const source = new XMLSerializer().serializeToString(parsed);
    const svg = document.importNode(parsed.documentElement, true);
    const title = svg.querySelector("title"); // it would hover over everything
    svg.setAttribute("role", "group");
    svg.setAttribute("aria-label", title.textContent);
    title.remove();
    const { width, height } = svg.viewBox.baseVal;
    // On a phone, or with many words, it scrolls rather than shrink past reading.
    const least = innerWidth < 760 || picture.nodes.length > 40 ? 0.85 : 0.65;
    svg.style.minWidth = `${Math.round(least * width)}px`;

    const [frame, scroll, tip] = ["graph", "scroll", "tip"].map((n) => element("div", `kgt-${n}`));
    tip.hidden = true;
    tip.setAttribute("role", "tooltip");
    scroll.append(svg);
    frame.append(scroll, tip);
    container.replaceChildren(frame);
    scroll.scrollLeft = (scroll.scrollWidth - scroll.clientWidth) / 2;

    const shapes = (name) => svg.querySelectorAll(`.kgt-${name}`);
    const words = new Map();
    shapes("word").forEach((shape, place) => {
      const node = picture.nodes[place];
      const count = node.count ? [`${say("frequency")} ${node.count.toLocaleString("en")}`] : [];
      const act = () => onWord?.(node.word);
      words.set(node.word, { shape, node, act, lines: [node.word, ...count], lit: [shape] });
      shape.dataset.word = node.word;
    });
    const links = [...shapes("link")].map((shape, place) => {
      const link = picture.links[place];
      const [a, b] = [words.get(link.word1), words.get(link.word2)];
      a.lit.push(shape, b.shape);
      b.lit.push(shape, a.shape);
      const plain = link.relation === "related";
      const lines = [
        `${link.word1} ${SIGNS[link.relation] ?? "="} ${link.word2}`,
        `${say(link.relation)}, ${say("score")} ${link.score.toFixed(2)}`,
        plain ? link.reason.replace(/[a-z][a-z -]*[a-z]/g, say) : link.reason,
      ];
      const act = () => onLink?.(link);
      return { shape, a: a.node, b: b.node, act, lines, lit: [shape, a.shape, b.shape] };
    });

    /** The word under the pointer, or else the nearest link: links cross, so shapes cannot say. */
    function pointedAt(event) {
      const shape = event.target.closest(".kgt-word");
      if (shape) return words.get(shape.dataset.word);
      const matrix = svg.getScreenCTM();
      const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(matrix.inverse());
      let [best, least] = [null, REACH / matrix.a];
      for (const link of links) {
        const gap = distance(point, link.a, link.b);
        if (gap <= least) [best, least] = [link, gap];
      }
      return best;
    }

    /** Light up a word or a link, and describe it beside a point of the window. */
    function show(item, x, y) {
      for (const shape of shapes("lit")) shape.classList.remove("kgt-lit");
      frame.classList.toggle("kgt-focused", Boolean(item?.node));
      frame.classList.toggle("kgt-on-link", Boolean(item?.a));
      tip.hidden = !item;
      if (!item) return;
      for (const shape of item.lit) shape.classList.add("kgt-lit");
      tip.replaceChildren(...item.lines.map((line, n) => element(n ? "span" : "b", "", line)));
      const box = frame.getBoundingClientRect();
      const above = y - box.top - tip.offsetHeight - 14;
      tip.style.left = `${Math.max(0, Math.min(x - box.left + 12, box.width - tip.offsetWidth))}px`;
      tip.style.top = `${above < 0 ? y - box.top + 24 : above}px`;
    }

    svg.addEventListener("pointermove", (e) => show(pointedAt(e), e.clientX, e.clientY));
    svg.addEventListener("mouseleave", () => show(null));
    svg.addEventListener("click", (event) => {
      const item = pointedAt(event);
      show(item, event.clientX, event.clientY);
      item?.act();
    });

    // Tab goes through the words. On one, the arrow keys go through its links.
    for (const word of words.values()) {
      const own = [word, ...links.filter((link) => word.lit.includes(link.shape)).reverse()];
      let place = 0;
      const point = (step) => {
        place = (step + own.length) % own.length;
        const box = own[place].shape.getBoundingClientRect();
        show(own[place], box.left + box.width / 2, box.top + (place ? box.height / 2 : 0));
      };
      word.shape.setAttribute("tabindex", "0");
      word.shape.setAttribute("role", "button");
      word.shape.setAttribute("aria-label", word.node.word);
      word.shape.addEventListener("keydown", (event) => {
        if (event.altKey || event.ctrlKey || event.metaKey) return;
        if (event.key === "Enter" || event.key === " ") own[place].act();
        else if (event.key === "ArrowRight") point(place + 1);
        else if (event.key === "ArrowLeft") point(place - 1);
        else return;
        event.preventDefault();
      });
      word.shape.addEventListener("focus", () => point(0));
    }
    frame.addEventListener("focusout", () => show(null));

    return { svg: () => source, png: () => rasterise(source, { width, height }) };
  }

  return { draw };
})();
