"""Start, stop and find the Neo4j of this KGT_HOME."""

import time
from contextlib import AbstractContextManager
from pathlib import Path

import psutil

from kg_thesaurus import folders
from kg_thesaurus.errors import ServerError
from kg_thesaurus.progress import Progress
from kg_thesaurus.server.state import Running

USER = "neo4j"
STOP_SECONDS = 120


def folder() -> Path:
    return folders.home() / "neo4j"


def password_file() -> Path:
    return folder() / "password"


def password() -> str:
    return password_file().read_text().strip()


def running() -> Running | None:
    server = Running.load(folder())
    return server if server and server.alive() else None


def start(progress: Progress) -> Running:
    """The running server, started first if need be. Safe to call from several processes."""
    if (server := running()) and server.ready:
        return server
    from kg_thesaurus.server import launch

    with _lock():
        if not (server := running()):
            server = launch.launch(folder(), Running.load(folder()), progress)
            server.save(folder())  # before the wait, so that the next command can adopt it
        if not server.ready:
            launch.wait_until_ready(folder(), server, progress)
            server = server._replace(ready=True)
            server.save(folder())
    return server


def stop() -> bool:
    """Stop the server. False if it was not running."""
    with _lock():
        if not (server := running()):
            return False
        psutil.Process(server.pid).terminate()
        deadline = time.monotonic() + STOP_SECONDS
        while server.alive():
            if time.monotonic() > deadline:
                raise ServerError(f"Neo4j (process {server.pid}) is still shutting down.")
            time.sleep(0.1)
    return True


def _lock() -> AbstractContextManager[object]:
    from filelock import FileLock

    return FileLock(folders.private(folder()) / "lock")
