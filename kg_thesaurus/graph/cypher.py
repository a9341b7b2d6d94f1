"""Run a user's Cypher, or a query of the library, and give rows of plain values."""

import math
import re
from typing import Any

from neo4j.graph import Node, Path, Relationship

from kg_thesaurus.errors import UsageError
from kg_thesaurus.graph import queries, words
from kg_thesaurus.graph.connection import Database, Row
from kg_thesaurus.graph.header import choose_header


def run(database: Database, name: str | None, query: str, given: Row, *, write: bool) -> list[Row]:
    """The library's queries get their defaults, and their words may be in any form."""
    parameters = dict(given)
    if re.fullmatch(r"[\w-]+", query):
        library = queries.library()
        if not (named := library.get(query.replace("-", "_"))):
            raise UsageError(f"The library has no query '{query}'. It has: {', '.join(library)}.")
        header = choose_header(database, given.get("thesaurus", name))
        parameters = {**named.defaults, **given, "thesaurus": header.name}
        if wrong := parameters.keys() ^ named.example.keys():
            takes = ", ".join(key for key in named.example if key != "thesaurus")
            raise UsageError(f"'{query}' takes the parameters {takes}. Check: {', '.join(wrong)}.")
        for key in parameters.keys() & {"word", "other"}:
            parameters[key] = words.require(database, header, [parameters[key]])[0]
        query = queries.text(named.name)
    elif "$thesaurus" in query and "thesaurus" not in given:
        parameters["thesaurus"] = choose_header(database, name).name
    rows = database.run_alone(query, parameters) if write else database.run(query, parameters)
    return [_plain(dict(row.items())) for row in rows]


def _plain(value: Any) -> Any:
    if isinstance(value, Relationship):
        start, end = (node.get("text", node.element_id) for node in value.nodes if node is not None)
        return {"type": value.type, "start": start, "end": end, **_plain(dict(value))}
    if isinstance(value, Node | dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Path):
        steps = zip(value.relationships, value.nodes[1:], strict=True)
        return _plain([value.start_node, *(part for step in steps for part in step)])
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    return value if value is None or isinstance(value, int | str) else str(value)
