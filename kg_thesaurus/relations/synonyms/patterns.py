"""Patterns that put a word in brackets after another, list the two, or contrast them."""

from functools import partial
from typing import NamedTuple

import numpy as np

from kg_thesaurus.relations.inputs import Chunk, RelationInputs
from kg_thesaurus.relations.synonyms.pairs import encode, look_up
from kg_thesaurus.relations.token_patterns import Slot, TokenPatterns
from kg_thesaurus.text.grammar import WordClass, words_of

# The kinds of pattern, each with those that all languages share. A grammar adds `pair_patterns`.
# They are in the keys of tokens, with | between alternatives. X and Y are the two words, and other
# capitals name a WordClass.
PATTERNS = {
    "bracketed": ("X ( Y )",),
    "contrasted": (),
    "alternative": ("X OR Y",),
    "listed": ("X AND Y", "X SEPARATOR Y SEPARATOR|LIST_END"),
}


class Sightings(NamedTuple):
    """The pairs seen in one kind of pattern, sorted."""

    pairs: np.ndarray
    counts: np.ndarray
    sentences: np.ndarray  # the first that shows each

    def times(self, pairs: np.ndarray) -> np.ndarray:
        """How often each of these pairs was seen."""
        return look_up(self.pairs, self.counts, pairs, 0)

    def sentence(self, pairs: np.ndarray) -> np.ndarray:
        """The first sentence that shows each of these pairs, or -1."""
        return look_up(self.pairs, self.sentences, pairs, -1)


def sightings(inputs: RelationInputs) -> dict[str, Sightings]:
    """For each kind in PATTERNS, the pairs of words that the corpus has in such a pattern."""
    corpus = inputs.corpus
    others = {key: corpus.size + place for place, key in enumerate(corpus.others)}

    def allowed(slot: str) -> Slot:
        if slot in ("X", "Y"):
            return slice(corpus.size)
        keys = {*slot.split("|")}
        for name in keys & WordClass.__members__.keys():
            keys = keys - {name} | words_of(corpus.grammars, WordClass[name])
        return [own[key] for own in (corpus.numbers, others) for key in keys if key in own]

    by_kind = [
        [*common, *(p for grammar in corpus.grammars for p in grammar.pair_patterns.get(kind, ()))]
        for kind, common in PATTERNS.items()
    ]
    slots = [pattern.split() for own in by_kind for pattern in own]
    tokens = [list(map(allowed, own)) for own in slots]
    work = partial(_in_chunk, TokenPatterns.of(tokens, len(corpus.pos), allowed("SKIPPED")), slots)
    seen = np.concatenate(list(inputs.scan(work)), axis=1)
    seen = seen[:, np.argsort(seen[0], kind="stable")]
    ends = np.searchsorted(seen[0], np.cumsum([len(own) for own in by_kind]))
    found = {}
    for kind, (_, pairs, sentences) in zip(PATTERNS, np.hsplit(seen, ends[:-1]), strict=True):
        pairs, first, counts = np.unique(pairs, return_index=True, return_counts=True)
        found[kind] = Sightings(pairs, counts, sentences[first])
    return found


def _in_chunk(token_patterns: TokenPatterns, slots: list[list[str]], chunk: Chunk) -> np.ndarray:
    """Three rows: the pattern, the pair and the sentence of each match."""
    patterns, places = token_patterns.find(chunk)
    x, y = (
        places[np.arange(len(places)), np.array([own.index(slot) for own in slots])[patterns]]
        for slot in "XY"
    )
    sentences = chunk.passages[0] + np.searchsorted(chunk.sentences, x, "right") - 1
    return np.stack([patterns, encode(chunk.text.tokens[x], chunk.text.tokens[y]), sentences])
