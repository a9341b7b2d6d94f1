"""Write a thesaurus to a file, whole or not at all."""

import gzip
import io
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, cast

from kg_thesaurus._runtime import folders
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import fewer_collections
from kg_thesaurus.errors import InputError, UsageError
from kg_thesaurus.exports import backup, graphml, overwrite_guards, querqy, sheets, skos, synonyms
from kg_thesaurus.exports.options import ExportOptions
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.header import choose_header
from kg_thesaurus.graph.snapshot import Snapshot, snapshot
from kg_thesaurus.lookups.hierarchy import ConceptTree
from kg_thesaurus.lookups.terms import best_terms
from kg_thesaurus.relations.hierarchy import ancestors

FORMATS: dict[str, Callable[[Snapshot, ExportOptions], Iterator[str]]] = {
    "skos": skos.turtle,
    "solr": synonyms.solr,
    "opensearch": synonyms.opensearch,
    "elasticsearch": synonyms.synonyms_set,
    "querqy": querqy.rules,
    "graphml": graphml.graphml,
    "csv": sheets.edges_csv,
    "review": sheets.review_csv,
    "backup": backup.lines,
}
_OF_CONCEPTS = ("skos", "solr", "opensearch", "elasticsearch", "querqy")


def export(
    database: Database,
    name: str,
    format_: str,
    target: Path | IO[bytes],
    options: ExportOptions,
    progress: Progress,
) -> None:
    """Write a thesaurus to a path or a stream.

    A path that ends in .gz is compressed, and a sheet whose path ends in .xlsx is a workbook.
    """
    if format_ not in FORMATS:
        raise UsageError(f"The format may be {', '.join(FORMATS)}, not '{format_}'.")

    if format_ == "backup" and (options.top or options.pos or options.n or options.min_score):
        raise UsageError("A backup is always whole.")

    if options.draft and format_ != "skos":
        raise UsageError("Only SKOS has a draft.")

    def write(stream: IO[bytes], suffix: str) -> None:
        with fewer_collections(), snapshot(database, name, progress) as source:
            if options.top or options.pos:
                source.keep(_chosen(source, options, format_))
            if suffix == ".xlsx":
                sheets.workbook(source, options, format_, stream)
                return
            if suffix == ".gz":
                stream = cast(IO[bytes], gzip.GzipFile("", "wb", 5, stream, mtime=0))
            text = io.TextIOWrapper(stream, "utf-8", newline="")
            text.writelines(FORMATS[format_](source, options))
            text.detach()
            if suffix == ".gz":
                stream.close()

    if not isinstance(target, Path):
        write(target, "")
    elif target.is_dir() or not target.parent.is_dir():
        raise InputError(f"{target}: give the path of a file, in a folder that exists.")
    elif _is_stream(target):
        with target.open("ab") as stream:
            write(stream, "")
    else:
        header = choose_header(database, name)
        overwrite_guards.check_not_a_source(header, target)
        overwrite_guards.check_no_open_decisions(database, header, target)
        folders.remove_abandoned(path := target.resolve())
        mode = 0o600 if format_ == "backup" else 0o666  # a backup may hold whole documents
        with folders.replacing(path, mode) as scratch, scratch.open("wb") as stream:
            write(stream, target.suffix.lower())


def _chosen(source: Snapshot, options: ExportOptions, format_: str) -> set[str]:
    """The words that --top and --pos leave. In SKOS and rules, they choose whole concepts."""
    if format_ not in _OF_CONCEPTS:
        best = best_terms(source.database, source.header, options.top, options.pos)
        return {term.word for term in best}
    ranked, of = best_terms(source.database, source.header, None, options.pos), source.concepts.of
    chosen = list(dict.fromkeys(c for term in ranked for c in of.get(term.word, ())))[: options.top]
    if format_ == "skos":
        chosen = ConceptTree(source).with_ancestors(chosen) if options.draft else chosen
        chosen += [above for concept in chosen for above in ancestors(source.parents, concept)]
    source.chosen = list(dict.fromkeys(chosen))
    return {term for concept in chosen for term in concept.terms}


def _is_stream(path: Path) -> bool:
    """A pipe, a device, or a name for an open file such as /dev/stdout, which is never replaced."""
    descriptor = re.fullmatch(r"/dev/std(out|err)|/(dev|proc/\w+)/fd/\d+", os.path.abspath(path))
    return bool(descriptor) or (path.exists() and not path.is_file())
