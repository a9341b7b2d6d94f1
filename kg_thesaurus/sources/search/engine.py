"""The interface of a search engine, and helpers for reading its replies."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from kg_thesaurus.errors import EngineError
from kg_thesaurus.sources import numbers

# (a, a) is a word's own count, and ("", "") the number of documents.
Found = dict[tuple[str, str], int]
NO_INDEX = "No index answered. --url names one, as in http://localhost:9200/articles"
INDEXED_SYNONYMS = (
    "The field {} cannot be searched without its synonyms, so its counts would repeat them. "
    "Give a --field that is indexed without synonyms."
)


class Plan(NamedTuple):
    """How many requests a job needs, and their answers, which are fetched lazily."""

    requests: int
    answers: Iterator[Found]  # each request is sent as its answer is drawn


class Engine(Protocol):
    """A source of hit counts."""

    def preparations(self, words: int) -> int:
        """The most requests that learning the engine's synonyms takes, for this many words."""

    def singles(self, words: Sequence[str]) -> Plan:
        """Plan the requests for each word's own count."""

    def pairs(self, words: Sequence[str], missing: np.ndarray) -> Plan:
        """Plan the requests for the pairs that `missing`, a symmetric matrix by word, marks."""


def at(reply: Any, path: str) -> Any:
    """The value at a dotted path, or None."""
    for step in filter(None, path.split(".")):
        if isinstance(reply, list) and step.isdecimal() and int(step) < len(reply):
            reply = reply[int(step)]
        else:
            reply = reply.get(step) if isinstance(reply, dict) else None
    return reply


def exact(value: Any, what: str) -> int:
    """A reply's value as a count. A missing or malformed one raises EngineError; it is never 0."""
    try:
        return numbers.count(str(value))
    except ValueError:
        shown = "none" if value is None else repr(value)[:80]
        raise EngineError(f"The engine gave no exact count for {what}: it gave {shown}.") from None
