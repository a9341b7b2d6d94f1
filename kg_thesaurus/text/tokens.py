"""Sentences to numbered tokens, in any mix of CJK and spaced scripts."""

import re
import struct
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime import limits
from kg_thesaurus.text import detection, languages, random_strings
from kg_thesaurus.text.lemmas import ELISION_PATTERN, is_morpheme
from kg_thesaurus.text.normalise import CJK
from kg_thesaurus.text.parts_of_speech import Segmentation
from kg_thesaurus.text.string_numbers import Numbers

_END = "\x00"  # of a sentence; split_sentences leaves none in the text
OTHER = "¤"  # stands for an address, a random string, or a run of letters too long to be a word
TAG_END = "\x01"  # between the tag of a document's language and each of its words


def _combining_marks() -> str:
    """A character class's contents. Only the blocks that have marks are searched, for speed."""
    blocks = (0x300, 0x2E00), (0xA600, 0xAC00), (0xFB1E, 0xFB1F), (0xFE20, 0xFE30)
    astral = (0x10A00, 0x12000), (0x16A00, 0x17000), (0x1E000, 0x1EA00)
    characters = map(chr, chain.from_iterable(range(*block) for block in blocks + astral))
    return "".join(c for c in characters if unicodedata.category(c)[0] == "M")


