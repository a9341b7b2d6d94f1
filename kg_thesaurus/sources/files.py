"""Find the user's files and open them as text."""

import gzip
import io
import os
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TextIO, cast

from kg_thesaurus._runtime import limits
from kg_thesaurus._runtime.imports import deferred
from kg_thesaurus.errors import InputError

with deferred():
    import charset_normalizer

# With more candidates than these, short Japanese files are misread.
ENCODINGS = ["utf_8", "utf_16", "cp932", "euc_jp", "cp1252"]
_SAMPLE_BYTES = 8_000_000


def extension(path: Path) -> str:
    """`csv` for data.CSV and for data.csv.gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix[1:]


def walk(paths: Iterable[Path], extensions: Collection[str]) -> tuple[list[Path], list[Path]]:
    """The files to read, each once, and the hidden or unknown ones skipped in folders."""
    found: dict[Path, None] = {}
    passed: list[Path] = []
    visited: set[Path] = set()

    def visit(folder: Path) -> None:
        if folder in visited:
            return
        visited.add(folder)
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            path = Path(entry).resolve() if entry.is_symlink() else Path(entry)
            if entry.name.startswith((".", "~$")):  # hidden, or an open Office file's lock
                passed.append(path)
            elif entry.is_dir():
                visit(path)
            elif entry.is_file() and extension(path) in extensions:
                found[path] = None
            else:
                passed.append(path)

    for path in paths:
        if path.is_dir():
            visit(path.resolve())
        elif path.is_file():
            found[path.resolve()] = None
        else:
            raise InputError(f"{path}: there is no such file or folder.")
    return sorted(found), [path for path in passed if path not in found]


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, unpacking it if it ends in .gz. A failure to read becomes an InputError."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            yield cast(IO[bytes], stream)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: it cannot be read ({cause}).") from error


@contextmanager
def open_text(
    path: Path, encoding: str | None = None, newline: str | None = None
) -> Iterator[TextIO]:
    """The file's text, with its line ends as \\n and without a byte-order mark."""
    with open_bytes(path) as stream:
        encoding = encoding or _encoding(stream, path)
        try:
            with io.TextIOWrapper(stream, encoding, newline=newline) as text:
                if text.read(1) != "\ufeff":
                    text.seek(0)
                yield text
        except LookupError as error:
            if type(error) is not LookupError:
                raise
            raise InputError(f"'{encoding}' is not the name of an encoding.") from error
        except UnicodeError as error:
            message = f"{path}: not all of it is {encoding}. Name its encoding with --encoding."
            raise InputError(message) from error


def _encoding(stream: IO[bytes], path: Path) -> str:
    sample = stream.read(_SAMPLE_BYTES)
    if len(sample) == _SAMPLE_BYTES:  # end on a whole character
        sample = sample.rpartition(b"\n")[0] or sample.rpartition(b" ")[0] or sample
    stream.seek(0)
    # Of the encodings that fit, UTF-8 wins: other text is next to never valid UTF-8 by chance.
    fits = charset_normalizer.from_bytes(
        sample, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False
    )
    match = min(fits, key=lambda fit: "utf_8" not in fit.could_be_from_charset, default=None)
    if match is None:
        raise InputError(f"{path}: it is not text in a usual encoding. Name one with --encoding.")
    return match.encoding


def check_size(path: Path, *, whole: bool) -> None:
    """Refuse a gzip bomb, and a file too large for memory if it must be read `whole`."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file.")
    size = path.stat().st_size
    if path.suffix.lower() == ".gz":
        size = 0
        with open_bytes(path) as stream:
            packed = stream.fileobj  # type: ignore[attr-defined]
            while block := stream.read(1 << 22):
                size += len(block)
                if size > limits.GZIP_FREE_BYTES + limits.GZIP_RATIO * packed.tell():
                    raise InputError(
                        f"{path}: it unpacks to over {limits.GZIP_RATIO} times its size, which "
                        "real text does not. If it is sound, unpack it first."
                    )
    elif whole and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    if whole and size > limits.WHOLE_FILE_BYTES:
        raise InputError(
            f"{path}: it holds {size:,} bytes; the limit for its format is "
            f"{limits.WHOLE_FILE_BYTES:,}. Split it, or save it as text, CSV or JSON Lines."
        )


def lines(text: TextIO, path: Path) -> Iterator[str]:
    """The lines of a file of records, refusing one past the limit before it fills memory."""
    while line := text.readline(limits.DOCUMENT_CHARACTERS + 1):
        if len(line) > limits.DOCUMENT_CHARACTERS:
            limit = f"{limits.DOCUMENT_CHARACTERS:,} characters"
            raise InputError(f"{path}: it has a line of over {limit}, the limit for a document.")
        yield line
