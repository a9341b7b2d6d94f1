"""GraphML: a directed graph whose nodes are named by their words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from operator import attrgetter
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from kg_thesaurus.exports.cells import EDGE_COLUMNS, edge_columns, written
from kg_thesaurus.exports.options import ExportOptions
from kg_thesaurus.graph.fields import EDGE_FIELDS, Word, field_types
from kg_thesaurus.graph.snapshot import Snapshot

_PREFIXES = {"node": "n", "edge": ""}  # of the keys' ids
_TYPES = {str: "string", int: "long", float: "double"}
_NODE_FIELDS = field_types(Word, "word", "documents", "forms")
_KEYS = {
    "node": {"label": "string", **{name: _TYPES[type_] for name, type_ in _NODE_FIELDS.items()}},
    "edge": {
        "weight": "double",  # the score, under the name that Gephi and NetworkX read
        "rank": "int",
        **{name: _TYPES[type_] for name, type_ in EDGE_FIELDS.items()},
        "decision": "string",
    },
}


def graphml(source: Snapshot, options: ExportOptions) -> Iterator[str]:
    """Every word and edge, with its properties."""
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, keys in _KEYS.items():
        for name, kind in keys.items():
            yield f'<key id="{_PREFIXES[owner]}{name}" for="{owner}" '
            yield f'attr.name="{name}" attr.type="{kind}"/>\n'
    yield '<graph edgedefault="directed">\n'
    ids = {text: quoteattr(text) for text in source.words}
    words = source.words.values()
    columns = [list(ids), *(list(map(attrgetter(field), words)) for field in _NODE_FIELDS)]
    yield _elements("node", [[f"<node id={id_}>" for id_ in ids.values()]], columns)
    sources = {text: f"<edge source={id_}" for text, id_ in ids.items()}
    targets = {text: f" target={id_}>" for text, id_ in ids.items()}
    for page in edge_columns(source, options):
        ends = [map(sources.__getitem__, page["word1"]), map(targets.__getitem__, page["word2"])]
        yield _elements("edge", ends, [page[name] for name in ("score", *EDGE_COLUMNS[2:])])
    yield "</graph>\n</graphml>\n"


def _text(value: Any) -> str:
    return escape(str(value))


def _elements(owner: str, starts: Sequence[Iterable[str]], columns: list[list[Any]]) -> str:
    """Nodes or edges, from the parts of their start tags and a column for each key."""
    distinct = {id(column): column for column in columns}  # the score is there twice
    parts, cells = [*starts], {own: written(column, _text) for own, column in distinct.items()}
    for key, column in zip(_KEYS[owner], columns, strict=True):
        tag = f'<data key="{_PREFIXES[owner]}{key}">'
        if None in column:
            pairs = zip(column, cells[id(column)], strict=True)
            parts.append(["" if value is None else f"{tag}{text}</data>" for value, text in pairs])
        else:
            parts += [repeat(tag), cells[id(column)], repeat("</data>")]
    return "".join(map("".join, zip(*parts, repeat(f"</{owner}>\n"))))
