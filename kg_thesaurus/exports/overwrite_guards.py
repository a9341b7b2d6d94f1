"""Refuse to write an export over a file whose content would be lost."""

from pathlib import Path

from kg_thesaurus.curation import review
from kg_thesaurus.errors import Hint, InputError, RefusedError
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.header import Header
from kg_thesaurus.sources import files, own_files
from kg_thesaurus.sources.formats import FORMATS


def check_not_a_source(header: Header, path: Path) -> None:
    """The file must not be one that the thesaurus is made from."""
    if not path.is_file():
        return
    sources = [Path(source) for source in (*header.sources, *header.list_files, header.taxonomy)]
    named = any(source.is_file() and source.samefile(path) for source in sources)
    inside = not set(sources).isdisjoint({*path.resolve().parents, *path.absolute().parents})
    if named or (inside and files.extension(path) in FORMATS and not own_files.is_export(path)):
        raise RefusedError(f"{path} is a source of '{header.name}'. Write to another file.")


def check_no_open_decisions(database: Database, header: Header, path: Path) -> None:
    """The file must not be a review sheet with decisions that are not stored yet."""
    try:
        if not path.is_file() or own_files.sheet_kind(path) != "review":
            return
    except InputError:  # it is no table
        return
    try:
        if not (count := review.count_unstored(database, header, path)):
            return
        cause = f"decisions that are not stored ({count:,})"
    except InputError:
        cause = "rows that cannot be stored as they are"
    raise RefusedError(f"{path} has {cause}.", Hint.STORE_SHEET)
