"""Answer a question with documents, and with the passage of each that answers it best."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from kg_thesaurus.graph import words as stored_words
from kg_thesaurus.lookups.documents import start_of
from kg_thesaurus.lookups.search.engine import CorpusSearch
from kg_thesaurus.lookups.search.expansion import Expanded, Expander
from kg_thesaurus.lookups.search.index import Index, best_of
from kg_thesaurus.lookups.search.passages import Passage
from kg_thesaurus.lookups.search.syntax import parse
from kg_thesaurus.text.normalise import fold

MOST_TERMS = 5  # that are shown as having led to a document
MOST_PASSAGES = 2000  # of a document, among which one is chosen
CLOSENESS = 5.0  # a passage's cosine, against 1 for having the best words of any in its document


@dataclass(frozen=True)
class FoundDocument:
    """A document that fits a question."""

    file: str
    document: str  # its id or line, in a file of many
    category: str  # the question
    score: float
    start: str  # its first words
    passage: str  # the part that fits best
    terms: list[str]  # those of the expanded question that it has, the weightiest first


def retrieve(expander: Expander, question: str, n: int) -> list[FoundDocument]:
    """The `n` best documents. A lone word that nothing has or resembles is an error."""
    engine = expander.engine
    assert engine is not None
    index, query = engine.index, parse(question)
    expanded = expander.expanded(expander.in_usual_spelling(question))
    terms = [(item.term, item.weight) for item in expanded.terms]
    weights = index.weighted(terms)
    scores = index.scores(weights)
    if (ranking := expanded.ranking) and (scores.any() or ranking.close.fit):
        scores = ranking.scores * (ranking.close.fit > 0 or scores > 0)
    if len(query.wanted) == 1 and not (scores.any() or engine.view.encode([question]).nnz):
        stored_words.require(expander.database, expander.header, [question])
    for stems in index.stems_in(query.excluded):
        scores = scores * ~index.holding(stems)
    best, found = best_of(scores, n), []
    for number, shown in zip(best.tolist(), _leads(index, best, terms), strict=True):
        file, document = engine.place(number)
        passage = _best_passage(engine, number, weights, expanded)
        place = file, document.id, question, float(scores[number])
        found.append(FoundDocument(*place, start_of(document.text), passage, shown))
    return found


def _leads(
    index: Index, documents: np.ndarray, terms: Sequence[tuple[str, float]]
) -> list[list[str]]:
    """For each document, the terms that add most to its score."""
    stems = index.analyse([term for term, _ in terms])
    columns = sorted(set().union(*stems))
    table = index.weights[documents][:, columns].toarray()
    named: dict[frozenset[int], tuple[str, np.ndarray]] = {}
    for (term, weight), own in zip(terms, stems, strict=True):
        values = table[:, np.searchsorted(columns, [*own])]
        first, earlier = named.get(frozenset(own), (term.strip("?!.,;:"), 0))
        named[frozenset(own)] = first, earlier + weight * values.sum(axis=1) * values.all(axis=1)
    names, gains = zip(*named.values(), strict=True) if named else ((), ())
    gains_of = np.array(gains).reshape(len(names), len(documents)).T
    return [[names[place] for place in best_of(row, MOST_TERMS)] for row in gains_of]


def _best_passage(
    engine: CorpusSearch, number: int, weights: dict[int, float], expanded: Expanded
) -> str:
    passages = list(islice(engine.passages(number), MOST_PASSAGES))
    if len(passages) < 2:
        return passages[0].text if passages else ""
    scores = _by_words(engine.index, passages, weights)
    if ranking := expanded.ranking:
        cosines = ranking.close.passages[ranking.meanings.rows_of(number)]
        if len(cosines):  # the rest have no vectors, and are taken to be a little less close
            rest = np.full(len(passages) - len(cosines), cosines.max() - 1 / (2 * CLOSENESS))
            scores += CLOSENESS * np.append(cosines, rest)
    return passages[scores.argmax()].text


def _by_words(index: Index, passages: Sequence[Passage], weights: dict[int, float]) -> np.ndarray:
    """From 0 to 1. A stem counts wherever its letters are, which is quicker than analysis."""
    stems = list(weights)
    worth = np.array([*weights.values()]) * index.idf(stems)
    best = best_of(worth, 12)
    pieces = [fold(index.stems[stems[place]]).removesuffix("i") for place in best]
    texts = [passage.text.lower() for passage in passages]
    counts = np.array([[text.count(piece) for piece in pieces] for text in texts], float)
    scores = counts / (counts + 1) @ worth[best]
    return np.asarray(scores / (scores.max() + 1e-9))
