"""Parse sentences into dependencies, with the spaCy pipeline that their language names."""

from collections.abc import Iterator
from typing import Any

from kg_thesaurus.sources.treebanks import Token
from kg_thesaurus.text import languages


def parse(sentences: list[str], language: str) -> Iterator[list[Token]]:
    """The dependency parse of each sentence."""
    for document in languages.get(language).grammar.load_parser().pipe(sentences, batch_size=64):
        yield list(map(_token, document))


def _token(token: Any) -> Token:
    """Some pipelines make a preposition the head of its noun; CoNLL-U does the reverse."""
    head, relation = token.head, token.dep_
    if relation == "pobj":
        head, relation = head.head, "obl"
    elif noun := next((child for child in token.children if child.dep_ == "pobj"), None):
        head, relation = noun, "case"
    return Token(token.lemma_, token.pos_, -1 if head.i == token.i else head.i, relation)
