"""Real text that needs no download: the docstrings of the installed numpy and scipy."""

import ast
import json
import re
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from kg_thesaurus._runtime import folders

NAME = "demo"
Documented = ast.Module | ast.ClassDef | ast.FunctionDef
# The parts of the packages that are about building, testing and typing, not about mathematics.
_TOOLING = re.compile(r"tests?$|testing|f2py|distutils|typing|_lib$|_external|_build|_pyinstaller")
_LISTINGS = re.compile(r"(?ms)^(References|See Also|Methods)\n-+$.*?(?=^[A-Z][\w ]+\n-+$|\Z)")
_DIRECTIVES = re.compile(
    r"(?m)^( *)\.\. (math|version\w+|deprecated|autosummary|code)\b.*(\n(\1 .*)?)*"
)
_NOT_PROSE = re.compile(r"\s*(>>>|\.\.\.|\.\. |[-=~]{3,}|[\w*, ]+ ?: |\S+$|.*\w {3})")
_SYMBOL = re.compile(r"(?::\w+:)?`+(\w)`+")
_MARKUP = re.compile(r" ?\[\w+\]_|\*")
_CODE = re.compile(
    r"[`_\\={}<>\[\]%|]|\w[.(]\w\w|\w\(\)|\b(True|False|None)\b|(?i:\b(dtype|ndarray|tuple|func|"
    r"kwargs|args|keyword|numpy|scipy|python|docstring|default|deprecated|callable|api)s?\b)"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\.\w\.)(?<!al\.) +(?=[A-Z`])")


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
    seen = set[str]()  # boilerplate counts once
    root = Path(spec.origin).parent
    for file in sorted(root.rglob("*.py")):
        name = file.relative_to(root.parent)
        if not any(map(_TOOLING.search, name.with_suffix("").parts)):
            for node in _documented(ast.parse(file.read_bytes())):
                sentences = dict.fromkeys(_sentences(ast.get_docstring(node) or ""))
                if new := [sentence for sentence in sentences if sentence not in seen]:
                    seen.update(new)
                    line = getattr(node, "lineno", 1)
                    yield {"id": f"{name.as_posix()}:{line}", "text": "\n".join(new)}


def _documented(node: Documented) -> Iterator[Documented]:
    """A module, its functions and classes, and their methods."""
    yield node
    for child in node.body:
        if isinstance(child, ast.FunctionDef | ast.ClassDef):
            yield from _documented(child)


def _sentences(docstring: str) -> Iterator[str]:
    """The whole sentences that hold no code, no formula and no talk of programming."""
    for paragraph in _DIRECTIVES.sub("\n", _LISTINGS.sub("", docstring)).split("\n\n"):
        if ">>>" not in paragraph:
            lines = ("\n" if _NOT_PROSE.match(s) else s.strip() for s in paragraph.split("\n"))
            for text in _MARKUP.sub("", _SYMBOL.sub(r"\1", " ".join(lines))).split("\n"):
                for sentence in _SENTENCE_END.split(text.strip()):
                    words = len(re.findall(r"\b[A-Za-z][a-z]+\b", sentence))
                    if words > max(2, 0.6 * len(sentence.split())) and not _CODE.search(sentence):
                        yield sentence
