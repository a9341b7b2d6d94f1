"""Query expansion: related terms for the words of a query, in the senses that the query implies."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from kg_thesaurus.errors import InputError
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.decisions import EQUIVALENCES
from kg_thesaurus.graph.header import Header
from kg_thesaurus.graph.lists import Related, read_lists
from kg_thesaurus.graph.words import resolve
from kg_thesaurus.text import languages, lookup
from kg_thesaurus.text.normalise import fold

LONGEST_TERM = 6  # tokens
MOST_TOKENS = 200
DECIDED_WEIGHTS = {**dict.fromkeys(EQUIVALENCES, 0.9), "accept": 0.6}
SCORE_WEIGHT = 0.5


@dataclass(frozen=True)
class Expansion:
    """One term of an expanded query."""

    term: str
    weight: float  # 1 for what was typed, and less for the rest
    source: str  # the typed word or phrase that it stands for


def expand(database: Database, header: Header, query: str, n: int) -> list[Expansion]:
    """The query's words, each followed by up to `n` related terms."""
    typed = _terms(database, header, query)
    lists = read_lists(database, header.name, [text for text in typed.values() if text])
    lists = {text: [i for i in items if i.decision != "opposite"] for text, items in lists.items()}
    ambiguous = [items for items in lists.values() if any((i.sense or 1) > 1 for i in items)]
    if len(lists) > 1 and ambiguous:
        nearby = {item.word for items in ambiguous for item in items}
        around = read_lists(database, header.name, list(nearby))
        lists = {text: _in_sense(text, lists, around) for text in lists}
    seen = {fold(word) for pair in typed.items() for word in pair if word}
    expansions = []
    for source, text in typed.items():
        fresh = [item for item in lists.get(text or "", []) if fold(item.word) not in seen][:n]
        expansions.append(Expansion(source, 1.0, source))
        expansions += [Expansion(item.word, weight_of(item), source) for item in fresh]
    return expansions


def weight_of(item: Related) -> float:
    """The weight of a related term beside a typed word, which has 1."""
    return DECIDED_WEIGHTS.get(item.decision or "") or max(
        0.001, round(SCORE_WEIGHT * item.score, 3)
    )


def _terms(database: Database, header: Header, query: str) -> dict[str, str | None]:
    """The query's words and phrases as typed, each with its word in the thesaurus, if any."""
    text, spans = lookup.spans(query)
    if not 0 < len(spans) <= MOST_TOKENS:
        raise InputError(f"A query has from 1 to {MOST_TOKENS} words; this has {len(spans)}.")
    runs = {
        (i, j): text[spans[i].start : spans[j].end]
        for i in range(len(spans))
        for j in range(i, min(len(spans), i + LONGEST_TERM))
    }
    known = resolve(database, header, runs.values(), dictionaries=False)
    terms: dict[str, str | None] = {}
    i = 0
    while i < len(spans):
        j = max((j for j in range(i, len(spans)) if runs.get((i, j)) in known), default=i)
        if runs[i, j] in known or (
            spans[i].content
            and not languages.get(header.language).is_function_word(fold(runs[i, j]))
        ):
            terms[runs[i, j]] = known.get(runs[i, j])
        i = j + 1
    terms.update(resolve(database, header, [term for term, word in terms.items() if not word]))
    return terms or {text: None}


def _in_sense(
    word: str, lists: Mapping[str, list[Related]], around: Mapping[str, list[Related]]
) -> list[Related]:
    """The part of a word's list whose own neighbours are most like those of the other words."""
    context = _bag((other, items) for other, items in lists.items() if other != word)
    del context[word]
    fits = {}
    for sense in sorted({item.sense or 1 for item in lists[word]}):
        members = [item.word for item in lists[word] if (item.sense or 1) == sense]
        bag = _bag((member, around.get(member, [])) for member in members)
        fits[sense] = sum(bag[other] * weight for other, weight in context.items()) / len(members)
    if not any(fits.values()):
        return lists[word]
    best = max(fits, key=fits.__getitem__)
    return [item for item in lists[word] if (item.sense or 1) == best or item.decision]


def _bag(lists: Iterable[tuple[str, list[Related]]]) -> Any:
    bag: Any = Counter()
    for word, items in lists:
        bag.update({word: 1.0, **{item.word: item.score for item in items}})
    return bag


def as_lucene(expansions: Sequence[Expansion]) -> str:
    """Every term is a quoted phrase, so none can be read as syntax."""

    def clause(item: Expansion) -> str:
        phrase = '"' + re.sub(r'(["\\])', r"\\\1", item.term) + '"'
        return phrase if item.weight == 1 else f"{phrase}^{item.weight}"

    groups = groupby(expansions, key=lambda item: item.source)
    return " ".join(f"({' OR '.join(map(clause, items))})" for _, items in groups)


def as_opensearch(expansions: Sequence[Expansion], field: str) -> dict[str, Any]:
    """A typed word scores 1 more than its usual relevance, and a related term only its weight.

    So however rare a related term is, it never outranks the word that it stands for.
    """

    def clause(item: Expansion) -> dict[str, Any]:
        phrase = {"match_phrase": {field: item.term}}
        fixed = {"constant_score": {"filter": phrase, "boost": item.weight}}
        return {"bool": {"must": [phrase, fixed]}} if item.weight == 1 else fixed

    groups = groupby(expansions, key=lambda item: item.source)
    should = [{"dis_max": {"queries": list(map(clause, items))}} for _, items in groups]
    return {"query": {"bool": {"should": should}}}
