"""One writer at a time for each thesaurus, by a lease in the database.

A lease lapses unless it is renewed. One whose process has died on this machine is free at once.
"""

from __future__ import annotations

import itertools
import os
import socket
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import neo4j
import psutil

from kg_thesaurus.errors import RefusedError, ServerError
from kg_thesaurus.graph import queries
from kg_thesaurus.graph.connection import Database, Row, quiet

SECONDS = 30
BOOT_DRIFT = 2  # seconds by which two processes may differ on the time of boot, as on Windows
Step = tuple[str, Row]  # a query's name and its parameters
_ended: set[str] = set()  # this process's leases that it could not give up, for lack of a server


class ContendedError(Exception):
    """A transaction was rolled back, and is worth another try."""


class Writer:
    """The right to change one thesaurus. Each transaction first checks that it still holds."""

    def __init__(self, database: Database, name: str) -> None:
        self.database, self.name = database, name
        self.claim: Row = {"kgt": f"{name}/lease/", "holder": uuid.uuid4().hex}

    def write(self, query: str, /, **parameters: Any) -> list[Row]:
        """Run one query of cypher/ by its name, under the lease."""
        return self.together([(query, parameters)])

    def repeat(self, query: str, /, **parameters: Any) -> None:
        """Run a query that changes up to $limit things of $thesaurus, until it finds no more."""
        while self.write(query, thesaurus=self.name, limit=5000, **parameters)[0]["changed"]:
            pass

    def together(self, steps: Sequence[Step], *, retry: bool = True) -> list[Row]:
        """Run the steps in one transaction, and give the last one's rows.

        Without `retry`, a transient fault such as a deadlock raises ContendedError.

        Neo4j reuses the element id of what was deleted. So a query that writes by such an id checks
        that the node's `kgt` starts with $own.
        """
        own, attempts = {"own": f"{self.name}/"}, itertools.count()

        def work(transaction: neo4j.ManagedTransaction) -> list[Row]:
            if next(attempts) and not retry:
                raise ContendedError
            if not transaction.run(queries.text("internal/lease_check"), self.claim).single():
                raise RefusedError(f"Another sync took over '{self.name}' while this one stalled.")
            rows: list[Row] = []
            for query, parameters in steps:
                result = transaction.run(queries.text(query), quiet(parameters) | own)
                rows = [dict(row.items()) for row in result]
            return rows

        return self.database.transact(work)


def is_held(lease: Row | None, now: int) -> bool:
    """Whether a live process holds this lease. `now` is the server's clock, in milliseconds."""
    if not lease or lease.get("until", 0) < now or lease["holder"] in _ended:
        return False
    if lease["host"] != socket.gethostname():
        return True
    started = _started(lease["pid"])
    return started is not None and abs(started - lease["started"]) <= BOOT_DRIFT


@contextmanager
def writing(database: Database, name: str) -> Iterator[Writer]:
    """Hold the lease on a thesaurus for the block, or raise RefusedError if another has it."""
    _ensure_schema(database)
    writer = Writer(database, name)
    pid = os.getpid()
    claim = {**writer.claim, "host": socket.gethostname(), "pid": pid, "started": _started(pid)}
    renewal = {"claim": claim, "seconds": SECONDS}

    def take(transaction: neo4j.ManagedTransaction) -> None:
        row = transaction.run(queries.text("internal/lease_lock"), claim).single(strict=True)
        if is_held(lease := row["lease"], row["now"]):
            raise RefusedError(
                f"Another kgt (process {lease['pid']} on {lease['host']}) is changing '{name}'. "
                f"Try again when it ends. If it has died, its lease lapses in {SECONDS} seconds."
            )
        transaction.run(queries.text("internal/lease_take"), renewal).consume()

    def renew() -> None:
        while not done.wait(SECONDS / 6):
            with suppress(ServerError):  # the job's own next write reports it
                database.write("internal/lease_renew", **renewal)

    database.transact(take)
    done = threading.Event()
    heartbeat = threading.Thread(target=renew, daemon=True)
    heartbeat.start()
    try:
        yield writer
    finally:
        done.set()
        heartbeat.join()
        try:
            database.write("internal/lease_release", **writer.claim)
        except ServerError:
            _ended.add(writer.claim["holder"])


def _started(pid: int) -> int | None:
    """When a live process started, in seconds after boot, which tells it from a later one."""

    try:
        process = psutil.Process(pid)
        alive = process.status() != psutil.STATUS_ZOMBIE
        return round(process.create_time() - psutil.boot_time()) if alive else None
    except psutil.Error:
        return None


def _ensure_schema(database: Database) -> None:
    statements = queries.text("internal/schema").split(";")[:-1]
    if database.read("internal/schema_online")[0]["online"] == len(statements):
        return
    for statement in statements:
        try:
            database.run(statement, {}, write=True)
        except ServerError as error:
            if "AlreadyExists" not in str(error):  # another kgt was quicker
                raise
    database.write("internal/schema_await")
