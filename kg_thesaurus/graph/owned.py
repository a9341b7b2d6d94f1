"""Write the nodes and plain links that kgt owns, as differences.

Each such node has the private label Kgt and a unique `kgt` property, "thesaurus/kind/key". Each
such relationship has a `kgt` number: above 0 while it is live, and 0 once it is retired. A node or
relationship that kgt no longer needs is deleted, or retired if the user has attached anything.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.graph import queries
from kg_thesaurus.graph.connection import Database, Row
from kg_thesaurus.graph.fields import WORD_PROPERTIES
from kg_thesaurus.graph.header import Header, fields_of
from kg_thesaurus.graph.lease import Step, Writer

BATCH = 5000
WRITERS = 3  # most of a write's time is its commit, which the server runs on one thread
Items = TypeVar("Items", bound=Any)  # a list or an array
Pair = tuple[str, str]


class NodeKind(NamedTuple):
    """One kind of node that kgt writes."""

    name: str
    label: str
    properties: Sequence[str]  # any other is the user's

    @property
    def own(self) -> Row:
        """The labels and keys that such a node has if the user has added none."""
        return {"labels": [self.label, "Kgt"], "keys": [*self.properties, "kgt", "retired"]}


THESAURUS = NodeKind("thesaurus", "Thesaurus", tuple(Header.__dataclass_fields__))
# kgt_name repeats the text: without a style, Neo4j Browser captions a node by a "...name".
# terms/identity.py describes the first two of these, edits.py the next two, definitions.py one.
PRIVATE = ("kgt_key", "kgt_was", "kgt_edit", "kgt_into", "kgt_definition")
WORD = NodeKind("word", "Word", ("thesaurus", "kgt_name", "definition", *WORD_PROPERTIES, *PRIVATE))
COMMUNITY = NodeKind(
    "community",
    "Community",
    ("thesaurus", "id", "label", "level", "size", "name", "kgt_named", "kgt_label"),
)
# A name is kept with the words that it was given to, since a community may dissolve.
NAME = NodeKind("name", "Kgt", ("name", "members", "by", "at"))
CONCEPT = NodeKind("concept", "Concept", ("thesaurus", "source", "label", "labels", "languages"))
# What editors and imported vocabularies say of a concept; see concepts.py.
DESCRIPTION = NodeKind(
    "description",
    "Concept",
    (
        *CONCEPT.properties,
        *("definition", "notes", "matches", "deprecated"),
        *("kgt_words", "kgt_broader", "kgt_is_concept", "kgt_description"),
    ),
)
UNDO = NodeKind(
    "undo",
    "Kgt",
    ("number", "decisions", "by", "at", "pairs", "nodes", "file", "rows", "changed", "agreed"),
)


def key_of(identity: str) -> str:
    """The key in a node's `kgt`, which is "thesaurus/kind/key"."""
    return identity.split("/", 2)[2]


def batches(items: Items, size: int = BATCH) -> Iterator[Items]:
    """Consecutive slices of up to `size` items."""
    return (items[start : start + size] for start in range(0, len(items), size))


