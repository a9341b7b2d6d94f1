"""Documents that a program holds, and how they are told from paths."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

from kg_thesaurus.errors import InputError, UsageError
from kg_thesaurus.sources import inputs
from kg_thesaurus.sources.documents import Document
from kg_thesaurus.sources.formats import FORMATS, Reading
from kg_thesaurus.sources.readers import html
from kg_thesaurus.sources.records import from_records
from kg_thesaurus.sources.values import plain

NAME = "documents"  # stands for a file's name
SAMPLE = 1000  # the items that decide whether strings are paths or texts
PROSE_WORDS = 8
FRAME_ROWS = 5000
_AS_TEXTS = "If they are texts, pass sync.Documents(texts)."
_PATH = re.compile(
    rf"(~?|\.\.?|[A-Za-z]:)[/\\][^\s/\\][^\n]{{0,250}}(?<![.!?。])"  # from a root
    rf"|(?!.*://)[^\n]{{1,250}}\.({'|'.join(FORMATS)})(\.gz|\.bz2|\.xz)?",
    re.IGNORECASE,
)
# Several lines, the end of a sentence but not "Acme Inc.", or a long run of Japanese.
_SENTENCE = re.compile(
    r"\S\s*\n\s*\S|[。！？]|\s\S+(?<!\b[A-Z][a-z])(?<!\b[A-Z][a-z]{2})[.!?][\"'”’)]*\s*$|[\u3041-\u30ff].{40}"
)


@dataclass(frozen=True)
class Documents:
    """Texts, records or a data frame. No string in it is taken for a path."""

    items: Any = field(repr=False)

    def read(self, reading: Reading) -> Iterator[Document]:
        """The documents, once. Without an id of its own, each has its place, from 1."""

        def numbered() -> Iterator[tuple[int, Any]]:
            for number, item in enumerate(_rows(self.items), 1):
                value = plain(item) if _can_be_document(item) else item
                if isinstance(value, str):
                    yield number, Document.of(html.in_field(value), str(number))
                elif isinstance(value, dict):
                    if any(inner is not None for inner in value.values()):
                        yield number, value
                elif value is not None:
                    raise InputError(
                        f"Item {number} of the documents is of the type {type(item).__name__}. "
                        "Each must be a text, or a record such as a dict."
                    )

        return from_records("The documents", numbered(), reading)


Given = inputs.Paths | Documents | Iterable[Any]


def paths_or_documents(given: Given) -> tuple[list[str | Path], Documents | None]:
    """What a caller gave: paths that all exist, or else documents.

    Strings are texts only if most read as prose, and none names a file or looks as if it did.
    """
    if isinstance(given, Documents):
        return [], given
    if isinstance(given, str | os.PathLike):
        return _paths([given]), None
    if isinstance(given, Mapping | bytes):
        raise UsageError("Give paths, an iterable of texts or of records, or a data frame.")
    items = _rows(given)
    first = list(islice(items, SAMPLE))
    if not first and isinstance(given, list | tuple):
        return [], None
    texts = [item for item in first if isinstance(item, str) and item.strip()]
    named = [item for item in first if _names_a_file(item)]
    prose = sum(_is_prose(text, len(texts)) for text in texts)
    are_strings = all(isinstance(item, str | os.PathLike) for item in first)
    if first and are_strings and (len(named) == len(first) or 2 * prose <= len(texts)):
        return _paths(chain(first, items)), None
    if named:
        raise UsageError(
            f"'{named[0]}' looks like a path, and other items do not. {_AS_TEXTS} To have both, "
            "sync the paths, and then the documents with add=True."
        )
    if texts and 2 * prose <= len(texts) and not any(isinstance(i, Mapping) for i in first):
        raise UsageError(f"These strings could be mistyped paths: '{texts[0][:60]}'. {_AS_TEXTS}")
    return [], Documents(chain(first, items))


def _paths(items: Iterable[Any]) -> list[Any]:
    paths = list(items)
    for path in paths:
        if not isinstance(path, str | os.PathLike):
            raise UsageError(f"Among the paths is an item of the type {type(path).__name__}.")
        if isinstance(path, str) and not _names_a_file(path) and re.search(r"\s|[。、]", path):
            shown = path if len(path) < 200 else f"{path[:60]}…"
            raise InputError(f"{shown}: there is no such file or folder. {_AS_TEXTS}")
    return inputs.checked_paths(p if isinstance(p, str) else Path(p) for p in paths)


def _names_a_file(item: Any) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    if item.strip("-./") == "":  # in a column of texts, these stand for "no answer"
        return False
    if os.path.exists(item) or ("\n" not in item and _has_folder(item)):
        return True
    return len(item.split()) < PROSE_WORDS and bool(_PATH.fullmatch(item))


def _has_folder(text: str) -> bool:
    folder = os.path.dirname(text)
    return bool(folder.strip("./")) and os.path.isdir(folder)


def _is_prose(text: str, among: int) -> bool:
    """Whether a string reads as text and not as a path. `among` is the number of strings."""
    start = text[:2000]
    least = PROSE_WORDS if among >= 3 and not re.search(r"[/\\]", start) else 2 * PROSE_WORDS
    is_long = len(start.split()) >= least
    return (is_long or bool(_SENTENCE.search(start))) and not _PATH.fullmatch(text)


def _can_be_document(item: Any) -> bool:
    """Whether it is a string, a record or a missing value."""
    is_record = isinstance(item, Mapping) or hasattr(item, "_asdict")
    is_dataclass = hasattr(item, "__dataclass_fields__")
    return isinstance(item, str) or is_record or is_dataclass or plain(item) is None


def _rows(items: Any) -> Iterator[Any]:
    """The items of an iterable, or the rows of a table of pandas, Polars or Arrow."""
    if isinstance(items, str | Mapping):
        return iter([items])
    if hasattr(items, "iloc") and hasattr(items, "columns"):
        return _pandas_rows(items)
    if hasattr(items, "iter_rows"):
        return items.iter_rows(named=True)
    if hasattr(items, "to_pylist"):
        starts = range(0, len(items), FRAME_ROWS)
        return (row for start in starts for row in items.slice(start, FRAME_ROWS).to_pylist())
    if not isinstance(items, Iterable):
        raise UsageError(f"A {type(items).__name__} is not a path, an iterable or a data frame.")
    return iter(items)


def _pandas_rows(frame: Any) -> Iterator[dict[str, Any]]:
    """An index that has a name is a column too, as after `set_index("id")`."""
    if not frame.columns.is_unique:
        twice = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"The data frame has several columns named '{twice}'.")
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    for start in range(0, len(frame), FRAME_ROWS):
        part = frame.iloc[start : start + FRAME_ROWS]
        yield from (part.reset_index(levels) if levels else part).to_dict("records")
