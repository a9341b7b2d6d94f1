"""The files of a corpus, each with a digest of its content."""

import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import InputError, UsageError
from kg_thesaurus.sources import files
from kg_thesaurus.sources.formats import FORMATS, RECORD_FORMATS, Reading
from kg_thesaurus.sources.own_files import is_export
from kg_thesaurus.sources.readers.by_format import READERS, partition

STDIN = "-"
PIPED = "standard input"
_PIPED_FORMATS = {  # by how the content starts, in lower case and without spaces
    "jsonl": (b'{"', b'[{"'),
    "html": (b"<!doctypehtml", b"<html"),
    "xml": (b"<?xml",),
    "pdf": (b"%pdf-",),
    "parquet": (b"par1\x15",),
}
_PIPED_PACKING = {".gz": b"\x1f\x8b", ".bz2": b"BZh", ".xz": b"\xfd7zXZ"}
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
    paths: Sequence[str | Path],
    reading: Reading,
    progress: Progress,
    lists: Collection[str] = (),
    *,
    alone: bool = True,
    may_be_empty: bool = False,
) -> Iterator[list[InputFile]]:
    """Every readable file under `paths`. Pipes, such as `-`, are kept for the block.

    In folders, kgt's own exports and the word `lists` are not documents. Unless the paths are
    the only source, `alone`, --text-column may be meant for another.
    """
    if reading.format not in (None, *READERS):
        raise UsageError(f"--format may be {', '.join(READERS)}, not '{reading.format}'.")
    with tempfile.TemporaryDirectory() as scratch:
        on_disk, globs = [Path(path) for path in paths if not is_pipe(path)], reading.exclude or ()
        found, passed, excluded = files.walk(on_disk, FORMATS, globs)
        if idle := [glob for glob in globs if glob not in excluded and on_disk]:
            progress.note(f"--exclude matches nothing in the folders: {enumeration(idle)}")
        named = {Path(path).resolve() for path in paths}
        if own := {p for p in found if p not in named and (str(p) in lists or is_export(p))}:
            progress.note(f"Passed over, as exports or word lists: {enumeration(sorted(own))}")
        names = {path: files.shown(path) for path in found if path not in own}
        for pipe in dict.fromkeys(filter(is_pipe, paths)):
            names[_spool(pipe, Path(tempfile.mkdtemp(dir=scratch)))] = PIPED
        if passed:
            progress.note(f"Passed over, hidden or of no known format: {enumeration(passed)}")
        if not (names or may_be_empty):
            raise InputError(
                f"There are no documents in {', '.join(map(str, paths))}. "
                f"In folders, kgt reads these, also compressed: .{' .'.join(FORMATS)}"
            )
        for option, others in reading.unused(names, alone=alone):
            if others:
                progress.note(f"{option} does not apply to: {enumeration(map(names.get, others))}")
        yield [describe(path, name, reading) for path, name in names.items()]


def checked_paths(paths: Paths) -> list[str | Path]:
    """One path or several, as a list. Each must exist."""
    given: list[str | Path] = [paths] if isinstance(paths, str | Path) else list(paths)
    for path in given:
        if path != STDIN and not os.path.exists(path):
            raise InputError(f"{path or 'An empty path'}: there is no such file or folder.")
        if (full := os.path.realpath(path)) != files.shown(full):  # it could not be recorded
            raise InputError(f"{files.shown(full)}: its name is not UTF-8. Rename it.")
    return given


def sources(paths: Sequence[str | Path], found: Sequence[InputFile] = ()) -> list[str]:
    """The full paths that a thesaurus records. Standard input is named by its digest."""
    piped = {f"{PIPED} {file.digest[:12]}" for file in found if file.name == PIPED} or {PIPED}
    named = {str(Path(path).resolve()) for path in paths if not is_pipe(path)}
    return list(named | piped if any(map(is_pipe, paths)) else named)


def note_encodings(names: Mapping[Path, str], progress: Progress) -> None:
    """Tell the user which of these files are text that is not UTF-8, by their `names`."""
    others = []
    for path, name in names.items():
        with suppress(InputError):  # it is not text, or its reader reports it
            if (encoding := files.encoding_of(path)) != "utf-8":
                others.append(f"{name} ({encoding})")
    if others:
        progress.note(f"Not UTF-8: {enumeration(others)}. If one is misread, add --encoding.")


def report_failures(causes: Sequence[str], progress: Progress, *, skip: bool, among: int) -> None:
    """Stop because some of so many files cannot be read or, with `skip`, only name them."""
    if not causes:
        return
    shown = "\n".join([*causes[:20], "..."] if len(causes) > 20 else causes)
    if not skip:
        more = "\nAdd --skip-unreadable to go on without them." if among > 1 else ""
        raise InputError(f"{shown}\nNothing was changed.{more}")
    progress.note(f"Skipped, so their words are not counted: ({len(causes):,})\n{shown}")


def enumeration(items: Iterable[object], most: int = 20) -> str:
    """Items for a message, with their number: `(3) a, b, c`. Only the first `most` are named."""
    names = list(map(files.shown, items))
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return f"({len(names):,}) {', '.join(names[:most])}{more}"


def describe(path: Path, name: str, reading: Reading) -> InputFile:
    """A file with its size and digest."""
    file_format = reading.format_of(path)
    digest = hashlib.sha1(
        repr((file_format, path.suffix.lower(), reading, partition(path))).encode()
    )
    try:
        with path.open("rb") as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
            size = stream.tell() * (3 if path.suffix.lower() in files.PACKED else 1)
    except OSError:  # the reader will report it with the other files that fail
        digest.update(bytes(path))
        size = 0
    divisible = file_format in ("text", "lines", *RECORD_FORMATS)
    return InputFile(path, name, size, digest.hexdigest(), divisible)


def is_pipe(path: str | Path) -> bool:
    """Whether a path can be read only once."""
    return path in (STDIN, "/dev/stdin") or Path(path).is_fifo()


def _spool(pipe: str | Path, folder: Path) -> Path:
    """Copy a pipe to a file whose name tells its format and its compression."""
    path = folder / "input"
    with path.open("wb") as copy:
        if pipe in (STDIN, "/dev/stdin"):
            shutil.copyfileobj(sys.stdin.buffer, copy)
        else:
            with open(pipe, "rb") as source:
                shutil.copyfileobj(source, copy)
    with path.open("rb") as stream:
        start = stream.read(8)
    packed = next((end for end, mark in _PIPED_PACKING.items() if start.startswith(mark)), "")
    path = path.rename(folder / f"input{packed}")
    with files.open_bytes(path) as stream:
        start = b"".join(stream.read(200).removeprefix(b"\xef\xbb\xbf").lower().split())
    suffix = next((end for end, marks in _PIPED_FORMATS.items() if start.startswith(marks)), "txt")
    return path.rename(folder / f"input.{files.extension(Path(pipe)) or suffix}{packed}")
