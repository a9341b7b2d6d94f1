"""A whole thesaurus, read page by page for an export."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import astuple
from functools import cached_property
from itertools import chain, islice
from operator import attrgetter, itemgetter
from typing import Any

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import Hint, InputError, RefusedError
from kg_thesaurus.graph import owned
from kg_thesaurus.graph.concepts import concepts_from, read_descriptions
from kg_thesaurus.graph.connection import Database, Row
from kg_thesaurus.graph.decisions import Decision, prevailing, read_decisions
from kg_thesaurus.graph.definitions import definition_of
from kg_thesaurus.graph.edits import TermEdits
from kg_thesaurus.graph.fields import DECISION, WORD, EdgeRow, Related, Word
from kg_thesaurus.graph.header import READY, Header, choose_header
from kg_thesaurus.graph.lists import with_decisions
from kg_thesaurus.graph.relations import read_suggestions, standing
from kg_thesaurus.graph.taxonomy import implied_links
from kg_thesaurus.relations.concepts import Concept, Concepts
from kg_thesaurus.relations.definition import Definition
from kg_thesaurus.relations.quotations import with_short_quotations
from kg_thesaurus.relations.relation import Relation
from kg_thesaurus.sources.descriptions import Description

PAGE_EDGES, PAGE_WORDS = 20_000, 20_000
READERS = 3  # pages that the server makes while one is being written


Page = list[tuple[Word, list[EdgeRow]]]


class Snapshot:
    """One thesaurus as an export reads it. Words are sorted, so that the bytes never vary."""

    def __init__(self, database: Database, header: Header, progress: Progress) -> None:
        self.database, self.header, self.progress = database, header, progress
        self.prefix = f"{header.name}/{owned.WORD.name}/"
        self._texts: dict[str, str] = {}  # by element id
        self._whole = True
        self.keys: dict[str, str] = {}  # by text
        self.definitions: dict[str, Definition] = {}  # the text's, by word
        self.words = {w.word: w for w in sorted(self._read_words(), key=attrgetter("word"))}
        self._forms = {text: word.forms for text, word in self.words.items()}
        self._counts = {text: (self.keys[text], word.count) for text, word in self.words.items()}
        self.chosen: list[Concept] | None = None  # the concepts to export, if not all

    def _read_words(self) -> Iterator[Word]:
        start, end = self.prefix, self.prefix[:-1] + "0"  # 0 follows /
        while start:
            bounds = {"start": start, "end": end, "limit": PAGE_WORDS}
            start, rows = self.database.read("internal/export_words", **bounds)[0].values()
            for element, node in rows:
                self._texts[element] = node["text"]
                self.keys[node["text"]] = node["kgt"].removeprefix(self.prefix)
                if stored := node.get("kgt_definition"):
                    self.definitions[node["text"]] = definition_of(node["text"], stored)
                yield Word.of_node(node, self.header.format)

    @cached_property
    def suggestions(self) -> tuple[list[Relation], list[Decision]]:
        """The sync's typed relations and the editor's decisions, between the words' texts."""
        links, decisions = read_suggestions(self.database, self.header.name)
        if self.header.format < 3:
            links = with_short_quotations(links, self._forms)
        return links, decisions

    @cached_property
    def _standing(self) -> list[Relation]:
        return standing(*self.suggestions)

    @cached_property
    def descriptions(self) -> list[Description]:
        """All that vocabularies and editors have stated."""
        return read_descriptions(self.database, self.header.name)

    @cached_property
    def concepts(self) -> Concepts:
        """Those of the whole thesaurus, whichever words are kept."""
        return concepts_from(self._counts, self._standing, self.suggestions[1], self.descriptions)

    @cached_property
    def firm_concepts(self) -> Concepts:
        """The same, without the synonyms that nobody has decided."""
        firm = [r for r in self._standing if r.decided or r.relation != "synonym"]
        return concepts_from(self._counts, firm, self.suggestions[1], self.descriptions)

    @cached_property
    def implied(self) -> list[tuple[str, str]]:
        """The (narrower, broader) pairs of words that a loaded taxonomy implies."""
        return implied_links(self.database, self.header, self.words, self.suggestions[1])

    @cached_property
    def parents(self) -> dict[Concept, list[Concept]]:
        """Each concept's broader ones: decided, from a loaded taxonomy, and sure."""
        return self.concepts.parents(self.implied)

    @cached_property
    def edits(self) -> TermEdits:
        """The decisions on terms."""
        return TermEdits.read(self.database, self.header.name)

    def relations(self) -> list[Relation]:
        """The relations that stand between the words, the firmest first."""
        return [r for r in self._standing if r.word1 in self.words and r.word2 in self.words]

    def keep(self, texts: Collection[str]) -> None:
        """Leave every other word out of the words, the lists and the communities."""
        self.words = {text: word for text, word in self.words.items() if text in texts}
        self._texts = {element: text for element, text in self._texts.items() if text in texts}
        self._whole = False
        if not self.words:
            raise InputError(f"'{self.header.name}' has no such terms.")

    def lists(
        self, n: int | None = None, *, values: bool = True, curated: bool = True
    ) -> Iterator[tuple[Word, list[EdgeRow]]]:
        """Each word with its list. The arguments are those of `pages`."""
        return chain.from_iterable(self.pages(n, values=values, curated=curated))

    def pages(
        self, n: int | None = None, *, values: bool = True, curated: bool = True
    ) -> Iterator[Page]:
        """The words with their lists: whole, or right as far as the first `n` entries.

        Without `values`, an entry has only its word, score and decision.
        """
        ids = {text: element for element, text in self._texts.items()}
        decided, texts = self._decided() if curated else {}, self._texts
        depth = n if self._whole else None

        def read(words: list[str], depth: int | None) -> dict[str, list[EdgeRow]]:
            wanted = {"ids": [ids[word] for word in words], "depth": depth, "values": values}
            [row] = self.database.read("internal/export_lists", **wanted)
            return {
                texts[element]: _entries(edges, texts)
                for element, edges in zip(row["ids"], row["lists"], strict=True)
            }

        def page(words: list[str]) -> Page:
            found = read(words, depth)
            # Where entries are missing or move up, those below take their places.
            if depth:
                found |= read([w for w in found if len(found[w]) < depth or w in decided], None)
            return [(self.words[w], _curated(found.get(w, []), decided.get(w))) for w in words]

        length = min(depth or PAGE_EDGES, self.header.edges // max(1, self.header.words))
        batches = owned.batches(list(self.words), max(1, PAGE_EDGES // max(10, length)))
        with (
            ThreadPoolExecutor(READERS) as readers,
            self.progress.stage("Exporting", len(self.words)) as advance,
        ):
            asked = (readers.submit(page, words) for words in batches)
            coming = deque(islice(asked, READERS))
            while coming:
                ready = coming.popleft().result()
                coming.extend(islice(asked, 1))
                yield ready
                advance(len(ready))

    def _decided(self) -> dict[str, dict[str, str]]:
        """For each word, the prevailing decision on each of its partners."""
        texts = {self.keys[text]: text for text in self.words}
        found: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for d in prevailing(
            d._replace(a=texts[d.a], b=texts[d.b])
            for d in read_decisions(self.database, self.header.name)
            if d.a in texts and d.b in texts
        ).values():
            found[d.a][d.b], found[d.b][d.a] = d.label(d.a), d.label(d.b)
        return dict(found)

    def communities(self) -> list[Row]:
        """The rows of communities.cypher for the whole tree, parents first."""
        rows = self.database.read("communities", thesaurus=self.header.name, depth=2**31)
        filled: set[str] = set()
        for row in reversed(rows):
            row["words"] = [text for text in row["words"] if text in self.words]
            if row["words"] or row["id"] in filled:
                filled.update((row["id"], row["parent"]))
        return [row for row in rows if row["id"] in filled]


def _entries(edges: list[list[Any]], texts: dict[str, str]) -> list[EdgeRow]:
    """A list from the rows of internal/export_lists.cypher, less the words that `texts` lacks."""
    edges.sort(key=itemgetter(-1))
    for edge in edges:
        edge[WORD], edge[DECISION] = texts.get(edge[0]), None
    return [edge for edge in edges if edge[WORD] is not None]


def _curated(entries: list[EdgeRow], decisions: dict[str, str] | None) -> list[EdgeRow]:
    if not decisions:
        return entries
    items = with_decisions([Related(*entry[:DECISION]) for entry in entries], decisions)
    return [list(astuple(item)) for item in items]


def whole_header(database: Database, name: str) -> Header:
    """The header, if no sync is changing the thesaurus or has left it unfinished."""
    header = choose_header(database, name)
    if header.status != READY:
        raise RefusedError(
            f"'{name}' is {header.status}, so it cannot be exported.", Hint.AWAIT_SYNC
        )
    return header


@contextmanager
def snapshot(database: Database, name: str, progress: Progress) -> Iterator[Snapshot]:
    """Read a thesaurus whole. It fails if a sync is running at the start, or has run by the end."""
    header = whole_header(database, name)
    yield Snapshot(database, header, progress)
    if choose_header(database, name) != header:
        raise RefusedError(f"A sync changed '{name}' during the export. Run the export again.")
