"""The terms under which a search engine would index a token."""

import re
import threading
from functools import cache

import Stemmer

from kg_thesaurus.text import languages
from kg_thesaurus.text.lemmas import analyse_morpheme, is_morpheme
from kg_thesaurus.text.normalise import fold
from kg_thesaurus.text.parts_of_speech import LAST_CONTENT, PartOfSpeech
from kg_thesaurus.text.tokens import TAG_END

_PART = re.compile(r"\w+(?:[.']\w+)*")


class _Stemmers(threading.local):
    """Each thread's own stemmers by language tag, as a stemmer keeps state while it works."""

    def __init__(self) -> None:
        self.by_tag = cache(_new_stemmer)


def _new_stemmer(tag: str) -> "Stemmer.Stemmer | None":
    try:
        return Stemmer.Stemmer(languages.get(tag).stemmer, 0)
    except KeyError:
        return None


_STEMMERS = _Stemmers()


def stem_of(word: str, language: str) -> str:
    """A folded word's stem, or the word itself if the language has no stemmer."""
    stemmer = _STEMMERS.by_tag(language)
    return stemmer.stemWord(word) if stemmer else word


def stems_of(token: str, language: str) -> list[tuple[str, str]]:
    """Pairs of a stem and a word to search for it by, which is empty if there is none.

    Function words have no stem. A long morpheme also gives its bigrams of characters.
    """
    if is_morpheme(token):
        written, key, pos = analyse_morpheme(token)
        if pos == PartOfSpeech.FUNCTION:
            return []
        is_noun = pos <= PartOfSpeech.NAME
        pairs = [written[i : i + 2] for i in range(len(written) - 1)] if len(written) > 2 else []
        return [
            (key, written if is_noun else ""),
            *((pair, "") for pair in pairs if pos <= LAST_CONTENT),
        ]
    tag, _, written = token.rpartition(TAG_END)
    own = languages.get(tag or language)
    parts = [] if written in own.cues.clitics else _PART.findall(fold(written))
    is_acronym = len(written) > 1 and written.isupper()
    return [
        (stem_of(part, tag or language), part if len(part) > 2 and part.isalpha() else "")
        for part in parts
        if is_acronym or not own.is_function_word(part)
    ]
