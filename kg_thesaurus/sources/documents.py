"""Documents from files of each format."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import files, markup, tables

FIELD_CHARACTERS = 200  # a longer value is not kept as a field
PIECE = 1_000_000  # characters; a longer text file counts as several documents

COLUMNS = {
    "text": (
        *("text", "body", "content", "contents", "fulltext", "document", "abstract", "review"),
        *("comment", "message", "sentence", "description", "本文", "テキスト", "内容", "文章"),
    ),
    "id": ("id", "docid", "documentid"),
    "category": ("category", "label", "class", "topic", "カテゴリ", "カテゴリー", "分類"),
}
FORMATS = {
    **dict.fromkeys(("txt", "text", "rst"), "text"),
    **dict.fromkeys(("md", "markdown"), "markdown"),
    **dict.fromkeys(("jsonl", "ndjson", "json"), "jsonl"),
    **dict.fromkeys(("csv", "tsv", "xlsx"), "table"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    "pdf": "pdf",
    "docx": "docx",
}
_OLD_OFFICE = ("doc", "xls", "ppt", "pptx", "odt", "ods", "rtf")


class Document(NamedTuple):
    """One text, with the id and category that its file gives it."""

    text: str
    id: str = ""  # within its file
    category: str = ""
    fields: dict[str, str | list[str]] | None = None  # its other short values, such as a year


@dataclass(frozen=True)
class Reading:
    """How to read files. `format` is a key of READERS; by default the extension decides."""

    format: str | None = None
    encoding: str | None = None
    text_column: str | None = None

    def format_of(self, path: Path) -> str:
        """The key of READERS for this file."""
        return self.format or FORMATS.get(files.extension(path), "text")

    @property
    def columns(self) -> tables.Columns:
        """The headings to look for in a table or in JSON, with the user's text column."""
        chosen = {"text": (tables.heading(self.text_column),)} if self.text_column else {}
        return {**COLUMNS, **chosen}


def read_documents(path: Path, reading: Reading) -> Iterator[Document]:
    """The documents of one file, in order. Raise InputError if it cannot be read."""
    file_format = reading.format_of(path)
    if reading.format is None and files.extension(path) in _OLD_OFFICE:
        raise InputError(f"{path}: save it as .docx, .xlsx, PDF or text first.")
    if file_format != "table":
        files.check_size(path, whole=file_format not in ("text", "lines", "jsonl"))
    return READERS[file_format](path, reading)


def _text(path: Path, reading: Reading) -> Iterator[Document]:
    with files.open_text(path, reading.encoding) as text:
        rest = ""
        while piece := rest + text.read(PIECE):
            rest = text.readline(PIECE) if len(piece) >= PIECE else ""
            ending, space, rest = rest.rpartition(" ") if len(rest) == PIECE else (rest, "", "")
            if piece.count("\x00") > max(3, len(piece) // 100):
                raise InputError(f"{path}: it is not text, or it needs --encoding utf-16-le.")
            yield Document(piece + ending + space)


def _lines(path: Path, reading: Reading) -> Iterator[Document]:
    with files.open_text(path, reading.encoding) as text:
        for number, line in enumerate(files.lines(text, path), 1):
            yield Document(line, str(number))


def _marked_up(strip: Callable[[str], str]) -> Callable[[Path, Reading], Iterator[Document]]:
    def read(path: Path, reading: Reading) -> Iterator[Document]:
        with files.open_text(path, reading.encoding) as text:
            yield Document(strip(text.read()))

    return read


def _fields(values: Mapping[str, Any]) -> dict[str, str | list[str]] | None:
    """The values that can tell groups of documents apart: short ones, and lists of them."""

    def short(value: Any) -> bool:
        return isinstance(value, str | int | float) and 0 < len(str(value)) <= FIELD_CHARACTERS

    return {
        name: [str(item) for item in value if short(item)]
        if isinstance(value, list)
        else str(value)
        for name, value in values.items()
        if name not in COLUMNS and (short(value) or isinstance(value, list))
    } or None


def _table(path: Path, reading: Reading) -> Iterator[Document]:
    try:
        records = tables.records(path, reading.columns, ["text"], reading.encoding, others=True)
        for line, row in records:
            text, id_, category = (row.pop(role) for role in COLUMNS)
            others = {name.removeprefix(tables.OTHER): value for name, value in row.items()}
            yield Document(text, id_ or str(line), category, _fields(others))
    except tables.MissingColumnsError as error:
        raise InputError(f"{error} Choose one with --text-column.") from error


def _json(path: Path, reading: Reading) -> Iterator[Document]:
    keys: dict[tuple[str, ...], dict[str, str]] = {}  # each role's key, for each set of keys
    for line, record in _json_values(path, reading.encoding):
        if isinstance(record, str):
            yield Document(record, str(line))
            continue
        if not isinstance(record, dict):
            raise InputError(f"{path}, record {line}: it is not an object or a string.")
        if (names := tuple(record)) not in keys:
            found = tables.find_header([tables.Row(line, list(names))], reading.columns, ["text"])
            if not found:
                raise InputError(
                    f"{path}, record {line}: it has no '{reading.columns['text'][0]}'. Its keys "
                    f"are {', '.join(map(repr, names))}. Choose one with --text-column."
                )
            keys[names] = {role: names[place] for role, place in found[1].items()}
        row = {role: record[key] for role, key in keys[names].items() if record[key] is not None}
        text = row.get("text", "")
        if isinstance(text, list) and all(isinstance(part, str) for part in text):
            text = " ".join(text)
        if isinstance(text, dict | list):
            raise InputError(f"{path}, record {line}: its text is not a string.")
        yield Document(
            str(text),
            str(row.get("id", line)),
            str(row.get("category", "")),
            _fields({k: v for k, v in record.items() if k != keys[names]["text"]}),
        )


def _json_values(path: Path, encoding: str | None) -> Iterator[tuple[int, Any]]:
    """One value a line, or the items of one array, or one object on several lines."""
    with files.open_text(path, encoding) as text:
        number = 0
        try:
            for line in files.lines(text, path):
                if line.lstrip().startswith("[") or line.strip() == "{":
                    files.check_size(path, whole=True)
                    whole = json.loads(line + text.read(), strict=False)
                    yield from enumerate(whole if isinstance(whole, list) else [whole], 1)
                elif not re.match(r"\s*(```|//|$)", line):
                    yield number + 1, json.loads(line.rstrip(",\n"), strict=False)
                number += 1
        except json.JSONDecodeError as error:
            place = f"line {number + error.lineno}, column {error.colno}"
            raise InputError(f"{path}, {place}: it is not JSON ({error.msg}).") from error
        except RecursionError as error:
            raise InputError(f"{path}, line {number + 1}: it is nested too deeply.") from error


READERS: dict[str, Callable[[Path, Reading], Iterator[Document]]] = {
    "text": _text,
    "lines": _lines,
    "markdown": _marked_up(markup.markdown_text),
    "html": _marked_up(markup.html_text),
    "jsonl": _json,
    "table": _table,
    "pdf": lambda path, _: iter([Document(markup.pdf_text(path))]),
    "docx": lambda path, _: iter([Document(markup.word_text(path))]),
}
