"""The kept documents of format 2, which were files under KGT_HOME on the machine that took them.

A header named a list of batches by its digest, and each batch was a spool.
"""

import hashlib
import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from kg_thesaurus._runtime import folders
from kg_thesaurus.sources.batches import KEPT
from kg_thesaurus.sources.documents import SPOOL, Document
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.readers.by_format import read_documents


def is_source(source: str) -> bool:
    """Whether one of a header's sources is such a list."""
    return bool(re.fullmatch(f"{KEPT} [0-9a-f]{{24}}", source))


def batches(source: str) -> list[tuple[str, Iterator[Document]]] | None:
    """Each batch's name and documents, or None unless this machine has them all.

    An addition deleted the list before it, which an older backup may name. That list is the start
    of the later one.
    """
    wanted = source.rpartition(" ")[2]
    for listing in sorted(_root().glob("*/*.json")):
        try:
            rows = json.loads(listing.read_bytes())
        except ValueError:
            continue
        for start in (rows[:end] for end in range(len(rows), 0, -1)):
            if hashlib.sha256(json.dumps(start).encode()).hexdigest().startswith(wanted):
                files = [(listing.with_name(key + SPOOL), name, size) for key, name, size in start]
                if all(path.is_file() and path.stat().st_size == size for path, _, size in files):
                    return [(name, _documents(path)) for path, name, _ in files]
    return None


def delete(cache_key: str) -> None:
    """Delete a thesaurus's folder of them, which has the same name as its cache."""
    shutil.rmtree(_root() / cache_key, ignore_errors=True)


def _root() -> Path:
    return folders.home() / "documents"


def _documents(path: Path) -> Iterator[Document]:
    """A record without an id was given its line's number, and nothing said so.

    Ids that could all be such numbers are taken for them, so that they replace nothing.
    """
    ids = [document.id for document in read_documents(path, Reading())]
    numbers = [int(id_) for id_ in ids if re.fullmatch("[1-9][0-9]{0,8}", id_)]
    are_lines = numbers == sorted(numbers) and max(numbers, default=0) <= 10 * len(ids) + 100
    lines = set(map(str, numbers if are_lines else ()))
    for place, document in enumerate(read_documents(path, Reading()), 1):
        yield document._replace(
            has_id=document.id not in lines and document.id not in ("", str(place))
        )
