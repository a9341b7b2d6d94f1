"""The queries in cypher/, by name."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

_PACKAGE = Path(__file__).parents[1]
# A wheel has the folder inside the package; a clone has it beside.
FOLDER = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parent / "cypher"


class Query(NamedTuple):
    name: str
    summary: str
    example: dict[str, Any]  # a value for each parameter, from the file's :param line

    @property
    def defaults(self) -> dict[str, Any]:
        """The example's numbers serve as defaults."""
        return {key: value for key, value in self.example.items() if isinstance(value, int)}


@cache
def text(name: str) -> str:
    return (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")


def library() -> dict[str, Query]:
    """The queries meant for users."""
    return {path.stem: _describe(path.stem) for path in sorted(FOLDER.glob("*.cypher"))}


def _describe(name: str) -> Query:
    source = text(name)
    pairs = re.findall(r"(\w+): ([^,}]+)", source.partition("// :param ")[2].partition("\n")[0])
    summary = re.split(r"[.:]\s", source, maxsplit=1)[0].removeprefix("// ")
    return Query(name, summary, {key: json.loads(value) for key, value in pairs})
