"""Sort a word's forms by spelling: colour and colours are one, and color and colors another.

A search engine's stemmer joins the forms of one spelling, and only a thesaurus joins the spellings.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from kg_thesaurus.text import languages, lookup
from kg_thesaurus.text.normalise import CJK, fold
from kg_thesaurus.text.stems import stem_of

_PART = re.compile(r"[\w+#]+(?:\.\w+)*")


def spellings(forms: Iterable[str], language: str, pos: str | None) -> dict[str, list[str]]:
    """The forms of each spelling, by the first of them. `pos` is the word's part of speech."""
    distinct = list(dict.fromkeys(forms))
    if len(set(map(fold, distinct))) == 1:
        return {distinct[0]: distinct}
    found: dict[str, list[str]] = {}
    firsts: dict[tuple[str, ...], str] = {}  # the first form that had each signature
    for form in distinct:
        own = _signatures(form, language, pos)
        first = next((firsts[signature] for signature in own if signature in firsts), form)
        found.setdefault(first, []).append(form)
        firsts = dict.fromkeys(own, first) | firsts
    return found


def is_split(form: str, other: str) -> bool:
    """Whether a form is the other with more spaces or hyphens in it, as back-ground is."""
    parts, others = (_PART.findall(fold(text)) for text in (form, other))
    shorter, longer = sorted(("".join(parts), "".join(others)), key=len)
    return len(parts) > len(others) and longer.startswith(shorter[:-1])


@lru_cache(100_000)
def _signatures(form: str, language: str, pos: str | None) -> list[tuple[str, ...]]:
    """Two forms differ only in their endings if their stems agree, or their lemmas' stems."""
    if CJK.search(form):
        inflects = pos in ("verb", "adjective")
        return [(lookup.keys_of([form], stems=True)[0] if inflects else fold(form),)]
    parts = _PART.findall(fold(form).replace("'s", ""))
    lemmas = [languages.get(language).analyse(part).lemma for part in parts]
    return [tuple(stem_of(word, language) for word in words) for words in (parts, lemmas)]
