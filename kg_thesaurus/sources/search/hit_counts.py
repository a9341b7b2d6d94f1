"""Ask an engine for the counts that the cache lacks, and cache each as it arrives."""

import hashlib
import sqlite3
import time
from collections.abc import Iterable, Sequence
from contextlib import closing

import numpy as np

from kg_thesaurus._runtime import folders, limits
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import EngineError, KgtError
from kg_thesaurus.sources.counts import CountTable
from kg_thesaurus.sources.inputs import enumeration
from kg_thesaurus.sources.search.client import Client
from kg_thesaurus.sources.search.dialects import QueryEngine
from kg_thesaurus.sources.search.engine import Engine, Found, Plan
from kg_thesaurus.sources.search.matrix import MatrixEngine
from kg_thesaurus.sources.search.settings import Search

USUAL_SECONDS = 0.05  # for one request, where no rate limit sets the pace
# Part of a cache's name. Version 0.1.0 stored counts with synonyms, and PubMed's false zeros.
REVISIONS = dict.fromkeys(("opensearch", "elasticsearch", "solr", "pubmed"), "2")


def fetch_counts(words: Sequence[str], search: Search, progress: Progress) -> CountTable:
    """The hit counts of the words and of all their pairs, from the cache or the engine."""
    words = sorted(words)
    asked = repr((search.source, search.question)) + REVISIONS.get(search.engine, "")
    name = hashlib.sha1(asked.encode()).hexdigest()[:16]
    path = folders.private(folders.home() / "hits") / f"{name}.sqlite"
    try:
        with closing(sqlite3.connect(path, timeout=60)) as store, Client(search) as client:
            known = _Known(store, words, search.max_age)
            engine = (MatrixEngine if search.is_cluster else QueryEngine)(search, client)
            _fetch(engine, client, known, progress)
    except sqlite3.Error as error:
        raise KgtError(f"The cache of hit counts, {path}, cannot be used: {error}.") from error

    singles = known.counts.diagonal()
    if not singles.any():
        raise EngineError("No word has any hits. Check --url and --field.")
    if not singles.all():
        progress.note(
            f"Words without hits: {enumeration(words[i] for i in np.flatnonzero(singles == 0))}"
        )
    a, b = np.nonzero(np.triu(known.counts > 0, 1) & np.outer(singles > 0, singles > 0))
    pairs = np.column_stack([a, b, known.counts[a, b]])
    return CountTable(words, singles.tolist(), pairs, search.documents or known.total)


def _fetch(engine: Engine, client: Client, known: "_Known", progress: Progress) -> None:
    words = known.words
    singles = engine.singles([words[i] for i in np.flatnonzero(known.counts.diagonal() < 0)])
    most = singles.requests + engine.pairs(words, known.missing()).requests
    if not most:
        progress.note("Every count is in the cache, so no request is needed.")
        return
    if client.withheld:
        progress.note(client.withheld)
    most += engine.preparations(len(words))
    most = min(most, most if client.search.budget is None else client.search.budget)
    seconds = most / client.rate if client.rate else most * USUAL_SECONDS
    estimate = f"This takes up to {most:,} requests and about {_duration(seconds)}."
    if most > limits.REQUEST_BUDGET and client.search.budget is None:
        progress.confirm(estimate)
    progress.note(estimate)

    def run(stage: str, plan: Plan) -> None:
        with progress.stage(stage, plan.requests) as advance:
            for found in plan.answers:
                known.add(found)
                advance(1)

    try:
        run("Counting words", singles)
        run("Counting pairs", engine.pairs(words, known.missing()))
    except EngineError as error:
        kept = "The counts so far are kept, and the same command goes on from them."
        raise EngineError(f"{error}\n{kept}") from None


class _Known:
    """The counts of the words, by number, with -1 for those that are missing or too old."""

    def __init__(self, store: sqlite3.Connection, words: list[str], max_age: float | None) -> None:
        self.store, self.words, self.total = store, words, float("nan")
        self.numbers = {word: number for number, word in enumerate(words)}
        self.counts = np.full((len(words), len(words)), -1, np.int64)
        store.executescript("""
            PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
            CREATE TABLE IF NOT EXISTS hits
                (a TEXT, b TEXT, n INTEGER, fetched REAL, PRIMARY KEY (a, b)) WITHOUT ROWID;
        """)
        oldest = 0 if max_age is None else time.time() - max_age * 86_400
        self._learn(store.execute("SELECT a, b, n FROM hits WHERE fetched > ?", [oldest]))

    def add(self, found: Found) -> None:
        rows = [(*sorted(pair), n, time.time()) for pair, n in found.items()]
        with self.store:
            self.store.executemany("INSERT OR REPLACE INTO hits VALUES (?, ?, ?, ?)", rows)
        self._learn((*pair, n) for pair, n in found.items())

    def missing(self) -> np.ndarray:
        """The pairs to ask for. A word without hits has none."""
        possible = self.counts.diagonal() != 0
        flags = (self.counts < 0) & np.outer(possible, possible)
        np.fill_diagonal(flags, False)
        return flags

    def _learn(self, rows: Iterable[tuple[str, str, int]]) -> None:
        numbers = self.numbers
        for a, b, n in rows:
            if a in numbers and b in numbers:
                self.counts[numbers[a], numbers[b]] = self.counts[numbers[b], numbers[a]] = n
            elif not b:
                self.total = n


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, seconds):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} hours"
