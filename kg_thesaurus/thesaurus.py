"""The Thesaurus object: lookups and curation."""

from __future__ import annotations

import threading
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self, TypeVar

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.cache.store import Cache
from kg_thesaurus.curation.editor import Editor
from kg_thesaurus.errors import InputError, UsageError
from kg_thesaurus.exports.options import ExportOptions
from kg_thesaurus.graph import cypher, lease
from kg_thesaurus.graph import gaps as stored_gaps
from kg_thesaurus.graph import words as stored_words
from kg_thesaurus.graph.connection import Database, Server
from kg_thesaurus.graph.edits import TermEdits
from kg_thesaurus.graph.fields import Word
from kg_thesaurus.graph.header import INTERRUPTED, Header, choose_header
from kg_thesaurus.graph.lists import Related, read_lists
from kg_thesaurus.graph.relations import TYPES, read_suggestions, standing
from kg_thesaurus.graph.snapshot import Snapshot
from kg_thesaurus.lookups import completions, concepts
from kg_thesaurus.lookups import sources as stored_sources
from kg_thesaurus.lookups import terms as stored_terms
from kg_thesaurus.lookups.hierarchy import Branch, ConceptTree
from kg_thesaurus.lookups.pictures.model import Picture
from kg_thesaurus.lookups.review_order import in_review_order
from kg_thesaurus.relations.definition import Definition
from kg_thesaurus.relations.relation import Relation
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.inputs import Paths
from kg_thesaurus.text.normalise import tidy

if TYPE_CHECKING:
    from kg_thesaurus.lookups import classification, explanations, pair_scores, subsets
    from kg_thesaurus.lookups import concordance as concordances
    from kg_thesaurus.lookups import gaps as missing
    from kg_thesaurus.lookups.corpus_view import CorpusView
    from kg_thesaurus.lookups.documents import ListedDocument
    from kg_thesaurus.lookups.search import expansion, retrieval
    from kg_thesaurus.lookups.search.engine_queries import Expansion

STORED_MEASURES = ("score", "chi2", "similarity")
MOST_DRAWN = 300
Made = TypeVar("Made")


@dataclass(frozen=True)
class Sense:
    """One meaning of a word: its number, from 1, and the related words that go with it."""

    sense: int
    label: str
    words: list[str]


@dataclass(frozen=True)
class Community:
    """A group of related words. Level 1 is the top of the tree."""

    id: str
    label: str
    level: int
    size: int
    words: list[str]
    name: str | None = None  # the editor's
    parent: str | None = None  # its id, in the tree
    within: list[str] | None = None  # the labels of those above it, when it is looked up alone


@dataclass(frozen=True)
class Step:
    """One word of a chain."""

    word: str
    score: float | None  # of the edge from the word before


