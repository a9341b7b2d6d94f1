"""Lookups that need the counts behind a thesaurus: any pair, any measure, and why."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kg_thesaurus._runtime import compiled
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.cache.build import Build
from kg_thesaurus.cache.store import Cache
from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.errors import KgtError
from kg_thesaurus.graph import taxonomy
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.header import Header
from kg_thesaurus.graph.lists import Related
from kg_thesaurus.measures import contexts, registry
from kg_thesaurus.measures.ancestry import ancestry
from kg_thesaurus.measures.evidence import Ancestry, Evidence, UnavailableError

SHARED_CONTEXTS = 3  # of each view
# How each of contexts.SLOTS is shown.
_PATTERNS = ("{} _", "_ {}", "{} * _", "_ * {}", "{} … _", "_ … {}", "near {}", "listed with {}")
EXAMPLE_TOKENS = 18  # sentences of about this length make the best examples


@dataclass(frozen=True)
class Similarity:
    measure: str
    value: float | None
    note: str | None = None  # why there is no value


@dataclass(frozen=True)
class Example:
    sentence: str
    file: str
    document: str  # its id or line, in a file of many


@dataclass(frozen=True)
class Explanation:
    word1: str
    word2: str
    unit: str  # what the counts count: sentences or documents
    count1: int | None
    count2: int | None
    count: int
    expected: float | None
    chi2: float | None
    similarity: float | None
    score: float | None
    decision: str | None
    contexts: list[str]  # with _ for either word
    examples: list[Example]


class Reasoner:
    def __init__(
        self, database: Database, header: Header, alpha: float, progress: Progress
    ) -> None:
        self.database, self.header, self.progress = database, header, progress
        if not header.build:
            raise KgtError(f"This needs the sync of '{header.name}' to end first.")
        cache = Cache(database.identity, header.name)
        self.build = Build(cache.open(header.build), cache.dependencies, header.sources)
        self.texts, self.alpha = self.build.texts, alpha

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {text: number for number, text in enumerate(self.texts)}

    @cached_property
    def evidence(self) -> Evidence:
        evidence = self.build.evidence()
        evidence.alpha = self.alpha
        if self.header.concepts:
            evidence.load_ancestry = self._ancestry
        return evidence

    def whole_corpus(self) -> Corpus:
        if self.build.corpus is None or self.evidence.group:
            raise KgtError("This needs a thesaurus from `kgt sync corpus`, without --terms.")
        return self.build.corpus

    def values(self, measure: str, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        with compiled.announced(self.progress):
            return registry.measure(measure)(self.evidence, a, b)

    def similarity(self, word: str, other: str, measure: str | None) -> list[Similarity]:
        if measure not in (None, "all"):
            return [self._value(registry.measure(measure).name, word, other)]
        found = []
        for name in registry.MEASURES if measure else ("score", "similarity", "chi2"):
            try:
                found.append(self._value(name, word, other))
            except UnavailableError as error:
                found.append(Similarity(name, None, str(error.__cause__)))
        return found

    def related(self, word: str, n: int, by: str) -> list[Related]:
        """The best of the whole vocabulary by any measure, whose value is the `score`."""
        measure, own = registry.measure(by), self.numbers[word]
        others = np.delete(np.arange(len(self.texts)), own)
        values = self.values(by, np.full(len(others), own), others)
        scored = np.flatnonzero(values >= 0 if measure.is_distance else values > 0)
        order = scored[
            np.argsort(values[scored] * (1 if measure.is_distance else -1), kind="stable")
        ]
        decided = self._decided(word)
        accepted = [text for text, decision in decided.items() if decision != "reject"]
        texts = (self.texts[other] for other in others[order[: n + len(decided)]])
        chosen = [*accepted, *(text for text in texts if text not in decided)][:n]
        b = np.array([self.numbers[text] for text in chosen], np.int64)
        a = np.full(len(b), own)
        columns = (values[b - (b > own)], self.values("chi2", a, b), self.evidence.both(a, b))
        alike = self.values("similarity", a, b) if self.evidence.text else np.full(len(b), np.nan)
        return [
            Related(
                text,
                _number(value) or 0,
                _number(chi2),
                int(both),
                _number(similarity),
                None,
                decided.get(text),
            )
            for text, value, chi2, both, similarity in zip(chosen, *columns, alike, strict=True)
        ]

    def explain(self, word: str, other: str, examples: int) -> Explanation:
        evidence = self.evidence
        values = {item.measure: item.value for item in self.similarity(word, other, None)}
        a, b = (np.array([self.numbers[text]]) for text in (word, other))
        counts = [_number(evidence.singles[i][0]) for i in (a, b)]
        by_document = evidence.group and self.header.settings.get("context") != "sentence"
        return Explanation(
            word,
            other,
            "documents" if by_document else "sentences",
            None if counts[0] is None else int(counts[0]),
            None if counts[1] is None else int(counts[1]),
            int(evidence.both(a, b)[0]),
            _number(evidence.expectation(a, b)[0]),
            values["chi2"],
            values["similarity"],
            values["score"],
            self._decided(word).get(other),
            self._contexts(a[0], b[0]) if values["similarity"] is not None else [],
            self._examples(a[0], b[0], examples),
        )

    def _value(self, measure: str, word: str, other: str) -> Similarity:
        a, b = (np.array([self.numbers[text]]) for text in (word, other))
        value = _number(self.values(measure, a, b)[0])
        return Similarity(measure, value, "cannot score this pair" if value is None else None)

    def _decided(self, word: str) -> dict[str, str]:
        rows = self.database.read("decisions", thesaurus=self.header.name)
        rows.sort(key=lambda row: row["decision"] == "reject")
        return {
            row["word2"] if row["word1"] == word else row["word1"]: row["decision"]
            for row in rows
            if row["live"] and word in (row["word1"], row["word2"])
        }

    def _contexts(self, a: int, b: int) -> list[str]:
        """The contexts that are most telling of both words."""
        corpus, evidence = self.build.corpus, self.evidence
        assert corpus is not None
        rows = [a, b] if evidence.rows is None else evidence.rows[[a, b]]
        first, second = (evidence.space.profiles[[row]] for row in rows)
        products = (first * second).tocoo()
        slots, tokens = np.divmod(products.col, len(corpus.pos))
        # A rare context that both happen to have is weak evidence.
        order = np.argsort(-products.data * np.log1p(corpus.counts[tokens]) ** 2, kind="stable")
        found: dict[int, str] = {}
        room = [SHARED_CONTEXTS] * len(contexts.VIEW_STARTS)
        for slot, token in zip(slots[order], tokens[order], strict=True):
            view = np.searchsorted(contexts.VIEW_STARTS, slot, "right")
            if token < corpus.size and token not in found and room[view]:
                found[token] = _PATTERNS[slot].format(corpus.vocabulary.texts[token])
                room[view] -= 1
        return list(found.values())

    def _examples(self, a: int, b: int, most: int) -> list[Example]:
        """Sentences with both words or, failing that, with each."""
        if not (corpus := self.build.corpus):
            return []
        if self.evidence.group:
            holding = [np.unique(corpus.mentions[corpus.mentions[:, 1] == i, 0]) for i in (a, b)]
        else:
            holding = [self.evidence.sentences_with(i) for i in (a, b)]

        def best(sentences: np.ndarray, n: int) -> np.ndarray:
            lengths = corpus.sentences[sentences + 1] - corpus.sentences[sentences]
            return sentences[np.argsort(abs(lengths - EXAMPLE_TOKENS), kind="stable")[:n]]

        chosen = best(np.intersect1d(holding[0], holding[1]), most)
        if not len(chosen):
            chosen = np.concatenate([best(sentences, min(most, 1)) for sentences in holding])
        quoted = corpus.quote(np.unique(chosen))
        return [Example(sentence, file, document.id) for sentence, file, document in quoted]

    def _ancestry(self, words: np.ndarray) -> Ancestry:
        texts = [self.texts[word] for word in words]
        senses, parents = taxonomy.read_ancestry(self.database, self.header.name, texts)
        numbered = {self.numbers[text]: concepts for text, concepts in senses.items()}
        return ancestry(len(self.texts), numbered, parents)


def _number(value: float) -> float | None:
    return None if np.isnan(value) else float(value)
