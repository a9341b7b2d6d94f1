"""Find a thesaurus's terms in any text, with their places in it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from kg_thesaurus.text import languages, lookup, tokens
from kg_thesaurus.text.normalise import CJK, fold
from kg_thesaurus.text.typography import aligned, standard

_LINE = re.compile(r"[^\n]{1,5000}")
_HYPHEN = re.compile(r"-(?=\S)")  # one at the end of a word is a minus sign
_GAP = re.compile(r"[^\S\n]*\n?[^\S\n]*")  # inside a term: spaces, and one line end at most


class Spot(NamedTuple):
    """One use of a word: `text[start:end]` is a form of it."""

    start: int
    end: int
    word: int  # its place among the spellings that the Spotter was given


class Spotter:
    """Matches stored forms first, whatever their case and hyphens, and then lemmas.

    `spellings` has each word's forms, with its text first. Of two words with one form, the earlier
    wins. A word that is only ever written in capitals does not match small letters.
    """

    def __init__(self, spellings: Iterable[Sequence[str]], language: str) -> None:
        self._language = languages.get(language)
        self._exact: dict[str, int] = {}
        self._folded: dict[str, int] = {}
        self._openings: set[str] = set()
        rows = list(spellings)
        for word, forms in [*((i, row[:1]) for i, row in enumerate(rows)), *enumerate(rows)]:
            is_acronym = rows[word][0].isupper() and not any(map(str.islower, rows[word]))
            for form in forms:
                self._exact.setdefault(standard(form), word)
                if not (is_acronym and self._is_common(_plain(form))):
                    self._folded.setdefault(_plain(form), word)
        for plain in self._folded:
            spaced = not CJK.search(plain)
            cuts = (m.start() for m in re.finditer(" " if spaced else "(?<=.).", plain))
            self._openings.update(plain[:cut] for cut in cuts)
        self._lemma = lru_cache(200_000)(self._lemma_of)

    def find(self, text: str, *, nested: bool = False) -> list[Spot]:
        """The longest terms from left to right or, if `nested`, also those inside them."""
        text, starts, ends = aligned(text)
        spans, found, covered = list(token_spans(text)), [], 0
        for i, (start, _) in enumerate(spans):
            if start < covered and not nested:
                continue
            if own := list(self._starting(text, spans, i)):
                found += own[::-1] if nested else own[-1:]
                covered = own[-1].end
        return [Spot(starts[start], ends[end - 1], word) for start, end, word in found]

    def _starting(self, text: str, spans: Sequence[tuple[int, int]], first: int) -> Iterator[Spot]:
        start = spans[first][0]
        for i in range(first, len(spans)):
            low, end = spans[i]
            if i > first and not _GAP.fullmatch(text, spans[i - 1][1], low):
                return
            plain = _plain(written := text[start:end])
            word = self._exact.get(written, self._folded.get(plain))
            if word is None and (lemma := self._lemma(text[low:end])):
                word = self._folded.get(_plain(text[start:low] + lemma))
            if word is not None:
                yield Spot(start, end, word)
            if plain not in self._openings:
                return

    def _is_common(self, plain: str) -> bool:
        return (
            len(plain) < 3
            or self._language.is_function_word(plain)
            or self._language.is_common_word(plain)
        )

    def _lemma_of(self, token: str) -> str:
        if not token.isalpha() or self._language.is_function_word(fold(token)):
            return ""
        if CJK.search(token):
            return lookup.keys_of([token], stems=True)[0] if len(token) > 1 else ""
        return self._language.analyse(fold(token)).lemma


def token_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each token of a text starts and ends. The text is not normalised first."""
    for line in _LINE.finditer(text):
        for start, end, _ in tokens.spans(line[0].replace("’", "'")):
            yield line.start() + start, line.start() + end


@lru_cache(200_000)
def _plain(form: str) -> str:
    return " ".join(_HYPHEN.sub(" ", fold(form)).replace("'s", " 's").split())
