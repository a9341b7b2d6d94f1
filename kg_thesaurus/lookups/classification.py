"""Classify and retrieve documents by the names of categories alone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime import compiled
from kg_thesaurus.errors import UsageError
from kg_thesaurus.graph import words as stored_words
from kg_thesaurus.lookups.corpus_view import CorpusView
from kg_thesaurus.lookups.documents import Placed, start_of
from kg_thesaurus.lookups.search.expansion import Expander
from kg_thesaurus.lookups.search.index import best_of
from kg_thesaurus.lookups.search.retrieval import FoundDocument
from kg_thesaurus.measures import categories, registry
from kg_thesaurus.sources.documents import Document


@dataclass(frozen=True)
class ScoredDocument:
    """A document with a category, and how well it fits that category."""

    file: str
    document: str  # its id or line, in a file of many
    category: str | None  # None where the document has no word to go by
    score: float
    start: str  # its first words


class Collection:
    """Some `given` documents or, without any, those of the thesaurus's own corpus."""

    def __init__(
        self, source: CorpusView, expander: Expander, given: Sequence[Placed] = ()
    ) -> None:
        self.source, self.expander, self._corpus = source, expander, source.whole_corpus()
        order, self._given = self._corpus.file_order(), given
        self._order = order[~source.changes.gone[order]]
        self._texts = [document.text for _, document in given]

    @cached_property
    def documents(self) -> list[ScoredDocument]:
        """Every document, with the category that its file gives it, if any."""
        with self.source.progress.stage("Reading documents"):
            return self._described(np.arange(len(self._given or self._order)))

    def _described(self, places: np.ndarray) -> list[ScoredDocument]:
        found: Iterable[tuple[str, Document]]
        if self._given:
            found = (self._given[place] for place in places)
        else:
            corpus, numbers = self._corpus, self._order[places]
            names = [corpus.files[file] for file in corpus.documents["file"][numbers].tolist()]
            found = zip(names, corpus.read(numbers), strict=True)
        return [
            ScoredDocument(file, d.id, d.category or None, 0.0, start_of(d.text))
            for file, d in found
        ]

    def classify(self, names: Sequence[str], measure: str | None = None) -> list[ScoredDocument]:
        """Each document with the named category that fits it best."""
        if len(names := list(dict.fromkeys(names))) < 2:
            raise UsageError("Name two categories or more.")
        scores = self.scores(names, measure)
        columns = [np.asarray(c).tolist() for c in (scores.argmax(1), scores.any(1), scores.max(1))]
        return [
            ScoredDocument(d.file, d.document, names[best] if fits else None, score, d.start)
            for d, best, fits, score in zip(self.documents, *columns, strict=True)
        ]

    def retrieve(self, name: str, n: int, measure: str) -> list[FoundDocument]:
        """The `n` documents that fit a named category best, by the paper's method."""
        column = self.scores([name], measure)[:, 0]
        best = best_of(column, n)
        return [
            FoundDocument(d.file, d.document, name, float(score), d.start, d.start, [name])
            for d, score in zip(self._described(best), column[best], strict=True)
        ]

    def scores(self, names: Sequence[str], measure: str | None) -> np.ndarray:
        """Documents by categories. With a `measure`, it is by the paper's method.

        Otherwise each name is expanded as a query is, and the categories learn from those starts.
        """
        source = self.source
        with source.progress.stage("Scoring documents"), compiled.announced(source.progress):
            words = [self._words_of(name) for name in names]
            if not self._counts.nnz:
                return np.zeros((self._counts.shape[0], len(names)))
            if measure:
                return categories.paper_scores(
                    source.evidence, self._counts, words, registry.measure(measure)
                )
            expanded = (zip(*self._expanded(name), strict=True) for name in names)
            seeds = np.array(
                [np.array(weights) @ source.encode(terms) for terms, weights in expanded]
            )
            return categories.default_scores(source.evidence, self._counts, words, seeds)

    @cached_property
    def _counts(self) -> sparse.csr_array:
        if self._texts:
            return self.source.encode(self._texts)
        return sparse.csr_array(self.source.evidence.documents_of.T)[self._order]

    def _expanded(self, name: str) -> list[tuple[str, float]]:
        terms = self.expander.expand(self.expander.in_usual_spelling(name).replace(".", " "))
        return [(item.term, item.weight) for item in terms] or [(name, 1.0)]

    def _words_of(self, name: str) -> list[int]:
        source = self.source
        if text := stored_words.resolve(source.database, source.header, [name]).get(name):
            return source.rows([text]).tolist()
        if parts := source.encode([name.replace(".", " ")]).indices.tolist():
            return parts
        raise stored_words.unknown(source.database, source.header, name)
