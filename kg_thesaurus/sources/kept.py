"""Keep the documents that have no file of their own: those from a pipe or from a program.

Each batch is a file that is named by its content, and so is each list of batches. A thesaurus has
one list among its sources, so storing its header is what commits an addition, and the header stays
small however many there have been. Unlike the cache, these files cannot be rebuilt.
"""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from kg_thesaurus._runtime import folders
from kg_thesaurus.errors import RefusedError
from kg_thesaurus.sources.documents import SPOOL, Document, write_spool

SOURCE = "kept documents "  # and the digest of their list
_DIGITS = 24


class Batch(NamedTuple):
    """The documents that were given at one time."""

    digest: str
    name: str  # stands for a file's name
    size: int  # in bytes


class Kept:
    """The kept documents of one thesaurus. Only the holder of its lease may change them."""

    def __init__(self, key: str) -> None:
        self.folder = folders.home() / "documents" / key
        self._new: list[Path] = []

    def path(self, batch: Batch) -> Path:
        """The file of a batch."""
        return self.folder / f"{batch.digest}{SPOOL}"

    def scratch(self, name: str) -> Path:
        """A private file for documents that are needed only until the sync ends."""
        path = folders.private(self.folder) / f"{name}{SPOOL}"
        path.touch(0o600)
        self._new.append(path)
        return path

    def batches(self, source: str) -> list[Batch]:
        """The batches of a source. If any is not here, it refuses."""
        listing = self._listing(source)
        try:
            found = self._listed(source) if self._fetch(listing) else None
        except (ValueError, TypeError):
            found = None
        if found is None or not all(self._fetch(self.path(b), b.size) for b in found):
            raise RefusedError(
                "This thesaurus has documents that were piped in or came from a program, and "
                f"{self.folder} lacks them, or they are damaged. Sync on the machine that has "
                "them, copy the folder `documents` from its KGT_HOME, or give all the documents "
                "again, with --replace. Nothing was changed."
            )
        return found

    def includes(self, source: str, batches: Sequence[Batch]) -> bool:
        """Whether all of a source's documents are known to be among these batches."""
        try:
            return {b.digest for b in self._listed(source)} <= {b.digest for b in batches}
        except (OSError, ValueError, TypeError):
            return False

    def put(self, documents: Iterable[Document], name: str) -> Batch | None:
        """Store a batch, unless it has no text. Its digest does not depend on its order."""
        total = 0

        def with_text() -> Iterator[Document]:
            nonlocal total
            for place, document in enumerate(documents, 1):
                if document.text.strip():
                    own = document._replace(id="") if document.id == str(place) else document
                    content = json.dumps(own, sort_keys=True).encode()
                    total += int.from_bytes(hashlib.sha256(content).digest())
                    yield document

        write_spool(scratch := self.scratch("new"), with_text())
        if not total:
            return None
        batch = Batch(_digest(str(total)), name, 0)
        return batch._replace(size=self._commit(scratch, self.path(batch)).stat().st_size)

    def source(self, batches: Sequence[Batch]) -> str:
        """Store a list of batches, and give the source that names it."""
        source = SOURCE + _digest(content := json.dumps(batches))
        (scratch := self.scratch("new")).write_text(content + "\n")
        self._commit(scratch, self._listing(source))
        return source

    def roll_back(self, sources: Sequence[str]) -> None:
        """Delete what this sync has stored, unless the stored `sources` have come to name it."""
        self._delete(self._new, sources)

    def keep_only(self, sources: Sequence[str]) -> None:
        """Delete all that these sources do not name."""
        self._delete(list(self.folder.glob("*")), sources)

    def _delete(self, paths: Sequence[Path], sources: Sequence[str]) -> None:
        needed: set[Path] = set()
        for source in filter(is_kept, sources):
            try:
                needed |= {self._listing(source), *map(self.path, self._listed(source))}
            except (OSError, ValueError, TypeError):  # any batch here may be one of its own
                needed |= set(paths).difference(self._new)
        for path in set(paths) - needed:
            path.unlink(missing_ok=True)
        if self.folder.is_dir() and not any(self.folder.iterdir()):
            self.folder.rmdir()

    def _commit(self, scratch: Path, path: Path) -> Path:
        """Put a finished file in its place, on the disk, unless a sound copy is there."""
        if not (path.exists() and _lines(path) == _lines(scratch)):
            self._new += [path] * (not path.exists())
            with scratch.open("rb+") as stream:
                os.fsync(stream.fileno())
            scratch.replace(path)
        return path

    def _fetch(self, path: Path, size: int | None = None) -> bool:
        """Whether a file is here. One from a restored backup is copied from its first thesaurus."""

        def is_sound(copy: Path) -> bool:
            return copy.is_file() and size in (None, copy.stat().st_size)

        if is_sound(path):
            return True
        for copy in filter(is_sound, self.folder.parent.glob(f"*/{path.name}")):
            shutil.copyfile(copy, scratch := self.scratch("new"))
            path.unlink(missing_ok=True)
            self._commit(scratch, path)
            return True
        return False

    def _listing(self, source: str) -> Path:
        return self.folder / f"{source.removeprefix(SOURCE)}.json"

    def _listed(self, source: str) -> list[Batch]:
        return [Batch(*row) for row in json.loads(self._listing(source).read_text())]


def is_kept(source: str) -> bool:
    """Whether a source is a list of kept documents."""
    return bool(re.fullmatch(f"{SOURCE}[0-9a-f]{{{_DIGITS}}}", source))


def _digest(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()[:_DIGITS]


def _lines(path: Path) -> int:
    """The number of whole lines, which tells a file that was cut short."""
    with path.open("rb") as stream:
        return sum(line.endswith(b"\n") for line in stream)
