"""Match what a user types to the words of a thesaurus."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kg_thesaurus.text.normalise import fold, language_of, visible

Spellings = Iterable[tuple[str, Sequence[str]]]  # each word's text and forms, the likeliest first


def by_form(spellings: Spellings) -> dict[str, str]:
    """From each folded form to a word's text. A word's own text outranks another's form."""
    rows = list(spellings)[::-1]
    forms = {fold(form): text for text, forms in rows for form in forms}
    return forms | {fold(text): text for text, _ in rows}


def keys_of(words: Sequence[str]) -> list[str]:
    """The key that each word or phrase would have in a corpus. This loads dictionaries."""
    return ["".join(key for _, key, _ in parts) for parts in analyse(words)]


def analyse(texts: Sequence[str]) -> list[list[tuple[str, str, bool]]]:
    """For each text, its tokens as (written, key, whether it is a content word)."""
    from kg_thesaurus.text import japanese
    from kg_thesaurus.text.kinds import LAST_CONTENT
    from kg_thesaurus.text.lemmas import Lemmatiser
    from kg_thesaurus.text.sentences import split_sentences
    from kg_thesaurus.text.tokens import tokenise

    lemmatise = Lemmatiser({}, "en", (), lemmas=True)

    def describe(token: str) -> tuple[str, str, bool]:
        if japanese.is_morpheme(token):
            kind, normal, written = japanese.describe(token)
            return written, fold(normal), kind <= LAST_CONTENT
        _, key, kind = lemmatise(fold(token))
        return token, key, kind <= LAST_CONTENT

    pieces = [split_sentences(text, by_line=True) for text in texts]
    tokens = iter(tokenise([piece for own in pieces for piece in own]))
    return [[describe(token) for _ in own for token in next(tokens)] for own in pieces]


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
    from kg_thesaurus.text import japanese, tokens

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
