"""Wordings that give a word another name, list it beside another, or contrast the two."""

from typing import NamedTuple

import numpy as np

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.relations.synonyms.pairs import encode, look_up

# In the keys of tokens, with | between alternatives. Articles and quotation marks are skipped.
# END is any function word or mark, so that Y is not just the start of a longer name.
PATTERNS = {
    "renamed": (
        "X ,|( also|sometimes|often|commonly|formerly call|term|name Y END",
        "X ,|( also|sometimes|often|commonly|formerly|otherwise|better|well know as Y END",
        "X also know as Y END",
        "X is|are also|sometimes|often call|term Y END",
        "X is|are also|sometimes|often know as Y END",
        "X ,|( also|sometimes|often refer to as Y END",
        "X ,|( aka Y END",
        "X 即ち|すなわち|つまり|別名|通称 Y END",
        "X 、|( 即ち|すなわち|つまり|別名|通称 Y END",
        "X は|( Y と も 呼ぶ|言う",
        "X は|( Y とも 呼ぶ|言う",
        "X は 、 Y と も 呼ぶ|言う",
    ),
    "glossed": ("X ( or Y )",),
    "bracketed": ("X ( Y )",),
    "contrasted": (
        "either|whether X or Y",
        "neither X nor Y",
        "both|between X and Y",
        "from X to Y",
        "X rather than Y",
        "X instead of Y",
        "X but not Y",
        "X versus|vs Y",
        "X vs . Y",
        "X から Y へ|まで",
        "X か Y か",
        "X も Y も",
        "X だ|で は 無い Y",
    ),
    "alternative": ("X or|/|或いは|若しくは Y", "X 又 は Y"),
    "listed": ("X and|&|と|や|及び Y", "X ,|、|・ Y ,|、|・|and|or|など", "X , and|or Y"),
}
_OPEN = ("X", "Y", "END")
_SKIPPED = ("the", "a", "an", '"', "'", "“", "”", "「", "」", "『", "』")


class Sightings(NamedTuple):
    """The pairs seen in one kind of wording, in order."""

    pairs: np.ndarray
    counts: np.ndarray
    sentences: np.ndarray  # the first that shows each

    def times(self, pairs: np.ndarray) -> np.ndarray:
        """How often each of these pairs was seen."""
        return look_up(self.pairs, self.counts, pairs, 0)

    def sentence(self, pairs: np.ndarray) -> np.ndarray:
        """The first sentence that shows each of these pairs, or -1."""
        return look_up(self.pairs, self.sentences, pairs, -1)


def sightings(corpus: Corpus) -> dict[str, Sightings]:
    """What each kind of wording in PATTERNS joins in the corpus."""
    matcher, found = _Matcher(corpus), {}
    for kind, patterns in PATTERNS.items():
        pairs, sentences = np.concatenate([matcher.match(each) for each in patterns], axis=1)
        pairs, first, counts = np.unique(pairs, return_index=True, return_counts=True)
        found[kind] = Sightings(pairs, counts, sentences[first])
    return found


class _Matcher:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._others = {key: corpus.size + place for place, key in enumerate(corpus.others)}
        self._places = np.flatnonzero(~self._allowed(*_SKIPPED)[corpus.tokens])
        self._tokens = corpus.tokens[self._places]
        cues = (p.replace("|", " ").split() for kind in PATTERNS.values() for p in kind)
        is_cue = self._allowed(*(key for keys in cues for key in keys if key not in _OPEN))
        self._cue_places = np.flatnonzero(is_cue[self._tokens])
        self._cues = self._tokens[self._cue_places].astype(np.intp)

    def _allowed(self, *keys: str) -> np.ndarray:
        """By token, whether it is one of these. X and Y stand for any word."""
        allowed = np.zeros(self._corpus.size + len(self._others), bool)
        if keys in (("X",), ("Y",)):
            allowed[: self._corpus.size] = True
        elif keys == ("END",):
            ends = (n for key, n in self._others.items() if key[0] not in "<-")
            allowed[list(ends)] = True
        else:
            for numbers in (self._corpus.numbers, self._others):
                allowed[[numbers[key] for key in keys if key in numbers]] = True
        return allowed

    def match(self, pattern: str) -> np.ndarray:
        """Two rows: the pair and the sentence of each match."""
        slots = pattern.split()
        allowed = [self._allowed(*slot.split("|")) for slot in slots]
        cues = [place for place, slot in enumerate(slots) if slot not in _OPEN]
        rarest = min(cues, key=lambda place: self._corpus.counts[allowed[place]].sum())
        starts = self._cue_places[allowed[rarest][self._cues]] - rarest
        starts = starts[(starts >= 0) & (starts + len(slots) <= len(self._tokens))]
        for place, tokens in enumerate(allowed):
            starts = starts[tokens[self._tokens[starts + place]]]
        first, last = (
            np.searchsorted(self._corpus.sentences, self._places[starts + place], "right") - 1
            for place in (0, len(slots) - 1)
        )
        pairs = encode(*(self._tokens[starts + slots.index(slot)] for slot in "XY"))
        return np.stack([pairs, first])[:, first == last]
