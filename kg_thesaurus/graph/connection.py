"""A connection to the server in NEO4J_URI, or else to the local one."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions

from kg_thesaurus._runtime.imports import deferred
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import InputError, ServerError, StoreError
from kg_thesaurus.graph import queries

with deferred():
    from kg_thesaurus.server import local

Result = TypeVar("Result")
Auth = tuple[str, str] | None
Row = dict[str, Any]

# Neo4j has no snapshots: a read can meet what another transaction is deleting.
_VANISHED = "Neo.ClientError.Statement.EntityNotFound"
_READ_ATTEMPTS = 20
# Without a handler, Python prints the driver's warning about each retry that then succeeds.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


def address(progress: Progress | None = None) -> tuple[str, Auth, str | None, bool]:
    """The URI, credentials and database, and whether it is the local server, which this starts."""
    if uri := os.environ.get("NEO4J_URI"):
        if "@" in uri:
            raise ServerError("Give the user and password in NEO4J_USERNAME and NEO4J_PASSWORD.")
        password = os.environ.get("NEO4J_PASSWORD")
        auth = (os.environ.get("NEO4J_USERNAME", "neo4j"), password) if password else None
        return uri, auth, os.environ.get("NEO4J_DATABASE") or None, False

    return local.start(progress or Progress()).uri, (local.USER, local.password()), "neo4j", True


class _Quiet(list[Any]):
    """The driver spells out every parameter for its debug log, even when that is off."""

    def __repr__(self) -> str:
        return f"[{len(self)} items]"


def quiet(parameters: Row) -> Row:
    """The parameters, with lists that are cheap for the driver to log."""
    return {k: _Quiet(v) if isinstance(v, list) else v for k, v in parameters.items()}


class Database:
    """A connection to one database.

    Each transaction is retried on transient faults, and sees the writes of those before it.
    """

    def __init__(self, uri: str, auth: Auth, name: str | None, local: bool) -> None:
        self.uri, self.name, self.local = uri, name, local
        with self._translated():
            self.driver = neo4j.GraphDatabase.driver(
                uri,
                auth=auth,
                connection_timeout=10,
                # A cluster may need time to elect a leader; a single server is there or not.
                max_transaction_retry_time=30 if uri.startswith("neo4j") else 5,
                initial_retry_delay=0.02,
                retry_delay_multiplier=1.5,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )

    @classmethod
    def connect(cls, progress: Progress | None = None) -> Self:
        """Connect to the server in NEO4J_URI, or else start and use the local one."""
        database = cls(*address(progress))
        try:
            with database._translated():
                database.driver.verify_connectivity()
        except ServerError:
            database.close()
            raise
        return database

    @property
    def place(self) -> str:
        """The server and database, as shown to the user."""
        if self.local:
            return f"the local Neo4j at {self.uri}"
        return f"{self.uri}, database {self.name}" if self.name else self.uri

    @property
    def identity(self) -> str:
        """A name for the store that stays the same when the local server's port changes."""
        return "local" if self.local else f"{urlsplit(self.uri).netloc}/{self.name or ''}"

    def read(self, query: str, /, **parameters: Any) -> list[Row]:
        """Run a query of cypher/ by its name."""
        return [dict(row.items()) for row in self.run(queries.text(query), parameters)]

    def write(self, query: str, /, **parameters: Any) -> list[Row]:
        """Run a query of cypher/ by its name, in a transaction that may write."""
        return [dict(row.items()) for row in self.run(queries.text(query), parameters, write=True)]

    def run(self, text: str, parameters: Row, *, write: bool = False) -> list[neo4j.Record]:
        """Run Cypher text in one transaction."""
        routing = neo4j.RoutingControl.WRITE if write else neo4j.RoutingControl.READ
        attempts = 1 if write else _READ_ATTEMPTS
        with self._translated():
            while True:
                try:
                    return self.driver.execute_query(
                        text, quiet(parameters), routing, self.name, result_transformer_=list
                    )
                except exceptions.ClientError as error:
                    attempts -= 1
                    if error.code != _VANISHED or not attempts:
                        raise

    def run_alone(self, text: str, parameters: Row) -> list[neo4j.Record]:
        """Run Cypher that may write, without retries. It may use CALL … IN TRANSACTIONS."""
        with self._session() as session:
            return list(session.run(text, parameters))

    @contextmanager
    def _session(self) -> Iterator[neo4j.Session]:
        bookmarks = self.driver.execute_query_bookmark_manager
        with (
            self._translated(),
            self.driver.session(database=self.name, bookmark_manager=bookmarks) as session,
        ):
            yield session

    def transact(self, work: Callable[[neo4j.ManagedTransaction], Result]) -> Result:
        """Run several writes as one."""
        with self._session() as session:
            return session.execute_write(work)

    def close(self) -> None:
        """Close the connection."""
        self.driver.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except exceptions.AuthError as error:
            fix = (
                "Its password was changed: put the new one in the file that `kgt db status` names."
                if self.local
                else "Check NEO4J_USERNAME and NEO4J_PASSWORD."
            )
            raise ServerError(f"The password was refused by {self.place}. {fix}") from error
        except exceptions.Neo4jError as error:
            code = error.code or ""
            if code.endswith("Statement.AccessMode"):
                raise InputError("That query writes. Add --write to allow it.") from error
            if code.startswith("Neo.ClientError.Statement"):
                raise InputError(f"Neo4j refused the query: {error.message}") from error
            if "IN TRANSACTIONS" in (error.message or ""):
                raise InputError("That query runs its own transactions. Add --write.") from error
            if code.startswith("Neo.DatabaseError.Transaction"):
                raise StoreError(
                    f"A write failed in {self.place}. Is its disk full? Make room, then run the "
                    f"command again. ({code})"
                ) from error
            raise ServerError(f"Failure in {self.place}: {error.message} ({code})") from error
        except exceptions.ConfigurationError as error:
            raise ServerError(f"NEO4J_URI cannot be used: {error}") from error
        except exceptions.DriverError as error:
            fix = "" if self.local else "Check NEO4J_URI and that the server is running. "
            raise ServerError(
                f"There is no answer from {self.place}. {fix}Running the command again is safe."
            ) from error
