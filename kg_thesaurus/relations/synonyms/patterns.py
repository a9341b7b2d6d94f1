"""TokenPatterns that give a word another name, list it beside another, or contrast the two."""

from functools import partial
from typing import NamedTuple

import numpy as np

from kg_thesaurus.relations.inputs import Chunk, RelationInputs
from kg_thesaurus.relations.synonyms.pairs import encode, look_up
from kg_thesaurus.relations.token_patterns import Slot, TokenPatterns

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
_SLOTS = [pattern.split() for patterns in PATTERNS.values() for pattern in patterns]
_SKIPPED = "the|a|an|\"|'|“|”|「|」|『|』"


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


def sightings(material: RelationInputs) -> dict[str, Sightings]:
    """What each kind of wording in PATTERNS joins in the corpus."""
    corpus = material.corpus
    others = {key: corpus.size + place for place, key in enumerate(corpus.others)}

    def allowed(slot: str) -> Slot:
        if slot in ("X", "Y"):
            return slice(corpus.size)
        if slot == "END":
            return [number for key, number in others.items() if key[0] not in "<-"]
        keys = slot.split("|")
        return [own[key] for own in (corpus.numbers, others) for key in keys if key in own]

    slots = [list(map(allowed, pattern)) for pattern in _SLOTS]
    work = partial(_in_stretch, TokenPatterns.of(slots, len(corpus.pos), allowed(_SKIPPED)))
    seen = np.concatenate(list(material.scan(work)), axis=1)
    seen = seen[:, np.argsort(seen[0], kind="stable")]
    ends = np.searchsorted(seen[0], np.cumsum([len(own) for own in PATTERNS.values()]))
    found = {}
    for kind, (_, pairs, sentences) in zip(PATTERNS, np.hsplit(seen, ends[:-1]), strict=True):
        pairs, first, counts = np.unique(pairs, return_index=True, return_counts=True)
        found[kind] = Sightings(pairs, counts, sentences[first])
    return found


def _in_stretch(wordings: TokenPatterns, stretch: Chunk) -> np.ndarray:
    """Three rows: the pattern, the pair and the sentence of each match."""
    patterns, places = wordings.find(stretch)
    x, y = (
        places[np.arange(len(places)), np.array([own.index(slot) for own in _SLOTS])[patterns]]
        for slot in "XY"
    )
    sentences = stretch.passages[0] + np.searchsorted(stretch.sentences, x, "right") - 1
    return np.stack([patterns, encode(stretch.text.tokens[x], stretch.text.tokens[y]), sentences])
