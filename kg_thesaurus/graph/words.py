"""Find stored words by any of their spellings."""

from collections.abc import Iterable, Sequence
from typing import Any

from kg_thesaurus.errors import UnknownWordError
from kg_thesaurus.graph.connection import Database, Reader
from kg_thesaurus.graph.header import Header
from kg_thesaurus.graph.owned import WORD
from kg_thesaurus.text import languages, lookup
from kg_thesaurus.text.normalise import CJK, fold, tidy

_FEW = 20  # for more words than this, fetching every spelling is faster than searching for each


def identities(database: Reader, name: str, texts: Iterable[str]) -> dict[str, str]:
    """The identity of each live word that has exactly one of these texts, by that text."""
    rows = database.read("internal/by_text", thesaurus=name, words=list(set(texts)))
    return {row["word"]: row["identity"] for row in rows}


def texts_by_key(database: Database, name: str, keys: Iterable[str]) -> dict[str, str]:
    """The text of the live word that each of these keys leads to, if any."""
    rows = database.read("internal/by_key", thesaurus=name, keys=list(set(keys)))
    return {row["key"]: row["text"] for row in rows}


def resolve(
    database: Database, header: Header, words: Iterable[str], *, endings: bool = True
) -> dict[str, str]:
    """From each known word, in any of its forms, to its text in the thesaurus.

    With `endings`, an unspaced word may end in auxiliaries and particles, as 結婚したい does.
    """
    name = header.name
    cleaned = {word: tidy(word) for word in words}
    exact = identities(database, name, cleaned.values())
    found = {word: text for word, text in cleaned.items() if text in exact}

    def by_key(keys: dict[str, str]) -> None:
        texts = texts_by_key(database, name, keys.values())
        found.update((word, texts[key]) for word, key in keys.items() if key in texts)

    rest = {word: text for word, text in cleaned.items() if word not in found}
    if not rest:
        return found
    lowered = [lookup.spaced(way(text)) for text in rest.values() for way in (fold, str.lower)]
    spellings, tags = _spellings(database, header, lowered if len(rest) <= _FEW else None)
    stored = lookup.by_spelling(rest.values(), (row[:2] for row in spellings))
    found.update((word, stored[text]) for word, text in rest.items() if text in stored)
    if unknown := [word for word in rest if word not in found]:
        by_key({word: fold(word) for word in unknown})
    if header.has_text:
        for tag in dict.fromkeys(
            [header.lemma_language, *sorted(set(tags) - {languages.SEGMENTED})]
        ):
            if unknown := [word for word in rest if word not in found]:
                by_key(dict(zip(unknown, lookup.keys_of(unknown, tag), strict=True)))
        if endings and (unknown := [w for w in rest if w not in found and CJK.search(w)]):
            keys = lookup.keys_of(unknown, header.lemma_language, stems=True)
            by_key(dict(zip(unknown, keys, strict=True)))
    return found


def require(database: Database, header: Header, words: Sequence[str]) -> list[str]:
    """The text of each word, in order. An unknown word is an error."""
    found = resolve(database, header, words)
    for word in words:
        if word not in found:
            raise unknown(database, header, word)
    return [found[word] for word in words]


def unknown(database: Database, header: Header, word: str) -> UnknownWordError:
    """The error for a word that the thesaurus lacks, with near spellings."""
    spellings = (row[:2] for row in counted_spellings(database, header))
    return UnknownWordError(word, lookup.near(word, spellings))


def counted_spellings(database: Database, header: Header) -> list[Any]:
    """Every word as (text, forms, count), the most frequent first."""
    return _spellings(database, header, None)[0]


def _spellings(
    database: Database, header: Header, forms: list[str] | None
) -> tuple[list[Any], list[str]]:
    """`counted_spellings` for the words with these forms, and the thesaurus's language tags."""
    prefix = f"{header.name}/{WORD.name}/"
    found = database.read("internal/spellings", prefix=prefix, forms=forms)[0]
    return sorted(found["words"], key=lambda row: (-(row[2] or 0), row[0])), found["tags"]
