"""Documents from files of each format."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from kg_thesaurus._runtime import limits
from kg_thesaurus.errors import InputError, UsageError
from kg_thesaurus.sources import files, markup, nested, office, parquet, tables

FIELD_CHARACTERS = 200  # a longer value is not kept as a field
PIECE = 1_000_000  # characters; a longer text file counts as several documents
SPOOL = ".kgt-documents"  # the extension of documents that kgt has read already, and saved
RECORD_FORMATS = ("jsonl", "table", "parquet")

COLUMNS = {
    "text": nested.TEXT_KEYS,
    "id": ("id", "docid", "documentid"),
    "category": ("category", "label", "class", "topic", "カテゴリ", "カテゴリー", "分類"),
}
FORMATS = {
    **dict.fromkeys(("txt", "text", "rst"), "text"),
    **dict.fromkeys(("md", "markdown"), "markdown"),
    **dict.fromkeys(("jsonl", "ndjson", "json"), "jsonl"),
    **dict.fromkeys(files.TABLES, "table"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    **dict.fromkeys(("parquet", "pq"), "parquet"),
    "pdf": "pdf",
    "docx": "docx",
}
_REFUSED = {  # what each is, and what to do with it
    **dict.fromkeys(
        ("doc", "ppt", "pptx", "odt", "odp", "rtf"), "an office file. Save it as .docx, PDF or text"
    ),
    **dict.fromkeys(("zip", "tar", "tgz", "tbz2", "txz", "7z", "rar"), "an archive. Unpack it"),
    **dict.fromkeys(("eml", "mbox", "msg", "mht"), "mail. Save it as text"),
    "epub": "an EPUB book. Unzip it, and name the folder",
    "xml": "XML. Add --format html to read the text between its tags",
}


class Document(NamedTuple):
    """One text, with the id and category that its file gives it."""

    text: str
    id: str = ""  # within its file
    category: str = ""
    fields: dict[str, str | list[str]] | None = None  # its other short values, such as a year
    has_id: bool = False  # whether `id` is the record's own, and not just its place in the file


@dataclass(frozen=True)
class Reading:
    """How to read files. `format` is a key of READERS; by default the extension decides."""

    format: str | None = None
    encoding: str | None = None
    text_column: str | Sequence[str] | None = None  # headings, or paths of keys in JSON

    def __post_init__(self) -> None:
        # One form for each choice, which is also the form that comes back from the database.
        names = self.text_columns
        if not all(map(tables.heading, names)):
            raise UsageError("--text-column needs the name of a column or a key.")
        object.__setattr__(self, "text_column", names[0] if len(names) == 1 else names or None)

    @property
    def text_columns(self) -> list[str]:
        """The columns that the user chose, each once."""
        given = [self.text_column] if isinstance(self.text_column, str) else self.text_column
        return list({tables.heading(name): name for name in given or ()}.values())

    def format_of(self, path: Path) -> str:
        """The key of READERS for this file. Text is a table if it starts like the one asked for."""
        found = self.format or FORMATS.get(files.extension(path), "text")
        if found == "text" and self.text_column and not self.format:
            with suppress(InputError), files.open_text(path, self.encoding) as text:
                start = text.read(10_000)
                cells = set(map(tables.heading, re.split(r'[\t;,|\n"]', start)))
                named = cells.issuperset(map(tables.heading, self.text_columns))
                if named or re.match(r".*\S\t", start):
                    return "table"
        return found

    def unused(self, paths: Collection[Path], *, alone: bool) -> Iterator[tuple[str, list[Path]]]:
        """Each given option with the files it cannot apply to.

        If they are the only source, a column that none has is refused.
        """
        if self.text_column:
            whole = [path for path in paths if self.format_of(path) not in RECORD_FORMATS]
            if alone and len(whole) == len(paths):
                raise UsageError(
                    "--text-column is for tables and JSON, and no file is read as one. Add "
                    "--format table or --format jsonl, or go without it (--clear text-column)."
                )
            yield "--text-column", whole
        if self.encoding:
            binary = ("pdf", "docx", "parquet", "pq", *files.WORKBOOKS)
            yield "--encoding", [path for path in paths if files.extension(path) in binary]


def read_documents(path: Path, reading: Reading) -> Iterator[Document]:
    """The documents of one file, in order. Raise InputError if it cannot be read."""
    if path.suffix == SPOOL:
        return _spooled(path)
    file_format = reading.format_of(path)
    if reading.format is None and (kind := _REFUSED.get(files.extension(path))):
        raise InputError(f"{path}: it is {kind}.")
    if file_format != "table":
        files.check_size(path, whole=file_format not in ("text", "lines", "jsonl", "parquet"))
    return READERS[file_format](path, reading)


def write_spool(path: Path, documents: Iterable[Document]) -> None:
    """Save documents, so that `read_documents` gives them back whatever the Reading."""
    with path.open("wb") as spool:
        spool.writelines(map(spool_line, documents))


def spool_line(document: Document) -> bytes:
    """A document as a line of JSON in valid UTF-8, even if its text is not valid Unicode."""
    if len(document.text) > limits.DOCUMENT_CHARACTERS:
        raise InputError(
            f"Document {document.id} has over {limits.DOCUMENT_CHARACTERS:,} characters, the "
            "limit for one. Split it."
        )
    return f"{json.dumps(document, ensure_ascii=False)}\n".encode(errors="backslashreplace")


def _spooled(path: Path) -> Iterator[Document]:
    with files.open_bytes(path) as lines:
        try:
            yield from (Document(*json.loads(line)) for line in lines)
        except (ValueError, TypeError) as error:
            raise InputError(f"{path}: it is damaged.") from error


def _text(path: Path, reading: Reading) -> Iterator[Document]:
    with files.open_text(path, reading.encoding) as text:
        rest = ""
        while piece := rest + text.read(PIECE):
            rest = text.readline(PIECE) if len(piece) >= PIECE else ""
            ending, space, rest = rest.rpartition(" ") if len(rest) == PIECE else (rest, "", "")
            if piece.count("\x00") > max(3, len(piece) // 100):
                raise InputError(f"{path}: it is not text, or it needs --encoding utf-16-le.")
            yield Document(markup.without_readings(piece + ending + space))


def _lines(path: Path, reading: Reading) -> Iterator[Document]:
    with files.open_text(path, reading.encoding) as text:
        for number, line in enumerate(files.lines(text, path), 1):
            yield Document(markup.without_readings(line), str(number))


def _marked_up(strip: Callable[[str], str]) -> Callable[[Path, Reading], Iterator[Document]]:
    def read(path: Path, reading: Reading) -> Iterator[Document]:
        with files.open_text(path, reading.encoding) as text:
            yield Document(strip(text.read()))

    return read


def _fields(values: Mapping[str, Any], texts: tuple[str, ...]) -> dict[str, str | list[str]] | None:
    """The values that can tell groups of documents apart: short ones, and lists of them."""

    def short(value: Any) -> bool:
        return isinstance(value, str | int | float) and 0 < len(str(value)) <= FIELD_CHARACTERS

    return {
        name: [str(item) for item in value if short(item)]
        if isinstance(value, list)
        else str(value)
        for name, value in values.items()
        if name not in COLUMNS
        and (short(value) or isinstance(value, list))
        and not nested.find_key((name,), texts)
    } or None


def _table(path: Path, reading: Reading) -> Iterator[Document]:
    chosen = [tables.heading(name) for name in reading.text_columns]
    named: tables.Columns = {f"text {name}": (name,) for name in chosen}
    texts = named or {"text": COLUMNS["text"]}
    columns = {**texts, "id": COLUMNS["id"], "category": COLUMNS["category"]}
    try:
        for line, row in tables.records(path, columns, list(texts), reading.encoding, others=True):
            *parts, id_, category = (row.pop(role) for role in columns)
            others = {name.removeprefix(tables.OTHER): value for name, value in row.items()}
            fields = _fields(others, tuple(chosen[1:]))
            text = "\n\n".join(filter(None, parts))
            yield Document(text, id_ or str(line), category, fields, has_id=bool(id_))
    except tables.MissingColumnsError as error:
        raise InputError(f"{error} Choose one with --text-column.") from error


def from_records(
    place: object, values: Iterable[tuple[int, Any]], reading: Reading, *, sparse: bool = False
) -> Iterator[Document]:
    """The documents in numbered JSON values. `place` names their source in an error.

    With `sparse`, only some of the records need have text. A Document is passed on as it is.
    """
    wanted = reading.text_columns or [""]
    unseen = set(wanted)  # a record may lack a chosen key, but the whole file may not
    first = None
    for line, value in values:
        if isinstance(value, Document):
            yield value
            continue
        if not isinstance(value, dict | str):
            raise InputError(f"{place}, record {line}: it is not an object or a string.")
        first = first or value
        for record, paths in nested.records(value, wanted):
            parts = [nested.text_at(record, inner) for inner in paths]
            if parts == [None] and not (reading.text_column or sparse):
                raise _no_text(f"{place}, record {line}", "text", record)
            unseen -= {name for name, part in zip(wanted, parts, strict=True) if part is not None}
            own = record if isinstance(record, dict) else {}
            keys = (nested.find_key(tuple(own), COLUMNS[role]) for role in ("id", "category"))
            id_, category = ("" if own.get(key) is None else str(own[key]) for key in keys)
            text_key = nested.find_key(tuple(own), nested.TEXT_KEYS) or ""
            fields = _fields(own, tuple(inner or text_key for inner in paths))
            text = "\n\n".join(filter(None, parts))
            yield Document(text, id_ or str(line), category, fields, has_id=bool(id_))
    if unseen and first:
        raise _no_text(str(place), min(unseen) or "text", first)


def _no_text(place: str, name: str, record: Any) -> InputError:
    choices = ", ".join(map(repr, list(dict.fromkeys(nested.paths_in(record)))[:30]))
    return InputError(
        f"{place}: it has no '{name}'. It has text under {choices or 'no key'}. "
        "Choose one with --text-column."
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
    "jsonl": lambda path, how: from_records(path, _json_values(path, how.encoding), how),
    "parquet": lambda path, how: from_records(path, enumerate(parquet.rows(path), 1), how),
    "table": _table,
    "pdf": lambda path, _: iter([Document(office.pdf_text(path))]),
    "docx": lambda path, _: iter([Document(office.word_text(path))]),
}
