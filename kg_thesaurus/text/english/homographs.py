"""Find where an English function word is a noun, which the tagger seldom believes."""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from kg_thesaurus.text.english.language import ARTICLES, DETERMINERS, PREPOSITIONS
from kg_thesaurus.text.parts_of_speech import Tag

_BEFORE_NOUNS = PREPOSITIONS | {"has", "have", "had", "having"}
_HOMOGRAPHS = frozenset(["mine", "well", "back"])
_Test = Callable[[np.ndarray], np.ndarray]  # from places to a mask of them


def nouns(
    written: Sequence[str], tokens: np.ndarray, sentences: np.ndarray, tags: np.ndarray
) -> np.ndarray:
    """The places of the tokens that are nouns, as in coal mine, back pain and "the well behind"."""

    def among(words: Collection[str], places: np.ndarray) -> np.ndarray:
        types, which = np.unique(tokens.take(places, mode="clip"), return_inverse=True)
        return np.array([written[t].lower() in words for t in types.tolist()], bool)[which]

    def first(places: np.ndarray) -> np.ndarray:
        return sentences[np.searchsorted(sentences, places)] == places

    def after(test: _Test, places: np.ndarray) -> np.ndarray:
        return test(places - 1) & ~first(places)

    def noun(places: np.ndarray) -> np.ndarray:
        return tags.take(places, mode="clip") <= Tag.NAME

    def free(places: np.ndarray) -> np.ndarray:
        return first(places) | among(_BEFORE_NOUNS, places - 1)

    def article(places: np.ndarray) -> np.ndarray:
        return among(ARTICLES, places) | (among(DETERMINERS, places) & free(places))

    def opens(places: np.ndarray) -> np.ndarray:
        return free(places) | after(article, places)

    def opening_adjective(places: np.ndarray) -> np.ndarray:
        return opens(places) & (tags.take(places, mode="clip") == Tag.ADJECTIVE)

    # After a verb's object, an adverb is likelier: "did the job well", "gave the money back".
    def modifier(places: np.ndarray) -> np.ndarray:
        return noun(places) & (opens(places) | after(opening_adjective, places))

    sought = np.fromiter(map(_HOMOGRAPHS.__contains__, map(str.lower, written)), bool)
    places = np.flatnonzero(sought[tokens])
    return places[
        (among({"mine"}, places) & after(noun, places))
        | (among({"well"}, places) & after(modifier, places))
        | (after(article, places) & (tags.take(places + 1, mode="clip") == Tag.OTHER))
        | (among({"back"}, places) & free(places) & noun(places + 1) & ~first(places + 1))
    ]
