"""GraphML: a directed graph whose nodes are named by their words."""

from collections.abc import Iterator
from xml.sax.saxutils import escape, quoteattr

from kg_thesaurus.exports.options import ExportOptions
from kg_thesaurus.graph.fields import EDGE_FIELDS, edge_values
from kg_thesaurus.graph.snapshot import Snapshot

_PREFIXES = {"node": "n", "edge": ""}  # of the keys' ids
_KEYS = {
    "node": {
        "label": "string",
        "language": "string",
        "count": "long",
        "community": "string",
        "pos": "string",
        "termhood": "double",
    },
    "edge": {
        "weight": "double",  # the score, under the name that Gephi and NetworkX read
        "rank": "int",
        **{name: "double" if type_ is float else "long" for name, type_ in EDGE_FIELDS.items()},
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
    for text, word in source.words.items():
        values = (
            escape(text),
            word.language,
            word.frequency,
            word.community,
            word.pos,
            word.termhood,
        )
        yield f"<node id={ids[text]}>{_data('node', values)}</node>\n"
    for word, items in source.lists():
        for rank, r in enumerate(options.cut(items), 1):
            data = _data("edge", (r.score, rank, *edge_values(r), r.decision))
            yield f"<edge source={ids[word.text]} target={ids[r.word]}>{data}</edge>\n"
    yield "</graph>\n</graphml>\n"


def _data(owner: str, values: tuple[object, ...]) -> str:
    prefix, pairs = _PREFIXES[owner], zip(_KEYS[owner], values, strict=True)
    return "".join([f'<data key="{prefix}{key}">{v}</data>' for key, v in pairs if v is not None])
