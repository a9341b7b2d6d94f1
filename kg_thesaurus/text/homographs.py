"""Find where an English function word is a noun, which the tagger seldom believes."""

from collections.abc import Collection, Sequence

import numpy as np

from kg_thesaurus.text.english import ARTICLES, DETERMINERS, PREPOSITIONS
from kg_thesaurus.text.tagging import Tag

_BEFORE_NOUNS = PREPOSITIONS | {"has", "have", "had", "having"}


def nouns(
    written: Sequence[str], tokens: np.ndarray, sentences: np.ndarray, tags: np.ndarray
) -> np.ndarray:
    """A mask of the tokens that end or begin a compound noun, as in coal mine and back pain."""
    lowered = [word.lower() for word in written]
    first = np.zeros(len(tokens) + 1, bool)
    first[sentences] = True
    first = first[:-1]

    def among(words: Collection[str]) -> np.ndarray:
        return np.array([word in words for word in lowered], bool)[tokens]

    def after(mask: np.ndarray) -> np.ndarray:
        return np.roll(mask, 1) & ~first

    noun, free = tags <= Tag.NAME, first | after(among(_BEFORE_NOUNS))
    # After a verb's object, an adverb is likelier: "did the job well", "gave the money back".
    opens = free | after(among(ARTICLES) | (among(DETERMINERS) & free))
    modifier = noun & (opens | after(opens & (tags == Tag.ADJECTIVE)))
    return (
        (among({"mine"}) & after(noun))
        | (among({"well"}) & after(modifier))
        | (among({"back"}) & free & np.roll(noun & ~first, -1))
    )
