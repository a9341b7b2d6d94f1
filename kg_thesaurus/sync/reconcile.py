"""Fit a new draft to the stored thesaurus: its words' identities, and the editor's decisions."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np

from kg_thesaurus.graph.connection import Row
from kg_thesaurus.graph.draft import Draft, Lists
from kg_thesaurus.graph.edits import TermEdits, edit_of, is_hidden
from kg_thesaurus.graph.fields import Word
from kg_thesaurus.relations.relation import Relation, renamed
from kg_thesaurus.terms import identity
from kg_thesaurus.text.normalise import fold


def adopt(
    draft: Draft,
    stored: Mapping[str, Row],
    decided: Collection[str],
    edits: TermEdits,
    stop_words: Collection[str] = (),
    *,
    same_keys: bool = False,
) -> tuple[Draft, dict[str, str]]:
    """The draft under stored keys, and the stored key for each of its own.

    Renamed, merged and removed words are treated as the editor said. A word that is in
    `decided` stays, with a count of 0, even if the draft lacks it; only a stop word leaves.
    """
    draft, absorbed = _respelt(draft, edits.respellings)
    spelt = [{"text": word.word, "forms": word.forms} for word in draft.words]
    keys = identity.identify(draft.keys, spelt, stored, decided, same_keys=same_keys)
    words, private = [], {}
    for own, key, word in zip(draft.keys, keys, draft.words, strict=True):
        if "renamed" in edit_of(stored.get(key, {})):
            word = replace(word, word=stored[key]["text"])
        brought = draft.private.get(own, {})  # from a backup
        current = brought.get("kgt_key") or own
        was = identity.earlier_texts(stored.get(key, brought), word.word)
        words.append(word)
        private[key] = {**brought, "kgt_key": None if current == key else current, "kgt_was": was}
    renamed = dict(zip(draft.keys, keys, strict=True))
    renamed.update((key, renamed[into]) for key, into in absorbed.items())
    homes = [-1 if is_hidden(stored.get(key, {})) else i for i, key in enumerate(keys)]
    draft = _regrouped(replace(draft, keys=keys, words=words, private=private), homes)

    stopped, present, taken = set(map(fold, stop_words)), set(draft.keys), set(draft.texts)
    missing = [
        key
        for key in sorted(decided)
        if key not in present
        and not is_hidden(stored[key])
        and ("retired" not in stored[key] or stored[key]["text"] not in taken)
        and stopped.isdisjoint(map(fold, stored[key]["forms"]))
    ]
    unseen = (Word.of_node(stored[key]) for key in missing)
    draft = with_relations(draft, draft.relations, renamed)
    starts = np.pad(draft.lists.starts, (0, len(missing)), "edge")
    return replace(
        draft,
        keys=draft.keys + missing,
        words=draft.words
        + [replace(word, count=0, documents=0, community=None) for word in unseen],
        lists=replace(draft.lists, starts=starts),
    ), renamed


def with_relations(
    draft: Draft, links: Iterable[Relation], stored_keys: Mapping[str, str]
) -> Draft:
    """An adopted draft with these relations, which still name words by their earlier keys."""
    present = set(draft.keys)
    names = {key: stored for key, stored in stored_keys.items() if stored in present}
    return replace(draft, relations=renamed(links, names))


def _respelt(draft: Draft, respellings: Mapping[str, str]) -> tuple[Draft, dict[str, str]]:
    """Rename and merge. Also gives, for the key of each merged word, the key that took it in."""
    if not respellings:
        return draft, {}
    words = list(draft.words)
    numbers = {word.word: number for number, word in enumerate(words)}
    homes = list(range(len(words)))
    for old, new in respellings.items():
        if old in numbers:
            word = words[numbers[old]]
            homes[numbers[old]] = home = numbers.setdefault(new, numbers[old])
            heir, count = words[home], words[home].count
            if heir is not word and count is not None:
                count += word.count or 0
            forms = list(dict.fromkeys([new, *heir.forms, *word.forms]))
            words[home] = replace(heir, word=new, count=count, forms=forms)
    absorbed = {draft.keys[i]: draft.keys[home] for i, home in enumerate(homes) if home != i}
    return _regrouped(replace(draft, words=words), homes), absorbed


def _regrouped(draft: Draft, homes: list[int]) -> Draft:
    """Drop and merge words. `homes[i]` is i to keep word i, -1 to drop it, or the word it joins."""
    kept = [number for number, home in enumerate(homes) if home == number]
    if len(kept) == len(homes):
        return draft
    places = np.full(len(homes) + 1, -1)
    places[kept] = np.arange(len(kept))
    places, lists = places[homes], draft.lists
    best_first = np.argsort(-lists.values["score"], kind="stable")
    a, b = places[lists.sources[best_first]], places[lists.targets[best_first]]
    real = np.flatnonzero((a >= 0) & (b >= 0) & (a != b))
    real = real[np.unique(a[real] * len(kept) + b[real], return_index=True)[1]]
    return replace(
        draft,
        keys=[draft.keys[number] for number in kept],
        words=[draft.words[number] for number in kept],
        lists=Lists.ranked(len(kept), a[real], b[real], lists.values[best_first[real]]),
    )