class Thesaurus(Editor):
    """A stored thesaurus. Words may be given in any of their forms. Threads may share it.

    >>> with Thesaurus.open("demo") as thesaurus:  # doctest: +SKIP
    ...     thesaurus.related("matrix")
    """

    def __init__(
        self, database: Database, header: Header, progress: Progress, author: str | None = None
    ) -> None:
        super().__init__(database, header, progress, author)
        self.patient = True  # if not, a search goes by words while passages are being encoded
        # What is slow to make, by its kind, each with the state that it was made in.
        self._made: dict[str, tuple[object, Any]] = {}
        self._making: dict[str, threading.Lock] = {}

    @classmethod
    def open(
        cls,
        name: str | None = None,
        progress: Progress | None = None,
        *,
        author: str | None = None,
        connection: Server = None,
    ) -> Self:
        """Connect to a thesaurus. Without a name, it is `default`, or the only one.

        `connection` is a Connection, or your own neo4j driver, which `close` leaves open.
        """
        progress = progress or Progress()
        database = Database.connect(progress, connection)
        try:
            header = choose_header(database, name)
            if header.status == INTERRUPTED:
                warnings.warn(
                    f"The last sync of '{header.name}' was interrupted, so results may be "
                    "incomplete. Run it again.",
                    stacklevel=2,
                )
        except BaseException:
            database.close()
            raise
        return cls(database, header, progress, author)

    def close(self) -> None:
        """Close the connection to Neo4j."""
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def sources(self) -> list[stored_sources.Source]:
        """What the thesaurus is made from: followed paths and queries, and kept batches."""
        return stored_sources.sources_of(self.database, choose_header(self.database, self.name))

    def documents(self, n: int | None = None, *, waiting: bool = False) -> list[ListedDocument]:
        """The documents that lookups find, or only those that wait for a sync."""
        from kg_thesaurus.lookups.documents import listed

        view = self.corpus_view()
        most = len(view.changes.added) if waiting else None
        return list(islice(islice(listed(view.corpus(), view.changes), most), n))

    def resolve(self, *words: str) -> list[str]:
        """Each word as the thesaurus writes it. UnknownWordError has near spellings."""
        return stored_words.require(self.database, self.header, words)

    def word(self, word: str) -> Word:
        """A word's forms, counts, part of speech, termhood and community."""
        return stored_terms.stored_word(self.database, self.header, self.resolve(word)[0])

    def complete(self, prefix: str, n: int = 10) -> list[completions.Completion]:
        """Up to `n` words that have a form, or a later part, that begins so, in any case."""
        _check_number(n, "words")
        completer = self._current(
            "completer", lambda header, _: completions.Completer(self.database, header)
        )
        return completer.complete(prefix, n)

    def related(
        self,
        word: str,
        n: int = 10,
        by: str = "score",
        sense: int | None = None,
        *,
        alpha: float = 2.0,
    ) -> list[Related]:
        """The `n` best related words, by any measure, in all senses or in one."""
        _check_number(n, "words")
        if by not in STORED_MEASURES:
            from kg_thesaurus.lookups import pair_scores

            # Only the words of a stored list have a sense.
            own = (
                None if sense is None else [r.word for r in self.related(word, 2**31, sense=sense)]
            )
            found = pair_scores.related(self.corpus_view(alpha), self.resolve(word)[0], n, by, own)
            return [replace(item, sense=sense) for item in found]
        items = self._lists([word]).get(word)
        if items is None:
            raise stored_words.unknown(self.database, self.header, word)
        if sense is not None:
            items = [item for item in items if (item.sense or 1) == sense]
        return self._ranked(items, by)[:n]

    def related_many(
        self, words: Iterable[str], n: int = 10, by: str = "score"
    ) -> dict[str, list[Related]]:
        """The lists of many words, in one round trip. Unknown words are left out."""
        if by not in STORED_MEASURES:
            raise UsageError(
                f"Many words can be ranked by {', '.join(STORED_MEASURES)}, not '{by}'."
            )
        return {word: self._ranked(items, by)[:n] for word, items in self._lists(words).items()}

    def terms(
        self,
        n: int = 50,
        pos: str | None = None,
        *,
        where: subsets.Where | None = None,
        compare: str | None = None,
    ) -> list[stored_terms.Term]:
        """The `n` best terms, by termhood. `pos` is a part of speech, or several with commas.

        `where` limits the view to some documents, as in {"year": "2020"}. With `compare`, a field,
        it gives the `n` most distinctive terms for each of that field's values.
        """
        from kg_thesaurus.lookups import subsets

        _check_number(n, "terms")
        header = choose_header(self.database, self.name)
        found = stored_terms.best_terms(self.database, header, None if where or compare else n, pos)
        if compare:
            return subsets.compared(self.corpus_view(), found, n, compare, where)
        return subsets.terms_where(self.corpus_view(), found, n, where) if where else found

    def concordance(
        self, word: str, n: int = 20, *, where: subsets.Where | None = None
    ) -> list[concordances.Line]:
        """Up to `n` sentences that use a word, also inside a longer term, or any phrase."""
        from kg_thesaurus.lookups import concordance as concordances

        return concordances.concordance(self.corpus_view(), word, n, where)

    def annotate(self, text: str, *, nested: bool = False) -> list[stored_terms.Annotation]:
        """The terms in any text, with their offsets: the longest or, if `nested`, all."""
        return self.annotator().annotate(text, nested=nested)

    def relations(
        self, word: str | None = None, *, relation: str | None = None, sure: bool = False
    ) -> list[Relation]:
        """A word's typed relations, or every word's: the decided first, and then the surest."""
        _check_relation(relation)
        words = None if word is None else self.resolve(word)
        found = standing(*read_suggestions(self.database, self.name, words))
        return [r for r in found if relation in (None, r.relation) and r.sure >= sure]

    def definitions(self, word: str | None = None, *, sure: bool = False) -> list[Definition]:
        """What a word means or, without one, what every defined word does."""
        text = None if word is None else self.resolve(word)[0]
        return [
            one
            for one in concepts.definitions(self.database, self.header, text)
            if one.sure >= sure
        ]

    def concept(self, word: str) -> list[concepts.ConceptRecord]:
        """The whole record of each concept that a word is a label of."""
        return concepts.records_of(self.database, self.header, self.resolve(word)[0])

    def hierarchy(
        self, word: str | None = None, *, top: int | None = None, sure: bool = False
    ) -> list[Branch]:
        """The tree of concepts, depth first: whole, or above and below a word.

        `top` keeps the best so many and their ancestors. With `sure`, no link is only suggested.
        """
        _check_number(1 if top is None else top, "concepts")
        text = None if word is None else self.resolve(word)[0]
        tree = self._of_whole(f"tree {sure}", lambda source: ConceptTree(source, sure=sure))
        return tree.branches(text, top)

    def suggestions(self, relation: str | None = None, *, sure: bool = True) -> list[Relation]:
        """The undecided relations, in the order that is worth an editor's time.

        Words from `gaps` come first. The sure ones come last or, without `sure`, not at all.
        """
        _check_relation(relation)
        queue = self._of_whole("queue", lambda s: in_review_order(s.relations(), s.words))
        decided = self._of_whole("decided", lambda s: s.suggestions[1])
        queue = stored_gaps.open_gaps(self.database, self.name, decided) + queue
        return [r for r in queue if relation in (None, r.relation) and r.sure <= sure]

    def gaps(
        self,
        queries: str | Path | Iterable[str] | Mapping[str, int],
        n: int = 200,
        *,
        encoding: str | None = None,
        store: bool = True,
    ) -> list[missing.Gap]:
        """The `n` words that users most often type and the text lacks, with their likely terms.

        `queries` is a log's path, the queries, or their counts. The words join `suggestions`,
        unless they are not to be stored. The queries never are.
        """
        from kg_thesaurus.lookups import gaps as missing
        from kg_thesaurus.lookups.search.engine import CorpusSearch
        from kg_thesaurus.sources.query_logs import read_query_log

        _check_number(n, "words")
        if isinstance(queries, str | Path):
            queries = read_query_log(Path(queries), encoding)
        engine = CorpusSearch(self.corpus_view())
        words, guesser = (
            missing.missing_words(engine, Counter(queries))[:n],
            missing.Guesser(engine),
        )
        found = [(word, count, guesser.guesses(word)) for word, count in words]
        if store:
            with lease.writing(self.database, self.name) as writer:
                stored_gaps.write_gaps(writer, (row for row in found if row[2]))
        return [missing.Gap(word, count, [g.term for g in own]) for word, count, own in found]

    def senses(self, word: str) -> list[Sense]:
        """The word's list, divided by meaning, the main one first."""
        groups: dict[int, list[str]] = {}
        for item in self.related(word, n=2**31):
            groups.setdefault(item.sense or 1, []).append(item.word)
        return [Sense(n, ", ".join(words[:3]), words) for n, words in sorted(groups.items())]

    def community(self, word: str) -> Community:
        """A word's smallest community, or the community that has this id."""
        rows = self.database.read("community_words", thesaurus=self.name, id=tidy(word))
        rows = rows or self._read("community", word=self.resolve(word)[0])
        if not rows:
            raise InputError(f"'{word}' has no community until the sync ends.")
        return Community(**rows[0])

    def communities(self, depth: int | None = None) -> list[Community]:
        """The tree, depth first, down to a level."""
        children: dict[str | None, list[Community]] = {}
        for row in self._read("communities", depth=depth or 2**31):
            children.setdefault(row["parent"], []).append(Community(**row))

        def walk(parent: str | None) -> list[Community]:
            return [c for child in children.get(parent, []) for c in (child, *walk(child.id))]

        return walk(None)

    def graph(self, word: str | None = None, n: int = 40) -> Picture:
        """A picture of `n` words around a word or, without one, of every top community."""
        from kg_thesaurus.lookups.pictures import atlas

        _check_drawn(n)
        pictures = atlas.Atlas(self.database, self.header)
        return pictures.around(self.resolve(word)[0], n) if word else pictures.overview(n)

    def network(
        self,
        n: int = 60,
        by: str = "termhood",
        pos: str | None = None,
        *,
        where: subsets.Where | None = None,
    ) -> Picture:
        """The χ² network of the `n` best terms or, by `count`, the most frequent ones."""
        from kg_thesaurus.lookups.pictures import network

        _check_drawn(n)
        if by not in ("termhood", "count"):
            raise UsageError(f"A network's words are chosen by termhood or count, not '{by}'.")
        terms = self.terms(2**31 if by == "count" else n, pos, where=where)
        terms.sort(key=lambda term: -(term.count or 0) if by == "count" else 0)
        return network.network(self.corpus_view(), terms[:n], where)

    def path(self, word: str, other: str) -> list[Step]:
        """The chain of up to 12 steps with the highest product of scores, or an empty list."""
        word, other = self.resolve(word, other)
        if word == other:
            return [Step(word, None)]

        chains = self._read("path", word=word, other=other)
        return list(map(Step, chains[0]["words"], [None, *chains[0]["scores"]])) if chains else []

    def similarity(
        self, word: str, other: str, measure: str | None = None, *, alpha: float = 2.0
    ) -> list[pair_scores.Similarity]:
        """Any pair's value by one measure, by `all`, or by the three that edges carry."""
        from kg_thesaurus.lookups import pair_scores

        word, other = self.resolve(word, other)
        return pair_scores.similarity(self.corpus_view(alpha), word, other, measure)

    def explain(self, word: str, other: str, examples: int = 3) -> explanations.Explanation:
        """Why two words are related: counts, shared contexts, and up to `examples` sentences."""
        from kg_thesaurus.lookups import explanations

        word, other = self.resolve(word, other)
        return explanations.explain(self.corpus_view(), word, other, examples)

    def expand(self, query: str, n: int | None = None) -> list[Expansion]:
        """The query's words, then weighted terms to add: at most `n` for each word, if given."""
        return self.expander().expand(query, n)

    def lucene_query(self, query: str, n: int | None = None) -> str:
        """The expanded query in Lucene's syntax."""
        return self.expander().as_lucene(query, n)

    def opensearch_query(
        self, query: str, field: str = "text", n: int | None = None
    ) -> dict[str, Any]:
        """The expanded query as the body of a search in OpenSearch or Elasticsearch."""
        return self.expander().as_opensearch(query, field, n)

    def expander(self) -> expansion.Expander:
        """What expands queries by the thesaurus as it is stored now."""
        from kg_thesaurus.lookups.search import engine as engines
        from kg_thesaurus.lookups.search import expansion

        def make(header: Header, edits: TermEdits) -> expansion.Expander:
            engine = None
            if header.has_text and Cache(self.database.identity, self.name).has(header.build):
                engine = engines.CorpusSearch(self.corpus_view(), patient=self.patient)
            elif header.has_text:
                self.progress.note(
                    "This machine has no copy of the text, so queries are expanded from "
                    "the graph alone."
                )
            return expansion.Expander(self.database, header, edits, engine)

        return self._current("expander", make)

    def classify(
        self,
        categories: Sequence[str],
        paths: Paths = (),
        *,
        measure: str | None = None,
        reading: Reading | None = None,
    ) -> list[classification.ScoredDocument]:
        """The best category of each document in `paths`, or in the corpus.

        With a `measure`, by the paper's method.
        """
        from kg_thesaurus.lookups import classification, documents

        view, given = self.corpus_view(), documents.in_files(paths, reading, self.progress)
        return classification.Collection(view, self.expander(), given).classify(categories, measure)

    def retrieve(
        self,
        category: str,
        paths: Paths = (),
        n: int = 10,
        *,
        measure: str | None = None,
        reading: Reading | None = None,
    ) -> list[retrieval.FoundDocument]:
        """The best documents for a question or a category, each with its best passage.

        The other arguments are as for `classify`.
        """
        from kg_thesaurus.lookups import documents
        from kg_thesaurus.lookups.search import engine, expansion, retrieval

        _check_number(n, "documents")
        given, expander = documents.in_files(paths, reading, self.progress), self.expander()
        if given or measure or not expander.engine:
            view = self.corpus_view()
            if measure:
                from kg_thesaurus.lookups.classification import Collection

                return Collection(view, expander, given).retrieve(category, n, measure)
            own = engine.CorpusSearch(view, given)
            expander = expansion.Expander(self.database, view.header, view.edits, own)
        return retrieval.retrieve(expander, category, n)

    def export(self, format_: str, target: str | Path | IO[bytes], **options: Any) -> None:
        """Write the thesaurus in a format. `options` are the fields of ExportOptions."""
        from kg_thesaurus.exports import formats

        place = Path(target) if isinstance(target, str) else target
        formats.export(
            self.database, self.name, format_, place, ExportOptions(**options), self.progress
        )

    def cypher(self, query: str, *, write: bool = False, **parameters: Any) -> list[dict[str, Any]]:
        """Run Cypher, or a query of the library by its name. $thesaurus is set."""
        return cypher.run(self.database, self.name, query, parameters, write=write)

    def _read(self, query: str, **parameters: Any) -> list[dict[str, Any]]:
        return self.database.read(query, thesaurus=self.name, **parameters)

    def _lists(self, words: Iterable[str]) -> dict[str, list[Related]]:
        words = list(dict.fromkeys(words))
        found = read_lists(self.database, self.name, [w for w in words if w.isprintable()])
        if len(found) < len(words):
            texts = stored_words.resolve(self.database, self.header, set(words) - found.keys())
            lists = read_lists(self.database, self.name, list(set(texts.values())))
            found.update((word, lists[text]) for word, text in texts.items() if text in lists)
        return {word: found[word] for word in words if word in found}

    def _ranked(self, items: list[Related], by: str) -> list[Related]:
        if by == "score":
            return items
        if by == "similarity" and not self.header.has_text:
            raise InputError(f"'{self.name}' was made from counts, which show no similarity.")
        scored = (item for item in items if item.decision or getattr(item, by))
        return sorted(scored, key=lambda item: (not item.decision, -(getattr(item, by) or 0)))

    def annotator(self) -> stored_terms.Annotator:
        """The forms of the words that are stored now."""
        return self._current(
            "annotator", lambda header, _: stored_terms.Annotator(self.database, header)
        )

    def _current(
        self, kind: str, make: Callable[[Header, TermEdits], Made], *options: object
    ) -> Made:
        """What `make` gave last time, or a new one if a sync or an edit of terms has come since."""
        header, journal = self._revision()
        edits = self._kept(
            "edits", (header, journal), lambda: TermEdits.read(self.database, self.name)
        )
        return self._kept(kind, (header, edits, options), lambda: make(header, edits))

    def _of_whole(self, kind: str, make: Callable[[Snapshot], Made]) -> Made:
        """The same for what is made from the whole graph, and so changes with every decision."""
        state = self._revision()
        source = self._kept(
            "whole", state, lambda: Snapshot(self.database, state[0], self.progress)
        )
        return self._kept(kind, state, lambda: make(source))

    def _revision(self) -> tuple[Header, object]:
        journal = self._read("internal/journal_state", prefix=f"{self.name}/undo/")
        return choose_header(self.database, self.name), journal

    def _kept(self, kind: str, state: object, make: Callable[[], Made]) -> Made:
        with self._making.setdefault(kind, threading.Lock()):
            if kind not in self._made or self._made[kind][0] != state:
                self._made[kind] = state, make()
            return self._made[kind][1]

    def corpus_view(self, alpha: float = 2.0) -> CorpusView:
        """The text and counts behind the build that is stored now, which `header` may predate."""
        from kg_thesaurus.lookups.corpus_view import CorpusView

        def make(header: Header, edits: TermEdits) -> CorpusView:
            return CorpusView(self.database, header, edits, alpha, self.progress)

        return self._current("view", make, alpha)


def _check_number(n: int, what: str) -> None:
    if n < 1:
        raise UsageError(f"The number of {what} must be 1 or more, not {n}.")


def _check_drawn(n: int) -> None:
    if not 1 <= n <= MOST_DRAWN:
        raise UsageError(f"A picture has from 1 to {MOST_DRAWN} words, not {n}.")


def _check_relation(relation: str | None) -> None:
    if relation not in (None, *TYPES):
        raise UsageError(f"A relation is one of {', '.join(TYPES)}; not '{relation}'.")
