"""The best terms of a thesaurus, and the terms in any text. These need only the graph."""

from dataclasses import dataclass

from kg_thesaurus._runtime import limits
from kg_thesaurus.errors import InputError, UnknownWordError
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.fields import Word
from kg_thesaurus.graph.header import Header
from kg_thesaurus.options import parts_of_speech


@dataclass(frozen=True)
class Term:
    """A word as a term. A thesaurus made from counts knows only `count`."""

    word: str
    termhood: float | None  # from 0 to 1
    count: int | None
    documents: int | None
    pos: str | None
    group: str | None = None  # in a comparison: the documents that it is distinctive of
    keyness: float | None = None  # and how much: the z-score of its log odds ratio


@dataclass(frozen=True)
class Annotation:
    """One use of a term. `text` is what stands from `start` up to `end`, counted in characters."""

    start: int
    end: int
    text: str
    word: str
    termhood: float | None
    pos: str | None


def stored_word(database: Database, header: Header, text: str) -> Word:
    """The word that has exactly this text."""
    if not (rows := database.read("internal/word", thesaurus=header.name, word=text)):
        raise UnknownWordError(text)
    return Word.of_node(rows[0]["word"], header.format)


def best_terms(database: Database, header: Header, n: int | None, pos: str | None) -> list[Term]:
    """The `n` best terms, or all. `pos` is a part of speech, or several with commas between."""
    rows = database.read(
        "internal/terms",
        thesaurus=header.name,
        limit=n or 2**31,
        pos=parts_of_speech(pos),
        tagged=header.format > 1,
    )
    return [Term(*row) for row in rows[0]["terms"]]


class Annotator:
    """Holds every form of every word, so that many texts can be marked quickly."""

    def __init__(self, database: Database, header: Header) -> None:
        from kg_thesaurus.text import term_spotter

        [found] = database.read("internal/forms", thesaurus=header.name, tagged=header.format > 1)
        self._terms = [row[:3] for row in found["words"]]
        spellings = ([text, *forms] for text, _, _, forms in found["words"])
        self.spotter = term_spotter.Spotter(spellings, header.lemma_language)

    def annotate(self, text: str, *, nested: bool = False) -> list[Annotation]:
        """The longest terms in a text or, if `nested`, also those inside them."""
        if len(text) > limits.DOCUMENT_CHARACTERS:
            raise InputError(f"A text may have up to {limits.DOCUMENT_CHARACTERS:,} characters.")
        return [
            Annotation(start, end, text[start:end], *self._terms[word])
            for start, end, word in self.spotter.find(text, nested=nested)
        ]
