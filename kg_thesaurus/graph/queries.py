"""The queries in cypher/, by name."""

import json
import re
from functools import cache
from typing import Any, NamedTuple

from kg_thesaurus._runtime import folders
from kg_thesaurus.graph.fields import EDGE_FIELDS

FOLDER = folders.CYPHER


class Query(NamedTuple):
    """A query of the library, as the comments at the top of its file describe it."""

    name: str
    summary: str
    example: dict[str, Any]  # a value for each parameter, from the file's :param line

    @property
    def defaults(self) -> dict[str, Any]:
        """The example's numbers serve as defaults."""
        return {key: value for key, value in self.example.items() if isinstance(value, int)}


@cache
def text(name: str) -> str:
    """A query's Cypher. In the file, <<r.FIELD>> stands for r.score, r.chi2 and so on."""

    def for_each_field(template: re.Match[str]) -> str:
        return ", ".join(template[1].replace("FIELD", field) for field in EDGE_FIELDS)

    return re.sub("<<(.*?)>>", for_each_field, (FOLDER / f"{name}.cypher").read_text("utf-8"))


def library() -> dict[str, Query]:
    """The queries meant for users."""
    return {path.stem: _describe(path.stem) for path in sorted(FOLDER.glob("*.cypher"))}


def _describe(name: str) -> Query:
    source = text(name)
    pairs = re.findall(r"(\w+): ([^,}]+)", source.partition("// :param ")[2].partition("\n")[0])
    summary = re.split(r"[.:]\s", source, maxsplit=1)[0].removeprefix("// ")
    return Query(name, summary, {key: json.loads(value) for key, value in pairs})
