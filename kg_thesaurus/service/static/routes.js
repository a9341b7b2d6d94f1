// Addresses, which look like #/thesaurus/page?word=index.

import { state } from "./state.js";

export function queryOf(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export const address = (page, parameters = {}, thesaurus = state.thesaurus) =>
  `#/${encodeURIComponent(thesaurus)}/${page}${queryOf(parameters)}`;

export function go(page, parameters, thesaurus) {
  location.hash = address(page, parameters, thesaurus);
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function current() {
  const [path, ...query] = location.hash.split("?");
  const [, thesaurus = "", page] = path.split("/");
  const parameters = Object.fromEntries(new URLSearchParams(query.join("?")));
  return { thesaurus: decoded(thesaurus), page: page || "survey", parameters };
}
