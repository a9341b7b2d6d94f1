"""Match the words of a new build to the stored ones, so that each keeps its node and its URI.

A build gives each word a key, which depends on the corpus: `exist` may become `existing`. A stored
word keeps the key that it first had. Its node has the build's key in `kgt_key` where the two
differ, and its earlier spellings in `kgt_was`.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import count
from typing import Any

from kg_thesaurus.text.normalise import fold

Properties = Mapping[str, Any]  # a node's properties


def identify(
    keys: Sequence[str],
    words: Sequence[Properties],
    stored: Mapping[str, Properties],
    decided: Collection[str],
    *,
    same_keys: bool = False,
) -> list[str]:
    """The stored key of each word of a build, or a free one if it is new.

    An editor decides on a word as it is written, so the same text is the surest sign. Then come
    the same key, and a stored text among the new word's forms. Words that carry a decision choose
    first. With `same_keys`, as from a backup, the keys are stored ones and come before the texts.
    """
    found: dict[int, str] = {}
    unmerged = (key for key, node in stored.items() if "kgt_into" not in node)
    waiting = sorted(unmerged, key=lambda key: ("retired" in stored[key], key not in decided, key))

    def match(offers: Iterable[tuple[str, int]], wanted: Callable[[str], str]) -> None:
        if not waiting:
            return
        free: dict[str, int] = {}
        for sign, number in offers:
            if number not in found:
                free.setdefault(sign, number)
        unmatched = []
        for key in waiting:
            if (sign := wanted(key)) not in free or found.setdefault(free[sign], key) != key:
                unmatched.append(key)
        waiting[:] = unmatched

    def text_of(key: str) -> str:
        return stored[key]["text"]

    def forms() -> Iterable[tuple[str, int]]:
        return (
            (form, i) for i, word in enumerate(words) if i not in found for form in word["forms"]
        )

    by_text = [(word["text"], number) for number, word in enumerate(words)]
    by_key = [(key, number) for number, key in enumerate(keys)]
    if same_keys:
        own = set(keys)
        match(by_text, lambda key: text_of(key) if key in decided and key not in own else "")
        match(by_key, lambda key: key)
    match(by_text, text_of)
    match(by_key, lambda key: stored[key].get("kgt_key") or key)
    match(forms(), text_of)
    match(((fold(form), number) for form, number in forms()), lambda key: fold(text_of(key)))
    return [
        found.get(number) or free_key(key, stored.__contains__) for number, key in enumerate(keys)
    ]


def free_key(key: str, is_taken: Callable[[str], bool]) -> str:
    """The key itself, or else `key~2`, `key~3` and so on."""
    numbered = (key if number == 1 else f"{key}~{number}" for number in count(1))
    return next(candidate for candidate in numbered if not is_taken(candidate))


def earlier_texts(node: Properties, text: str) -> list[str] | None:
    """A node's `kgt_was`, once its text is `text`."""
    olds = dict.fromkeys([*(node.get("kgt_was") or ()), node.get("text", text)])
    return [old for old in olds if old != text] or None
