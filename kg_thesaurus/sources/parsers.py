"""Dependency parsers: GiNZA for Japanese and spaCy for English."""

from collections.abc import Iterator
from typing import Any

from kg_thesaurus.errors import KgtError, import_extra
from kg_thesaurus.sources.treebanks import Token

ENGLISH_MODEL = "en_core_web_sm"


def parse(sentences: list[str], language: str) -> Iterator[list[Token]]:
    """The dependency parse of each sentence: by GiNZA for `ja`, and otherwise by spaCy."""
    for document in _pipeline(language).pipe(sentences, batch_size=64):
        yield list(map(_token, document))


def _pipeline(language: str) -> Any:
    if language == "ja":
        return import_extra("ja_ginza", "ginza").load(exclude=["ner", "compound_splitter"])
    try:
        return import_extra("spacy", "spacy").load(ENGLISH_MODEL, exclude=["ner"])
    except OSError as error:
        message = f"spaCy has no English model. Run: python -m spacy download {ENGLISH_MODEL}"
        raise KgtError(message) from error


def _token(token: Any) -> Token:
    """spaCy's English makes a preposition the head of its noun; CoNLL-U does the reverse."""
    head, relation = token.head, token.dep_
    if relation == "pobj":
        head, relation = head.head, "obl"
    elif noun := next((child for child in token.children if child.dep_ == "pobj"), None):
        head, relation = noun, "case"
    return Token(token.lemma_, token.pos_, -1 if head.i == token.i else head.i, relation)
