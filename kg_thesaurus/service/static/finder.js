// A text box that offers terms as one types.

import { get } from "./api.js";
import { composing, fill, h } from "./dom.js";
import { number, t } from "./language.js";

const PAUSE = 90; // milliseconds without a key, before the service is asked
let made = 0;

/** With `choose`, a choice or Enter calls it. Without, the box is a field of a form. */
export function finder(label, choose) {
  const id = `finder-${++made}`;
  const list = h("ul.offers", { id, role: "listbox", "aria-label": label, hidden: true });
  const input = h("input", {
    type: "text", role: "combobox", placeholder: label, required: !choose, autocomplete: "off",
    autocapitalize: "off", spellcheck: "false", "aria-label": label, "aria-controls": id,
    "aria-autocomplete": "list", "aria-expanded": "false",
  });
  let offers = [], active = -1, turn = 0, timer;

  function highlight(place) {
    active = place;
    offers.forEach((_, i) => list.children[i].setAttribute("aria-selected", i === place));
    if (place < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", `${id}-${place}`);
  }

  function show(found, message) {
    offers = found;
    fill(list, message ? h("li.none", {}, message) : found.map(({ word, count }, i) =>
      h("li", { id: `${id}-${i}`, role: "option", onclick: (event) => take(event, word) },
        h("span", {}, word), h("small", {}, number(count)))));
    list.hidden = !list.children.length;
    input.setAttribute("aria-expanded", !list.hidden);
    highlight(-1);
  }

  function close() {
    turn++;
    clearTimeout(timer);
    show([]);
  }

  function take(event, word) {
    event.preventDefault();
    close();
    input.value = choose ? "" : word;
    if (choose) input.blur();
    choose?.(word);
  }

  function ask() {
    const prefix = input.value.trim(), mine = ++turn;
    clearTimeout(timer);
    highlight(-1);
    if (!prefix) return close();
    timer = setTimeout(async () => {
      try {
        const found = await get("complete", { prefix, n: 10 });
        if (mine === turn) show(found, !found.length && t("noMatch"));
      } catch (error) {
        if (mine === turn) show([], error.message);
      }
    }, PAUSE);
  }

  input.addEventListener("input", (event) => (event.isComposing ? close() : ask()));
  input.addEventListener("compositionend", ask);
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus
  input.addEventListener("keydown", (event) => {
    if (composing(event)) return;
    if (["ArrowDown", "ArrowUp"].includes(event.key) && offers.length) {
      event.preventDefault();
      const next = event.key === "ArrowDown" ? active + 1 : Math.max(active, 0) - 1;
      highlight((next + offers.length) % offers.length);
    } else if (event.key === "Escape" && !list.hidden) {
      event.preventDefault();
      close();
    } else if (event.key === "Enter") {
      if (active >= 0) take(event, offers[active].word);
      else if (choose && input.value.trim()) take(event, input.value.trim());
      else close();
    }
  });
  return Object.assign(h("div.finder", {}, input, list), { input });
}
