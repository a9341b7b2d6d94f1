"""The files of a corpus, each with a digest of its content."""

import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import InputError, UsageError
from kg_thesaurus.sources import files
from kg_thesaurus.sources.documents import FORMATS, READERS, Reading
from kg_thesaurus.sources.own_files import is_export

STDIN = "-"
PIPED = "standard input"
Paths = str | Path | Iterable[str | Path]


class InputFile(NamedTuple):
    """One file of a corpus."""

    path: Path
    name: str  # as it is shown
    size: int
    digest: str  # of its bytes and of how they are read
    divisible: bool  # several workers can share its documents


@contextmanager
def open_inputs(
    paths: Sequence[str | Path], reading: Reading, progress: Progress, lists: Collection[str] = ()
) -> Iterator[list[InputFile]]:
    """Every readable file under `paths`. The path `-` is standard input, kept for the block.

    In folders, kgt's own exports and the word `lists` are not documents.
    """
    if reading.format not in (None, *READERS):
        raise UsageError(f"--format may be {', '.join(READERS)}, not '{reading.format}'.")
    with tempfile.TemporaryDirectory() as scratch:
        found, passed = files.walk([Path(path) for path in paths if path != STDIN], FORMATS)
        named = {Path(path).resolve() for path in paths}
        if own := {p for p in found if p not in named and (str(p) in lists or is_export(p))}:
            progress.note(f"Passed over, as exports or word lists: {enumeration(sorted(own))}")
        names = {path: str(path) for path in found if path not in own}
        if STDIN in paths:
            names[_spool(Path(scratch))] = PIPED
        if passed:
            progress.note(f"Passed over, hidden or of no known format: {enumeration(passed)}")
        if not names:
            raise InputError(
                f"There are no documents in {', '.join(map(str, paths))}. "
                f"In folders, kgt reads these, also gzipped: .{' .'.join(FORMATS)}"
            )
        for option, others in reading.unused(names):
            if others:
                progress.note(f"{option} does not apply to: {enumeration(map(names.get, others))}")
        yield [_describe(path, name, reading) for path, name in names.items()]


def checked_paths(paths: Paths) -> list[str | Path]:
    """One path or several, as a list. Each must exist."""
    given: list[str | Path] = [paths] if isinstance(paths, str | Path) else list(paths)
    for path in given:
        if path != STDIN and not os.path.exists(path):
            raise InputError(f"{path or 'An empty path'}: there is no such file or folder.")
    return given


def sources(paths: Sequence[str | Path], found: Sequence[InputFile] = ()) -> list[str]:
    """The full paths that a thesaurus records. Standard input is named by its digest."""
    piped = f"{PIPED} {found[-1].digest[:12]}" if found else PIPED
    return list({piped if path == STDIN else str(Path(path).resolve()) for path in paths})


def enumeration(items: Iterable[object], most: int = 20) -> str:
    """Items for a message, with their number: `(3) a, b, c`. Only the first `most` are named."""
    names = list(map(str, items))
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return f"({len(names):,}) {', '.join(names[:most])}{more}"


def _describe(path: Path, name: str, reading: Reading) -> InputFile:
    file_format = reading.format_of(path)
    digest = hashlib.sha1(repr((file_format, path.suffix.lower(), reading)).encode())
    try:
        with path.open("rb") as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
            size = stream.tell() * (3 if path.suffix.lower() == ".gz" else 1)
    except OSError:  # the reader will report it with the other files that fail
        digest.update(bytes(path))
        size = 0
    divisible = file_format in ("text", "lines", "jsonl", "table")
    return InputFile(path, name, size, digest.hexdigest(), divisible)


def _spool(folder: Path) -> Path:
    """Copy standard input to a file whose name tells gzip and JSON Lines from text."""
    path = folder / "input"
    with path.open("wb") as copy:
        shutil.copyfileobj(sys.stdin.buffer, copy)
    with path.open("rb") as stream:
        packed = ".gz" if stream.read(2) == b"\x1f\x8b" else ""
    path = path.rename(folder / f"input{packed}")
    with files.open_bytes(path) as stream:
        start = b"".join(stream.read(200).removeprefix(b"\xef\xbb\xbf").split())
    suffix = "jsonl" if start.startswith((b'{"', b'[{"')) else "txt"
    return path.rename(folder / f"input.{suffix}{packed}")
