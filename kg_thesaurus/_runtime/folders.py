"""Where kgt keeps its files, and how it writes one."""

import glob
import os
import re
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

APP = "kg_thesaurus"

_PACKAGE = Path(__file__).parents[1]
# A wheel has the folder inside the package; a clone has it beside.
CYPHER = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parent / "cypher"


def home() -> Path:
    """The local server's data and the rebuildable caches."""
    chosen = os.environ.get("KGT_HOME")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_data_path(APP)


def downloads() -> Path:
    """Downloaded programs, shared by all homes."""
    chosen = os.environ.get("KGT_DOWNLOADS")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_cache_path(APP)


def private(folder: Path) -> Path:
    """Make a folder that only its owner can enter."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """Yield a scratch file that takes the place of `path` only if the block finishes.

    It has the permissions of the file that it replaces, or else `mode`.
    """
    scratch = path.with_name(f".kgt-{os.getpid()}-{threading.get_native_id()}-{path.name}")
    try:
        scratch.touch(mode)
        with suppress(FileNotFoundError):
            shutil.copymode(path, scratch)
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def remove_abandoned(path: Path) -> None:
    """Delete the scratch files for `path` that processes left when they were killed outright."""
    import psutil

    for scratch in path.parent.glob(f".kgt-*-{glob.escape(path.name)}"):
        owner = re.match(r"\.kgt-(\d+)-\d+-", scratch.name)
        if owner and not psutil.pid_exists(int(owner[1])):
            scratch.unlink(missing_ok=True)
