// The language of the interface, and numbers and times written in it.

import { chosenLanguage } from "./state.js";
import { TEXTS } from "./texts.js";

export const language = () =>
  (chosenLanguage.get() || navigator.language).startsWith("ja") ? "ja" : "en";

/** A text by its key, with {0}, {1} and so on filled in. */
export function t(key, ...values) {
  const text = Object.hasOwn(TEXTS, key) ? TEXTS[key][language() === "ja" ? 1 : 0] : key;
  return text.replace(/\{(\d)\}/g, (_, place) => values[place]);
}

export function number(value, digits = 0) {
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return value == null ? "–" : value.toLocaleString(language(), options);
}

export function time(text) {
  const date = new Date(text ?? NaN);
  if (Number.isNaN(date.getTime())) return text ?? "";
  return date.toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });
}