# Letters and digits with their marks. Persian and Indic words have zero-width joiners inside.
_LETTERS = rf"[^\W_]+(?:(?![\x00-\u02ff])[\u200c\u200d{_combining_marks()}]+[^\W_]*)*"
_LOCANT = r"(?<=\d)(?<!\d{3}),(?=\d\d?(?:,\d\d?)*-[^\W\d])"  # the comma of 2,4-D
_CLITIC = languages.default.CLITIC_PATTERN
_AROUND = ',;:!?()[]"“”'  # marks that TOKEN never joins to the edge of a word
_ELIDING = ("fr", "it", "ca")
_ELIDED = re.compile(rf"({ELISION_PATTERN})(.+)")
TOKEN = re.compile(
    rf"""(?P<address>(?:https?://|ftp://|www\.)\S+ | \w[\w.+'%-]{{0,63}}@[\w-]+\.[\w.-]+
      | (?<![\w/<])[.~]{{0,2}}(?:/[A-Za-z_.][\w.<>*{{}}$-]*){{2,}}/?)  # a path from a root
    | (?:[A-Za-z]\.){{2,}}(?!\w)                          # U.S.
    | [A-Z]{{1,4}}/[A-Z]{{1,4}}\b                         # I/O
    | '{_CLITIC}\b(?<=\w'.)
    | {ELISION_PATTERN}(?=[aeiouyhàâéèêîôœ])               # l'eau, but not L'Oreal
    | \d+(?:,\d{{3}})+(?:\.\d+)?
    | [A-Za-z]+\d+[a-z]?(?:\+\+?|-)(?![\w+-])             # Ca2+, CD4-, but not pre- or 18+
    | [A-Z]{{2,}}\d+[a-z]?[+−](?=[A-Z])                   # each half of CD4+CD25+
    | (?:[NOS],(?=[NOS]'?-))?                             # N,N-dimethyl
      (?:(?<![\w.)\]])\.(?=[A-Za-z]))?                    # .NET
      {_LETTERS}
      (?:(?:[-&.]|_+|{_LOCANT}|'(?!{_CLITIC}\b)){_LETTERS})*  # COVID-19, don't
      (?:(?:(?<=[A-Za-z])(?:\+\+?|[\#−])|(?<=[A-Za-z]\d)[+−]|(?<=[A-Za-z]\d\d)−)
         (?![\w+]))?                                      # C++, C#, Cl−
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
        self._numbers = Numbers()
        self._end = self._numbers[_END]
        self._pieces = bytearray()  # int32

    @cached_property
    def _morphemes(self) -> languages.segmenter.Morphemes:
        return languages.segmenter.Morphemes(
            self._numbers.__getitem__, short_units=self._segmentation == "short"
        )

    def add(self, sentences: list[str], language: str | None = None) -> None:
        """Append sentences, as `split_sentences` gives them.

        With a `language`, each word's type is that tag, TAG_END and the word.
        """
        text = f" {_END} ".join([*sentences, ""])
        tag = language + TAG_END if language else ""
        if self._segmentation == "spaces" or text.isascii() or not CJK.search(text):
            self._add_spaced(text, tag)
            return
        for sentence in sentences:
            if detection.KANA.search(sentence):
                self._append(self._morphemes(sentence))
            elif not CJK.search(sentence):
                self._add_spaced(sentence, tag)
            elif detection.is_chinese(sentence):
                self._add_spaced(detection.HAN.sub(f" {OTHER} ", sentence), tag)
            else:
                self._append(self._morphemes.without_kana(sentence))
            self._append([self._end])

    def _add_spaced(self, text: str, tag: str) -> None:
        pieces = text.split()
        if tag:
            pieces = [piece if piece == _END else tag + piece for piece in pieces]
        if pieces:  # with a single key, itemgetter would give no tuple
            self._append(itemgetter(*pieces, _END)(self._numbers)[:-1])

    def _append(self, numbers: Sequence[int]) -> None:
        self._pieces += struct.pack(f"{len(numbers)}i", *numbers)

    def finish(self) -> Tokens:
        """The tokens of all the sentences that were added."""
        types, parts = Numbers(), list(map(self._parts, self._numbers))
        flat, sizes = types.of(chain.from_iterable(parts)), np.fromiter(map(len, parts), np.int32)
        pieces = np.frombuffer(self._pieces, np.int32)
        widths = sizes[pieces]
        ends = np.cumsum(widths)
        ids = flat[np.repeat(np.cumsum(sizes)[pieces] - ends, widths) + np.arange(widths.sum())]
        lengths = np.diff(ends[pieces == self._end], prepend=0).astype(np.int32)
        return Tokens(list(types), ids, lengths)

    def _parts(self, piece: str) -> list[str]:
        if piece == _END:
            return []
        if TAG_END in piece:
            tag, _, piece = piece.partition(TAG_END)
            tokens = self._parts(piece)
            if tag in _ELIDING and self._segmentation != "spaces":
                tokens = [part for token in tokens for part in _without_elision(token)]
            return [tag + TAG_END + t if any(map(str.isalpha, t)) else t for t in tokens]
        if len(piece) >= random_strings.SHORTEST and not is_morpheme(piece):
            piece = random_strings.masked(piece, OTHER)
        if piece.isalpha() or self._segmentation == "spaces" or is_morpheme(piece):
            tokens = [piece]
        elif (word := piece.lstrip(_AROUND).rstrip(_AROUND + ".")).isalnum() and word != "www":
            before, _, after = piece.partition(word)
            tokens = [*_marks(before), word, *_marks(after)]
        else:
            matches = TOKEN.finditer(piece.replace("’", "'").replace("‐", "-"))
            tokens = [OTHER if m["address"] else m["mark"] or m[0] for m in matches]
            if "−" in piece:
                tokens = [token.replace("−", "-") for token in tokens]
        if len(piece) <= limits.TOKEN_CHARACTERS:
            return tokens
        return [token if len(token) <= limits.TOKEN_CHARACTERS else OTHER for token in tokens]


@lru_cache(1000)
def _marks(text: str) -> list[str]:
    """The tokens of punctuation: a run of one mark counts once."""
    return [mark for mark, _ in groupby(text)]


def _without_elision(token: str) -> tuple[str, ...]:
    return match.groups() if (match := _ELIDED.fullmatch(token)) else (token,)


def tokenise(sentences: list[str], segmentation: Segmentation = "words") -> list[list[str]]:
    """The tokens of each of a few sentences or terms."""
    tokeniser = Tokeniser(segmentation)
    tokeniser.add(sentences)
    types, ids, lengths = tokeniser.finish()
    tokens = map(types.__getitem__, ids.tolist())
    return [list(islice(tokens, length)) for length in lengths.tolist()]


def spans(text: str) -> Iterator[tuple[int, int, bool]]:
    """Where each token of a line starts and ends, and whether it is no particle or punctuation."""
    pieces = languages.segmenter.spans(text) if CJK.search(text) else [(0, len(text), None)]
    for start, end, content in pieces:
        if content is None:
            yield from ((*m.span(), not m["mark"]) for m in TOKEN.finditer(text, start, end))
        else:
            yield start, end, content
