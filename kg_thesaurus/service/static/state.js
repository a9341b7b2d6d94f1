// What the pages share, and what this browser remembers.

export const state = { thesauri: [], thesaurus: null, writable: false, author: "" };

function remembered(storage, key) {
  let value = "";
  try {
    value = window[storage].getItem(key) ?? "";
  } catch {
    // Where storage is forbidden, the value lasts as long as the page.
  }
  return {
    get: () => value,
    set(given) {
      value = given;
      try {
        window[storage].setItem(key, given);
      } catch {
        // As above.
      }
    },
  };
}

export const chosenAuthor = remembered("localStorage", "kgt.author");
export const chosenLanguage = remembered("localStorage", "kgt.language");
export const token = remembered("sessionStorage", "kgt.token");

export const author = () => chosenAuthor.get() || state.author;

/** Draw the bar and the page again, from what is stored now. */
export const refresh = () => window.dispatchEvent(new Event("kgt:refresh"));
