"""Documents from records: the rows of a table, and JSON's objects."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import files, nested, tables
from kg_thesaurus.sources.documents import Document
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.readers import html
from kg_thesaurus.text.structure import Block

FIELD_CHARACTERS = 200  # a longer value is not kept as a field
COLUMNS = {
    "text": nested.TEXT_KEYS,
    "id": ("id", "docid", "documentid"),
    "category": ("category", "label", "class", "topic", "カテゴリ", "カテゴリー", "分類"),
}


def _content(parts: Sequence[str | None]) -> str | list[Block]:
    """The chosen values of a record, one after another. If any is HTML, they are blocks."""
    read = [html.in_field(part) for part in parts if part]
    if len(texts := [part for part in read if isinstance(part, str)]) == len(read):
        return "\n\n".join(texts)
    return [
        block
        for part in read
        for block in (html.paragraphs(part) if isinstance(part, str) else part)
    ]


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


def from_table(path: Path, reading: Reading) -> Iterator[Document]:
    """A document for each row of a CSV file or a workbook."""
    chosen = [tables.heading(name) for name in reading.text_columns]
    named: tables.Columns = {f"text {name}": (name,) for name in chosen}
    texts = named or {"text": COLUMNS["text"]}
    columns = {**texts, "id": COLUMNS["id"], "category": COLUMNS["category"]}
    try:
        for line, row in tables.records(path, columns, list(texts), reading.encoding, others=True):
            *parts, id_, category = (row.pop(role) for role in columns)
            others = {name.removeprefix(tables.OTHER): value for name, value in row.items()}
            fields = _fields(others, tuple(chosen[1:]))
            yield Document.of(_content(parts), id_ or str(line), category, fields, bool(id_))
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
            yield Document.of(_content(parts), id_ or str(line), category, fields, bool(id_))
    if unseen and first:
        raise _no_text(str(place), min(unseen) or "text", first)


def _no_text(place: str, name: str, record: Any) -> InputError:
    choices = ", ".join(map(repr, list(dict.fromkeys(nested.paths_in(record)))[:30]))
    return InputError(
        f"{place}: it has no '{name}'. It has text under {choices or 'no key'}. "
        "Choose one with --text-column."
    )


def json_values(path: Path, encoding: str | None) -> Iterator[tuple[int, Any]]:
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