def write_rows(
    writer: Writer, query: str, rows: list[Any], at_once: int = WRITERS, **others: Any
) -> list[list[Row]]:
    """Run a query on batches of $rows, several at once. Gives each one's result."""
    parts = list(batches(rows, BATCH // 2))
    return list(Workers(at_once).threads(lambda p: writer.write(query, rows=p, **others), parts))


class Nodes:
    """The stored nodes of one kind, retired ones included, by key."""

    def __init__(self, database: Database, name: str, kind: NodeKind) -> None:
        self.kind, self.prefix = kind, f"{name}/{kind.name}/"
        self.ids: dict[str, str] = {}
        self.stored: dict[str, Row] = {}
        start = self.prefix
        while True:
            bounds = {"start": start, "end": self.prefix[:-1] + "0", "limit": BATCH}  # 0 follows /
            page = database.read("internal/nodes", **bounds)[0]["nodes"]
            for element, properties in page:
                key = properties["kgt"].removeprefix(self.prefix)
                self.ids[key], self.stored[key] = element, properties
            if len(page) < BATCH:
                break
            start = page[-1][1]["kgt"]

    def live(self) -> dict[str, Row]:
        """The properties of the nodes that are not retired, by key."""
        return {key: node for key, node in self.stored.items() if not node.get("retired")}

    def put(self, writer: Writer, wanted: Mapping[str, Mapping[str, Any]]) -> None:
        """Create the nodes that are missing, and update those whose given properties differ."""
        changed, new = [], []
        for key, properties in wanted.items():
            stored = self.stored.get(key)
            if stored is None:
                new.append(key)
                self.stored[key] = {**properties, "kgt": self.prefix + key}
            elif news := {
                k: v for k, v in {**properties, "retired": None}.items() if stored.get(k) != v
            }:
                changed.append((self.ids[key], news))
                stored.update(properties)
                stored.pop("retired", None)
        write_rows(writer, "internal/nodes_update", changed)
        fresh = [self.stored[key] for key in new]
        made = write_rows(writer, "internal/nodes_create", fresh, label=self.kind.label)
        self.ids.update(zip(new, (id_ for rows in made for id_ in rows[0]["ids"]), strict=True))

    def retire(self, writer: Writer, keys: Collection[str]) -> None:
        """Hide nodes from lookups."""
        change = {"retired": True, "community": None} if self.kind is WORD else {"retired": True}
        live = [key for key in keys if "retired" not in self.stored[key]]
        write_rows(writer, "internal/nodes_update", [(self.ids[key], change) for key in live])
        for key in live:
            self.stored[key]["retired"] = True

    def sweep(self, writer: Writer) -> int:
        """Delete the retired nodes that carry nothing of the user's. Gives the number kept."""
        retired = [self.ids[key] for key, node in self.stored.items() if "retired" in node]
        deleted = (
            writer.write("internal/nodes_delete", ids=ids, **self.kind.own)
            for ids in batches(retired)
        )
        return len(retired) - sum(rows[0]["deleted"] for rows in deleted)


class Links:
    """The stored relationships of one type from some nodes: (id, `kgt` number) by their ends."""

    def __init__(
        self, database: Database, type_: str, starts: Iterable[str], properties: Sequence[str] = ()
    ) -> None:
        self.type, self.properties = type_, properties
        self.stored: dict[Pair, tuple[str, int]] = {}
        self.wanted: set[Pair] = set()
        query = queries.text("internal/links").replace(":TYPE", f":{type_}")
        for ids in batches(list(starts)):
            a, b, links, marks = database.run(query, {"ids": ids})[0]
            self.stored.update(
                zip(zip(a, b, strict=True), zip(links, marks, strict=True), strict=True)
            )

    def put(self, writer: Writer, pairs: Sequence[Pair]) -> None:
        """Make sure that these pairs of element ids are linked, and spare them from `sweep`."""
        self.wanted.update(pairs)
        new = [pair for pair in pairs if pair not in self.stored]
        write_rows(writer, "internal/links_create", new, type=self.type)
        retired = [link for link, mark in filter(None, map(self.stored.get, pairs)) if not mark]
        for step in revivals(retired):
            writer.together([step])

    def sweep(self, writer: Writer) -> None:
        """Remove those that are not wanted."""
        gone = [link for pair, (link, _) in self.stored.items() if pair not in self.wanted]
        for step in removals(gone, self.properties):
            writer.together([step])


def revivals(links: list[str]) -> list[Step]:
    """The steps that bring retired relationships back."""
    return [("internal/links_revive", {"ids": ids}) for ids in batches(links)]


def removals(links: list[str], properties: Sequence[str]) -> list[Step]:
    """The steps that delete relationships, or retire those with more than kgt's `properties`."""
    keys = ["kgt", "retired", *properties]
    return [("internal/links_remove", {"ids": ids, "keys": keys}) for ids in batches(links)]


def save_header(writer: Writer, header: Header) -> None:
    """Create or update the Thesaurus node, with the fields that its format has."""
    values = header.properties()
    own = {name: values[name] for name in fields_of(header.format)}
    Nodes(writer.database, writer.name, THESAURUS).put(writer, {"": own})
