"""Match what a user types to the words of a thesaurus."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kg_thesaurus.text import japanese
from kg_thesaurus.text.lemmas import Lemmatiser
from kg_thesaurus.text.normalise import fold, language_of, visible
from kg_thesaurus.text.parts_of_speech import PartOfSpeech

Spellings = Iterable[tuple[str, Sequence[str]]]  # each word's text and forms, the likeliest first
_LEMMATISE = Lemmatiser({}, "en", (), lemmas=True)


def by_form(spellings: Spellings) -> dict[str, str]:
    """From each folded form to a word's text. A word's own text outranks another's form."""
    rows = list(spellings)[::-1]
    forms = {fold(form): text for text, forms in rows for form in forms}
    return forms | {fold(text): text for text, _ in rows}


def keys_of(words: Sequence[str], *, stems: bool = False) -> list[str]:
    """The key that each word or phrase would have in a corpus. This loads dictionaries.

    With `stems`, Japanese endings are left off, as in 走った and 発表した.
    """
    from kg_thesaurus.text.sentences import split_sentences
    from kg_thesaurus.text.tokens import tokenise

    lines = [" ".join(split_sentences(word, by_line=True))[:2000] for word in words]
    keys = []
    for tokens in tokenise(lines):
        while stems and len(tokens) > 1 and tokens[-1].startswith(f"{PartOfSpeech.FUNCTION:d}\t"):
            tokens.pop()
        keys.append("".join(map(key_of, tokens)))
    return keys


def key_of(token: str) -> str:
    if japanese.is_morpheme(token):
        return fold(japanese.describe(token)[1])
    return _LEMMATISE(fold(token))[1]


def near(word: str, spellings: Spellings, most: int = 5) -> list[str]:
    """Words spelt much like this one."""
    from rapidfuzz import fuzz, process

    forms = by_form(spellings)
    cutoff = 50 if language_of(word) == "ja" else 70
    close = process.extract(
        fold(word), list(forms), scorer=fuzz.ratio, score_cutoff=cutoff, limit=20
    )
    return list(dict.fromkeys(forms[form] for form, _, _ in close))[:most]


class Span(NamedTuple):
    start: int
    end: int
    content: bool  # False for a particle or punctuation


def spans(query: str) -> tuple[str, list[Span]]:
    """The query in NFKC, and where its tokens are. Only Japanese needs a dictionary."""
    from kg_thesaurus.text import tokens

    text = " ".join(unicodedata.normalize("NFKC", visible(query)).replace("’", "'").split())
    found = japanese.spans(text) if language_of(text) == "ja" else [(0, len(text), None)]
    result = []
    for start, end, content in found:
        if content is not None:
            result.append(Span(start, end, content))
            continue
        for match in tokens.TOKEN.finditer(text, start, end):
            result.append(Span(match.start(), match.end(), not match["mark"]))
    return text, result
