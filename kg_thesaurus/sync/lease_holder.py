"""Get a sync its connection and its lease.

A new local Neo4j holds nothing that a sync must read first. So it is set up, started and given
its indexes on a thread, while the sync analyses its input.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import RefusedError, StoreError
from kg_thesaurus.graph import connection, lease
from kg_thesaurus.graph.header import DEFAULT_NAME, check_name, choose_header, find_header
from kg_thesaurus.options import Target
from kg_thesaurus.server import local


class Hold(NamedTuple):
    """A sync's right to write one thesaurus."""

    name: str
    identity: str  # of its server
    writer: Callable[[], lease.Writer]  # waits for the server, if need be
    new_server: bool = False


@contextmanager
def held(target: Target, progress: Progress, *, existing: bool) -> Iterator[Hold]:
    """Hold the thesaurus for the block.

    With `existing`, it must be there, and a target without a name means the only one.
    """
    name = check_name(DEFAULT_NAME if target.name is None else target.name)
    is_local = connection.means_local(target.connection)
    try:
        with ExitStack() as stack:
            # Until it has its lease, this lock keeps other syncs out of a first one's cache.
            turn = stack.enter_context(local.turn()) if is_local else None
            if turn and not existing and local.is_new():
                local.download(progress)
                wait = stack.enter_context(_meanwhile(target, name, turn.release, progress))
                yield Hold(name, connection.LOCAL, wait, new_server=True)
                return
            if turn:
                turn.release()
            database = stack.enter_context(connection.Database.connect(progress, target.connection))
            if existing:
                name = choose_header(database, target.name).name
            else:
                find_header(database, name)  # refuses a newer format before any write
            progress.note(f"Writing '{name}' in {database.place}.")
            if database.identity == connection.LOCAL:
                local.mark_used()
            writer = stack.enter_context(lease.writing(database, name))
            yield Hold(name, database.identity, lambda: writer)
    except StoreError:
        if is_local:  # it takes no more work, and the next command starts it anew
            local.stop(force=True)
        raise


@contextmanager
def _meanwhile(
    target: Target, name: str, leased: Callable[[], object], progress: Progress
) -> Iterator[Callable[[], lease.Writer]]:
    """Start the server and hold the lease on a thread. Yields a function that waits for both."""
    result: Future[lease.Writer] = Future()
    done = threading.Event()

    def hold() -> None:
        try:
            with (
                connection.Database.connect(None, target.connection) as database,
                lease.writing(database, name) as writer,
            ):
                local.mark_used()
                if find_header(database, name):
                    raise RefusedError(f"'{name}' is there already. Run the command again.")
                leased()
                result.set_result(writer)
                done.wait()
        except Exception as error:
            if not result.done():
                result.set_exception(error)

    def wait() -> lease.Writer:
        with progress.stage("Starting Neo4j"):
            writer = result.result()
        progress.note(f"Writing '{name}' in {writer.database.place}.")
        return writer

    thread = threading.Thread(target=hold, daemon=True)
    thread.start()
    interrupted = False
    try:
        yield wait
    except (KeyboardInterrupt, SystemExit):  # the next command adopts a server that is starting
        interrupted = not result.done()
        raise
    finally:
        done.set()
        thread.join(0 if interrupted else None)
