"""Start, stop and find the Neo4j of this KGT_HOME."""

from __future__ import annotations

import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from kg_thesaurus._runtime import folders
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.server.state import Running

if TYPE_CHECKING:
    import filelock

USER = "neo4j"
UNUSED = "unused"  # a file that is there from the first start until the first sync
STOP_SECONDS = 60


def folder() -> Path:
    """Where the local server keeps its data, configuration and logs."""
    return folders.home() / "neo4j"


def password_file() -> Path:
    """The file that holds the local server's password."""
    return folder() / "password"


def password() -> str:
    """The local server's password, made at its first start."""
    return password_file().read_text().strip()


def running() -> Running | None:
    """The local server, or None if its process is not alive."""
    server = Running.load(folder())
    return server if server and server.alive() else None


def is_new() -> bool:
    """Whether no sync has used the server, which then holds no thesaurus."""
    return (folder() / UNUSED).exists() or not _has_data()


def mark_used() -> None:
    """From now on, `is_new` is false."""
    (folder() / UNUSED).unlink(missing_ok=True)


def download(progress: Progress) -> None:
    """Fetch the server's program, if that has not been done."""
    from kg_thesaurus.server import launch

    launch.program(Running.load(folder()), progress)


def turn() -> filelock.BaseFileLock:
    """A lock for those who act on `is_new`. Any thread may release it."""
    import filelock

    return filelock.FileLock(folders.private(folder()) / "turn", thread_local=False)


def start(progress: Progress) -> Running:
    """The running server, started first if need be. Safe to call from several processes."""
    from kg_thesaurus.server import launch

    if (server := running()) and server.ready:
        return server
    with _lock():
        if not (server := running()):
            if not _has_data():
                (folder() / UNUSED).touch()
            server = launch.launch(folder(), Running.load(folder()), progress)
            server.save(folder())  # before the wait, so that the next command can adopt it
        if not server.ready:
            launch.wait_until_ready(folder(), server, progress)
            server = server._replace(ready=True)
            server.save(folder())
    return server


def stop(*, force: bool = False) -> bool:
    """Stop the server. False if it was not running.

    If it must be killed, nothing is lost: it recovers from its log at the next start.
    """
    with _lock():
        if not (server := running()):
            return False
        process = psutil.Process(server.pid)
        deadline = time.monotonic() + (0 if force else STOP_SECONDS)
        with suppress(psutil.NoSuchProcess):
            process.terminate()
            while process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1:
                if time.monotonic() > deadline:
                    process.kill()
                time.sleep(0.05)
    return True


def _has_data() -> bool:
    return (folder() / "data" / "databases").exists()


def _lock() -> AbstractContextManager[object]:
    import filelock

    return filelock.FileLock(folders.private(folder()) / "lock")
