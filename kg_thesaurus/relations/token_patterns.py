"""Find many short patterns of tokens in one pass over a text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus.relations.inputs import Chunk

Slot = list[int] | slice  # the tokens that may stand at one place of a pattern


class TokenPatterns(NamedTuple):
    """Up to 64 patterns. Each is a bit in the table, so that all are tried at once."""

    table: np.ndarray  # by place and token: the patterns that allow it
    skipped: np.ndarray  # by token. The table has one token more, for the end of a sentence

    @classmethod
    def of(
        cls, patterns: Sequence[Sequence[Slot]], tokens: int, skipped: Slot = slice(0)
    ) -> "TokenPatterns":
        """For a text of so many kinds of token, in which the `skipped` ones do not count."""
        table = np.zeros((max(2, *map(len, patterns)), tokens + 1), np.uint64)
        for number, slots in enumerate(patterns):
            for place, slot in enumerate(slots):
                table[place, slot] |= np.uint64(1 << number)
            table[len(slots) :] |= np.uint64(1 << number)
        return cls(table, np.isin(np.arange(tokens), np.arange(tokens)[skipped]))

    def find(self, chunk: Chunk) -> tuple[np.ndarray, np.ndarray]:
        """For each match within a sentence, in order: its pattern, and the places of its tokens."""
        line, places = _kept(chunk.text.tokens, chunk.sentences, self.skipped, len(self.table))
        bits = _matching(line, self.table)
        starts = np.flatnonzero(bits)
        flags = np.unpackbits(bits[starts].astype("<u8").view(np.uint8), bitorder="little")
        rows, patterns = divmod(np.flatnonzero(flags.view(bool)), 64)
        return patterns, places[starts[rows, None] + np.arange(len(self.table))]


@kernel
def _kept(
    tokens: np.ndarray, sentences: np.ndarray, skipped: np.ndarray, spare: int
) -> tuple[np.ndarray, np.ndarray]:
    """The tokens that count, with an end after each sentence and `spare` more, and their places."""
    line = np.empty(sentences[-1] - sentences[0] + len(sentences) + spare, np.uint32)
    places, n = np.zeros(len(line), np.int64), 0
    for s in range(len(sentences) - 1):
        for i in range(sentences[s], sentences[s + 1]):
            line[n], places[n] = tokens[i], i
            n += not skipped[tokens[i]]
        line[n] = len(skipped)
        n += 1
    line[n : n + spare] = len(skipped)
    return line[: n + spare], places


@kernel
def _matching(line: np.ndarray, table: np.ndarray) -> np.ndarray:
    """By place: the patterns that start there."""
    bits = np.zeros(len(line), np.uint64)
    for i in range(len(line) - len(table)):
        alive, place = table[0, line[i]] & table[1, line[i + 1]], 2
        while alive and place < len(table):
            alive &= table[place, line[i + place]]
            place += 1
        bits[i] = alive
    return bits
