"""A whole thesaurus, read page by page for an export."""

from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import InputError, RefusedError
from kg_thesaurus.graph import owned
from kg_thesaurus.graph.connection import Database, Row
from kg_thesaurus.graph.decisions import Decision
from kg_thesaurus.graph.header import READY, Header, choose_header
from kg_thesaurus.graph.lists import Related, read_lists
from kg_thesaurus.graph.relations import Relation, read_suggestions, standing
from kg_thesaurus.relations.settling import Link

PAGE_EDGES = 20_000


class Word(NamedTuple):
    """A live word, as exports see it."""

    key: str
    text: str
    language: str
    frequency: int | None
    forms: list[str]
    pos: str | None
    termhood: float | None
    community: str | None  # None for an added term, until the next sync


class Snapshot:
    """Words are in code-point order, so the same thesaurus gives the same bytes."""

    def __init__(self, database: Database, header: Header, progress: Progress) -> None:
        self.database, self.header, self.progress = database, header, progress
        self.nodes = owned.Nodes(database, header.name, owned.WORD)
        words = (
            Word(
                key,
                node["text"],
                node["language"],
                node.get("count"),
                node["forms"],
                node.get("pos") if header.format > 1 else None,
                node.get("termhood") if header.format > 1 else None,
                node.get("community"),
            )
            for key, node in self.nodes.live().items()
        )
        self.words = {word.text: word for word in sorted(words, key=lambda word: word.text)}

    @cached_property
    def suggestions(self) -> tuple[list[Link], list[Decision]]:
        """The sync's typed relations and the editor's decisions, between the words' texts."""
        return read_suggestions(self.database, self.header.name)

    def relations(self) -> list[Relation]:
        """The relations that stand between the words, the firmest first."""
        return [
            r
            for r in standing(*self.suggestions)
            if r.word1 in self.words and r.word2 in self.words
        ]

    def keep(self, texts: Collection[str]) -> None:
        """Leave every other word out of the words, the lists and the communities."""
        self.words = {text: word for text, word in self.words.items() if text in texts}
        if not self.words:
            raise InputError(f"'{self.header.name}' has no such terms.")

    def lists(self, *, curated: bool = True) -> Iterator[tuple[Word, list[Related]]]:
        """Each word with its list."""
        header = self.header
        size = max(1, PAGE_EDGES // max(10, header.edges // header.words))
        pages = list(owned.batches(list(self.words), size))
        read = partial(read_lists, self.database, header.name, curated=curated)
        with (
            self.progress.stage("Exporting", len(self.words)) as advance,
            ThreadPoolExecutor(1) as pool,  # the server makes the next page while this one is used
        ):
            coming = pool.submit(read, pages[0])
            for texts, following in pairwise([*pages, []]):
                lists, coming = coming.result(), pool.submit(read, following)
                for text in texts:
                    yield self.words[text], [r for r in lists.get(text, ()) if r.word in self.words]
                advance(len(texts))

    def communities(self) -> list[Row]:
        """The rows of communities.cypher for the whole tree, parents first."""
        rows = self.database.read("communities", thesaurus=self.header.name, depth=2**31)
        filled: set[str] = set()
        for row in reversed(rows):
            row["words"] = [text for text in row["words"] if text in self.words]
            if row["words"] or row["id"] in filled:
                filled.update((row["id"], row["parent"]))
        return [row for row in rows if row["id"] in filled]


def whole_header(database: Database, name: str) -> Header:
    """The header, if no sync is changing the thesaurus or has left it unfinished."""
    header = choose_header(database, name)
    if header.status != READY:
        raise RefusedError(f"'{name}' is {header.status}. Export it once a sync of it has ended.")
    return header


@contextmanager
def snapshot(database: Database, name: str, progress: Progress) -> Iterator[Snapshot]:
    """Read a thesaurus whole. It fails if a sync is running at the start, or has run by the end."""
    header = whole_header(database, name)
    yield Snapshot(database, header, progress)
    if choose_header(database, name) != header:
        raise RefusedError(f"A sync changed '{name}' during the export. Run the export again.")
