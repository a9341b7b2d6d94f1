"""The words that someone may be typing."""

from dataclasses import dataclass
from itertools import chain

from kg_thesaurus.graph import words
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.header import Header
from kg_thesaurus.text.normalise import CJK, fold

_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_ALIKE = _TO_HIRAGANA | dict.fromkeys(map(ord, "-_"), ord(" "))


@dataclass(frozen=True)
class Completion:
    """A word, and how often the text uses it."""

    word: str
    count: int | None


class Completer:
    """Holds every form of every word, the most frequent word first."""

    def __init__(self, database: Database, header: Header) -> None:
        self._rows = [
            ("\n".join(["", *{_plain(form) for form in (text, *forms)}, ""]), text, count)
            for text, forms, count in words.counted_spellings(database, header)
        ]

    def complete(self, prefix: str, n: int) -> list[Completion]:
        """Words with just this form, then those that begin so, then those with such a part."""
        if not (typed := _plain(prefix)):
            return []
        inside = typed if CJK.search(typed) else f" {typed}"
        holding = [row for row in self._rows if typed in row[0]]
        tiers = (
            [row[1:] for row in holding if piece in row[0]]
            for piece in (f"\n{typed}\n", f"\n{typed}", inside)
        )
        return [Completion(*row) for row in list(dict.fromkeys(chain(*tiers)))[:n]]


def _plain(text: str) -> str:
    return fold(text).translate(_ALIKE)
