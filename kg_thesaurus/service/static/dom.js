// Building elements. Strings always become text nodes, so that data is never read as markup.

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** h("a.chip", {href, onclick}, "text"). Children that are null, false or "" are left out. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

/** Whether a key belongs to an input method. Safari ends the composition before its Enter. */
export const composing = (event) => event.isComposing || event.keyCode === 229;

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
