"""Find the user's files and open them as text."""

import bz2
import gzip
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path
from typing import IO, Any, TextIO

from kg_thesaurus._runtime import limits
from kg_thesaurus.errors import InputError

PACKED: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
WORKBOOKS = ("xlsx", "xlsm", "xlsb", "xls", "ods")
TABLES = ("csv", "tsv", *WORKBOOKS)
_SAMPLE_BYTES = 8_000_000
_COLOUR_CODES = re.compile(rb"\x1b\[[0-9;]*[A-Za-z]")


def extension(path: Path) -> str:
    """`csv` for data.CSV and for data.csv.gz."""
    return Path(path.stem if path.suffix.lower() in PACKED else path.name).suffix[1:].lower()


def shown(path: object) -> str:
    """A path as text that can be printed and stored, even if its name is not UTF-8."""
    return os.fsencode(str(path)).decode(errors="backslashreplace")


def walk(
    paths: Iterable[Path], extensions: Collection[str], exclude: Collection[str] = ()
) -> tuple[list[Path], list[Path], set[str]]:
    """The files to read, each once; the hidden or unknown ones that were passed over in folders;
    and those of the globs in `exclude` that left anything out.
    """
    used: set[str] = set()
    found: dict[Path, None] = {}
    passed: list[Path] = []
    visited: set[Path] = set()

    def visit(folder: Path) -> None:
        if folder in visited:
            return
        visited.add(folder)
        try:
            entries = sorted(folder.iterdir())
        except OSError as error:
            raise InputError(f"{shown(folder)}: it cannot be read ({error.strerror}).") from error
        for entry in entries:
            path = Path(os.path.realpath(entry)) if os.path.islink(entry) else entry
            if matching := {glob for glob in exclude if _matches(entry, glob)}:
                used.update(matching)
            elif entry.name.startswith((".", "~$")):  # hidden, or an open Office file's lock
                passed.append(path)
            elif os.path.isdir(path):
                visit(path)
            elif os.path.isfile(path) and extension(path) in extensions:
                found[path] = None
            elif entry.name not in ("_SUCCESS", "_metadata", "_common_metadata"):  # from Spark
                passed.append(path)

    for path in paths:
        if path.is_dir():
            visit(path.resolve())
        elif path.is_file():
            found[path.resolve()] = None
        else:
            raise InputError(f"{path}: there is no such file or folder.")
    return sorted(found), [path for path in passed if path not in found], used


def _matches(path: Path, glob: str) -> bool:
    """Whether a glob matches the end of a path. Only `**` reaches across folders."""
    if "**/" in glob.lstrip("*/"):
        return fnmatch(path.as_posix(), "*/" + glob.lstrip("./").replace("**/", "*"))
    return path.match(glob)


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, unpacking it if it is compressed. A failure to read becomes an InputError."""
    try:
        with path.open("rb") as raw:
            unpack = PACKED.get(path.suffix.lower())
            yield unpack(raw) if unpack else raw
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: it cannot be read ({cause}).") from error


@contextmanager
def open_text(
    path: Path, encoding: str | None = None, newline: str | None = None
) -> Iterator[TextIO]:
    """The file's text, with its line ends as \\n and without a byte-order mark."""
    encoding = encoding or encoding_of(path)
    with open_bytes(path) as stream:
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
            raise _damaged(path, encoding) from error


def encoding_of(path: Path) -> str:
    """The encoding that the file declares, or else the likeliest one."""
    import chardet

    with open_bytes(path) as stream:
        sample = _COLOUR_CODES.sub(b"", stream.read(_SAMPLE_BYTES))  # chardet takes them for binary
    found = chardet.detect(
        sample, max_bytes=_SAMPLE_BYTES, prefer_superset=not sample.isascii(), compat_names=False
    )
    if not (encoding := found["encoding"]):
        raise InputError(
            f"{path}: it seems to be {found['mime_type']}, not text. Unpack or convert it, or if "
            "it is text, add --encoding."
        )
    if encoding in ("ascii", "utf-8", "utf-8-sig"):
        return "utf-8"
    # Any bytes fit some code page, so UTF-8 with a flaw would pass for one, as garbage.
    text = sample.decode(errors="replace")
    if 0 < 2 * text.count("\ufffd") <= len(text) - len(text.encode("ascii", "ignore")):
        raise _damaged(path, "utf-8")
    return encoding


def _damaged(path: Path, encoding: str) -> InputError:
    return InputError(
        f"{path}: not all of it is {encoding}. Mend it if it is damaged or cut short, or name its "
        "encoding with --encoding."
    )


def check_size(path: Path, *, whole: bool) -> None:
    """Refuse a compression bomb, and a file too large for memory if it must be read `whole`."""
    if not os.path.isfile(path):
        kind = "a folder" if os.path.isdir(path) else "a pipe or a device"
        cause = f"it is {kind}. Name a file" if os.path.exists(path) else "there is no such file"
        raise InputError(f"{path}: {cause}.")
    size = path.stat().st_size
    if path.suffix.lower() in PACKED:
        size = 0
        with open_bytes(path) as stream:
            while block := stream.read(1 << 22):
                size += len(block)
                packed = os.lseek(stream.fileno(), 0, os.SEEK_CUR)
                if size > limits.GZIP_FREE_BYTES + limits.GZIP_RATIO * packed:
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
