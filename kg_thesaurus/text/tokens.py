"""Sentences to numbered tokens, in any mix of Japanese and languages that use spaces."""

import re
from array import array
from collections import defaultdict
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime import limits
from kg_thesaurus.text import japanese
from kg_thesaurus.text.languages import CLITIC_PATTERN
from kg_thesaurus.text.normalise import JAPANESE
from kg_thesaurus.text.parts_of_speech import Segmentation

_END = "\x00"  # of a sentence; split_sentences leaves none in the text
OTHER = "¤"  # stands for an address, or for a run of letters too long to be a word

# Letters, digits, and the combining marks of Cyrillic, Hebrew, Arabic and Indic scripts.
_LETTER = r"[^\W_]|[\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff]"
TOKEN = re.compile(
    rf"""(?P<address>(?:https?://|ftp://|www\.)\S+ | [\w.+-]{{1,64}}@[\w-]+\.[\w.-]+)
    | (?:[A-Za-z]\.){{2,}}(?!\w)                          # U.S.
    | [A-Z]{{1,4}}/[A-Z]{{1,4}}\b                         # I/O
    | '{CLITIC_PATTERN}\b(?<=\w'.)
    | \d+(?:,\d{{3}})+(?:\.\d+)?
    | (?:(?<![\w.)\]])\.(?=[A-Za-z]))?                    # .NET
      (?:{_LETTER})+
      (?:(?:[-&.]|_+|'(?!{CLITIC_PATTERN}\b))(?:{_LETTER})+)*         # COVID-19, Node.js, don't
      (?:(?<=[A-Za-z])(?:\+\+?|\#)(?![\w+]))?             # C++, C#
    | (?P<mark>\S)(?P=mark)*""",
    re.VERBOSE,
)


class Tokens(NamedTuple):
    """Tokenised sentences, as one array of numbers."""

    types: list[str]  # the distinct tokens
    ids: np.ndarray  # int32, into `types`
    lengths: np.ndarray  # int32, the tokens of each sentence


class Tokeniser:
    """Collects sentences; `finish` gives their tokens.

    Text is first cut at spaces, which is fast. The token pattern then runs once for each
    distinct piece instead of once for each occurrence.
    """

    def __init__(self, segmentation: Segmentation = "words") -> None:
        self._segmentation = segmentation
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._end = self._numbers[_END]
        self._pieces = array("i")

    @cached_property
    def _morphemes(self) -> japanese.Morphemes:
        return japanese.Morphemes(
            self._numbers.__getitem__, short_units=self._segmentation == "short"
        )

    def add(self, sentences: list[str]) -> None:
        """Append sentences, as `split_sentences` gives them."""
        text = f" {_END} ".join([*sentences, ""])
        if self._segmentation == "spaces" or text.isascii() or not JAPANESE.search(text):
            self._add_spaced(text)
            return
        for sentence in sentences:
            if JAPANESE.search(sentence):
                self._pieces.fromlist(self._morphemes(sentence))
            else:
                self._add_spaced(sentence)
            self._pieces.append(self._end)

    def _add_spaced(self, text: str) -> None:
        self._pieces.fromlist(list(map(self._numbers.__getitem__, text.split())))

    def finish(self) -> Tokens:
        """The tokens of all the sentences that were added."""
        types: defaultdict[str, int] = defaultdict(count().__next__)
        parts = [self._parts(piece) for piece in self._numbers]
        flat = np.array([types[token] for tokens in parts for token in tokens], np.int32)
        sizes = np.array(list(map(len, parts)), np.int32)
        pieces = np.frombuffer(self._pieces, np.int32)
        widths = sizes[pieces]
        ends = np.cumsum(widths)
        ids = flat[np.repeat(np.cumsum(sizes)[pieces] - ends, widths) + np.arange(widths.sum())]
        lengths = np.diff(ends[pieces == self._end], prepend=0).astype(np.int32)
        return Tokens(list(types), ids, lengths)

    def _parts(self, piece: str) -> list[str]:
        if piece == _END:
            return []
        if piece.isalpha() or self._segmentation == "spaces" or japanese.is_morpheme(piece):
            tokens = [piece]
        elif piece[-1:] in (",", ".") and piece[:-1].isalpha():
            tokens = [piece[:-1], piece[-1]]
        else:
            matches = TOKEN.finditer(piece.replace("’", "'").replace("‐", "-"))
            tokens = [OTHER if m["address"] else m["mark"] or m[0] for m in matches]
        if len(piece) <= limits.TOKEN_CHARACTERS:
            return tokens
        return [token if len(token) <= limits.TOKEN_CHARACTERS else OTHER for token in tokens]


def tokenise(sentences: list[str], segmentation: Segmentation = "words") -> list[list[str]]:
    """The tokens of each of a few sentences or terms."""
    tokeniser = Tokeniser(segmentation)
    tokeniser.add(sentences)
    types, ids, lengths = tokeniser.finish()
    return [[types[i] for i in row] for row in np.split(ids, np.cumsum(lengths))[:-1]]
