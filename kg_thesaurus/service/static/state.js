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

// A tab keeps its own name. A new one starts with the name that was last chosen.
const lastAuthor = remembered("localStorage", "kgt.author");
const tabAuthor = remembered("sessionStorage", "kgt.tabAuthor");
if (!tabAuthor.get()) tabAuthor.set(JSON.stringify(lastAuthor.get()));
export const chosenAuthor = {
  get: () => JSON.parse(tabAuthor.get()),
  set(name) {
    lastAuthor.set(name);
    tabAuthor.set(JSON.stringify(name));
  },
};
export const chosenLanguage = remembered("localStorage", "kgt.language");
export const tabId = remembered("sessionStorage", "kgt.tab");
export const token = remembered("sessionStorage", "kgt.token");

export const author = () => chosenAuthor.get() || state.author;

/** Draw the bar and the page again, from what is stored now. */
export const refresh = () => window.dispatchEvent(new Event("kgt:refresh"));

export const opened = () => state.thesauri.find(({ name }) => name === state.thesaurus);

// A new tab gets the token from those that are open, so that it is never written to the disk.
const tabs = new BroadcastChannel("kgt.token");
tabs.onmessage = ({ data }) => {
  if (!data && token.get()) tabs.postMessage(token.get());
  if (data && !token.get()) {
    token.set(data);
    refresh();
  }
};
if (!token.get()) tabs.postMessage("");
