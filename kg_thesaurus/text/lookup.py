"""Match what a user types to the words of a thesaurus."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from kg_thesaurus.text import languages
from kg_thesaurus.text.lemmas import analyse_morpheme, is_morpheme, is_plural_acronym
from kg_thesaurus.text.normalise import CJK, fold, visible
from kg_thesaurus.text.parts_of_speech import PartOfSpeech
from kg_thesaurus.text.sentences import split_sentences
from kg_thesaurus.text.typography import standard

Spellings = Iterable[tuple[str, Sequence[str]]]  # each word's text and forms, the likeliest first


def by_form(spellings: Spellings, plain: Callable[[str], str] = fold) -> dict[str, str]:
    """From each form, made `plain`, to a word's text. A word's own text outranks another's form."""
    rows = list(spellings)[::-1]
    forms = {plain(form): text for text, forms in rows for form in forms}
    return forms | {plain(text): text for text, _ in rows}


def spaced(word: str) -> str:
    """The word with spaces for its hyphens, which do not tell terms apart."""
    return word.replace("-", " ").replace("‐", " ")


def by_spelling(words: Iterable[str], spellings: Spellings) -> dict[str, str]:
    """From each word that is a stored form to its text: as typed, in any case, or with hyphens."""
    rows, rest = list(spellings), set(words)
    found: dict[str, str] = {}
    for way in (standard, fold, lambda word: spaced(fold(word))):
        if rest:
            texts = by_form(rows, way)
            found |= {word: texts[way(word)] for word in rest if way(word) in texts}
            rest -= found.keys()
    return found


def keys_of(
    words: Sequence[str], language: str = languages.DEFAULT, *, stems: bool = False
) -> list[str]:
    """The key that each word or phrase would have in a corpus with this language tag.

    This loads dictionaries. With `stems`, final function morphemes are left off: the た of 走った.
    """
    from kg_thesaurus.text import tokens

    lines = [" ".join(split_sentences(word, by_line=True))[:2000] for word in words]
    keys = []
    for parts in tokens.tokenise(lines):
        while stems and len(parts) > 1 and _is_ending(parts[-1]):
            parts.pop()
        keys.append("".join(key_of(token, language) for token in parts))
    return keys


def _is_ending(token: str) -> bool:
    return is_morpheme(token) and analyse_morpheme(token).pos == PartOfSpeech.FUNCTION


def key_of(token: str, language: str = languages.DEFAULT) -> str:
    """The key that one token would have in a corpus with this language tag."""
    if is_morpheme(token):
        return analyse_morpheme(token).key
    singular = token[:-1] if is_plural_acronym(token) else token
    return languages.get(language).analyse(fold(singular)).key


def near(word: str, spellings: Spellings, most: int = 5) -> list[str]:
    """Up to `most` words whose spelling is close to this one's, the closest first."""
    from rapidfuzz import fuzz, process

    forms = by_form(spellings)
    cutoff = 50 if CJK.search(word) else 70
    close = process.extract(
        fold(word), list(forms), scorer=fuzz.ratio, score_cutoff=cutoff, limit=20
    )
    return list(dict.fromkeys(forms[form] for form, _, _ in close))[:most]


class Span(NamedTuple):
    """Where one token is in a query, in characters."""

    start: int
    end: int
    content: bool  # False for a particle or punctuation


def spans(query: str) -> tuple[str, list[Span]]:
    """The query in NFKC, and where its tokens are. Only CJK text needs a dictionary."""
    from kg_thesaurus.text import tokens

    text = " ".join(standard(visible(query)).replace("’", "'").split())
    return text, list(map(Span._make, tokens.spans(text)))
