"""The pairs of words that something other than their contexts points to."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.relations.inputs import RelationInputs
from kg_thesaurus.relations.synonyms.pairs import affixed, encode, grouped, of_list, sharing
from kg_thesaurus.relations.synonyms.patterns import Sightings, sightings

CLIPPING = range(3, 8)  # letters
LEAST_CUT, MOST_FULL_FORMS = 3, 3  # letters that are left off; and the most frequent that are tried


class Hints(NamedTuple):
    """Each array is of pairs, in order."""

    seen: dict[str, Sightings]
    aliases: Sightings  # "also known as". Its counts are the best chances
    negated: np.ndarray
    opposed: np.ndarray
    clipped: np.ndarray  # repo and repository
    same_short_form: np.ndarray
    in_group: np.ndarray  # of a language's dictionary of synonyms
    in_same_groups: np.ndarray


def hints(inputs: RelationInputs) -> Hints:
    """All that the corpus has."""
    corpus, aliases = inputs.corpus, inputs.corpus.aliases
    pairs, best = np.unique(encode(aliases["a"], aliases["b"]), return_index=True)
    stated = Sightings(pairs, aliases["chance"][best], aliases["sentence"][best])
    shortened = sharing(corpus.form_pairs[["short", "long"]].tolist())
    groups = grouped(corpus)
    return Hints(sightings(inputs), stated, *affixed(corpus), _clipped(corpus), shortened, *groups)


def _clipped(corpus: Corpus) -> np.ndarray:
    """Each short word, with the words that it may be the start of."""
    texts = corpus.vocabulary.texts
    plain = {t: n for n, t in enumerate(texts) if t.isascii() and t.isalpha() and t.islower()}
    ordered, found = sorted(plain), []
    for text, word in plain.items():
        if len(text) in CLIPPING:
            longer = ordered[bisect_left(ordered, text) : bisect_left(ordered, f"{text}~")]
            full = sorted(plain[other] for other in longer if len(other) >= len(text) + LEAST_CUT)
            found += [(word, other) for other in full[:MOST_FULL_FORMS]]
    return of_list(found)
