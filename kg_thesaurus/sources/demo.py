"""Real text that needs no download: the docstrings of the installed numpy and scipy."""

import ast
import json
import re
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from kg_thesaurus._runtime import folders

NAME = "demo"
_NOT_PROSE = re.compile(r"\s*(>>>|\.\.\.|\.\. |[-=~]{3,}|[\w*, ]+ : |\S+$)")
_MARKUP = re.compile(r":\w+:`[^`]*`|``[^`]*``|`|\[\d+\]_")


def write_corpus() -> Path:
    """Write the demo corpus as JSON Lines in KGT_HOME, and return its path."""
    path = folders.private(folders.home()) / "demo.jsonl"
    with folders.replacing(path) as scratch, scratch.open("w", encoding="utf-8") as output:
        for package in ("numpy", "scipy"):
            output.writelines(json.dumps(document) + "\n" for document in _documents(package))
    return path


def _documents(package: str) -> Iterator[dict[str, str]]:
    spec = find_spec(package)
    assert spec is not None and spec.origin is not None
    root = Path(spec.origin).parent
    for file in sorted(root.rglob("*.py")):
        name = file.relative_to(root.parent)
        if "tests" not in name.parts:
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Module):
                    text = _prose(ast.get_docstring(node) or "")
                    if len(text) > 100:
                        yield {
                            "id": f"{name.as_posix()}:{getattr(node, 'lineno', 1)}",
                            "text": text,
                        }


def _prose(docstring: str) -> str:
    """The paragraphs without code, tables, references and parameter types."""
    kept = []
    for paragraph in re.sub(r"(?s)References\n-+.*?(?=\nExamples\n|\Z)", "", docstring).split(
        "\n\n"
    ):
        if ">>>" not in paragraph:
            lines = (
                "\n" if _NOT_PROSE.match(line) else line.strip() for line in paragraph.split("\n")
            )
            for text in _MARKUP.sub("", " ".join(lines)).split("\n"):
                if len(re.findall(r"\b[a-z]{2,}\b", text)) > max(3, 0.6 * len(text.split())):
                    kept.append(text.strip())
    return "\n".join(kept)
