"""A connection to the caller's server, to the one in NEO4J_URI, or else to the local one."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Protocol, Self, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import Hint, InputError, ServerError, StoreError, UsageError
from kg_thesaurus.graph import queries
from kg_thesaurus.options import Connection
from kg_thesaurus.server import local

Result = TypeVar("Result")
Auth = tuple[str, str] | None
Row = dict[str, Any]
Server = Connection | neo4j.Driver | None
LOCAL = "local"  # the identity of the local server

# Neo4j has no snapshots: a read can meet what another transaction is deleting.
_VANISHED = "Neo.ClientError.Statement.EntityNotFound"
_READ_ATTEMPTS = 20
_USUAL_DATABASE, _USUAL_PORT = "neo4j", 7687
_LOOPBACK = ("127.0.0.1", "localhost")
# Without a handler, Python prints the driver's warning about each retry that then succeeds.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


def as_connection(given: Server) -> Connection:
    """What a caller gave, which may be a bare driver, as a Connection."""
    connection = given if isinstance(given, Connection) else Connection(driver=given)
    if not isinstance(connection.driver, neo4j.Driver | None):
        raise UsageError(
            "A connection is a Connection(uri, user, password) or a synchronous neo4j.Driver, "
            f"not a {type(connection.driver).__name__}."
        )
    return connection


def means_local(server: Server) -> bool:
    """Whether neither the caller nor the environment names a server."""
    given = as_connection(server)
    return given.driver is None and not (given.uri or os.environ.get("NEO4J_URI"))


def address(
    progress: Progress | None = None, given: Connection | None = None
) -> tuple[str, Auth, str | None, bool]:
    """The URI, credentials and database, and whether it is the local server, which this starts."""
    given = given or Connection()
    if means_local(given):
        uri = local.start(progress or Progress()).uri
        return uri, (local.USER, local.password()), given.database or _USUAL_DATABASE, True
    if given.driver is not None:
        return _uri_of(given.driver), None, given.database, False
    if given.uri:
        auth = (given.user or "neo4j", given.password) if given.password else None
        return given.uri, auth, given.database, False
    if "@" in (uri := os.environ["NEO4J_URI"]):
        raise ServerError("Give the user and password in NEO4J_USERNAME and NEO4J_PASSWORD.")
    password = os.environ.get("NEO4J_PASSWORD")
    auth = (os.environ.get("NEO4J_USERNAME", "neo4j"), password) if password else None
    return uri, auth, given.database or os.environ.get("NEO4J_DATABASE") or None, False


def _uri_of(driver: Any) -> str:
    routes = isinstance(driver, neo4j.Neo4jDriver)
    place = driver.initial_addresses[0] if routes else driver.address
    return f"{'neo4j' if routes else 'bolt'}{'+s' if driver.encrypted else ''}://{place}"


class _Quiet(list[Any]):
    """The driver spells out every parameter for its debug log, even when that is off."""

    def __repr__(self) -> str:
        return f"[{len(self)} items]"


def quiet(parameters: Row) -> Row:
    """The parameters, with lists that are cheap for the driver to log."""
    return {k: _Quiet(v) if isinstance(v, list) else v for k, v in parameters.items()}


def despite_deletions(transaction: Callable[[], Result]) -> Result:
    """Run a transaction, and retry it if another one deletes a node while it is being read."""
    for _ in range(_READ_ATTEMPTS - 1):
        try:
            return transaction()
        except InputError as error:
            if getattr(error.__cause__, "code", None) != _VANISHED:
                raise
    return transaction()


class Reader(Protocol):
    """A Database, or a transaction in one."""

    def read(self, query: str, /, **parameters: Any) -> list[Row]:
        """Run a query of cypher/ by its name."""


class Database:
    """A connection to one database.

    Each transaction is retried on transient faults, and sees the writes of those before it.
    """

    def __init__(
        self, uri: str, auth: Auth, name: str | None, local: bool, given: Connection | None = None
    ) -> None:
        self.uri, self.name, self.local = uri, name, local
        self._given = given = given or Connection()
        self._from_caller = bool(given.uri) or given.driver is not None
        with self._translated():
            self.driver: neo4j.Driver = given.driver or neo4j.GraphDatabase.driver(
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
    def connect(cls, progress: Progress | None = None, server: Server = None) -> Self:
        """Connect to `server`, or to the one in NEO4J_URI, or else start and use the local one."""
        given = as_connection(server)
        database = cls(*address(progress, given), given)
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

    @cached_property
    def identity(self) -> str:
        """A name for the store, the same however the server was given.

        The local server keeps it when its port changes.
        """
        if self.local:
            return LOCAL
        parts = urlsplit(self.uri)
        host, port = parts.hostname or "localhost", parts.port or _USUAL_PORT
        if host in _LOOPBACK and (server := local.running()) and server.bolt == port:
            return LOCAL
        with self._session() as session:  # the server, or the caller's driver, has a default
            name = (self.name or session.run("RETURN 1").consume().database or "").lower()
        host = _LOOPBACK[0] if host in _LOOPBACK else host
        return f"{host}:{port}/{'' if name == _USUAL_DATABASE else name}"

    def read(self, query: str, /, **parameters: Any) -> list[Row]:
        """Run a query of cypher/ by its name."""
        return [dict(row.items()) for row in self.run(queries.text(query), parameters)]

    def write(self, query: str, /, **parameters: Any) -> list[Row]:
        """Run a query of cypher/ by its name, in a transaction that may write."""
        return [dict(row.items()) for row in self.run(queries.text(query), parameters, write=True)]

    def run(self, text: str, parameters: Row, *, write: bool = False) -> list[neo4j.Record]:
        """Run Cypher text in one transaction."""
        routing = neo4j.RoutingControl.WRITE if write else neo4j.RoutingControl.READ

        def attempt() -> list[neo4j.Record]:
            with self._translated():
                return self.driver.execute_query(
                    text, quiet(parameters), routing, self.name, result_transformer_=list
                )

        return attempt() if write else despite_deletions(attempt)

    def stream(self, work: Callable[[neo4j.ManagedTransaction], Result]) -> Result:
        """Run `work` in a transaction that cannot write, and whose rows come as they are read."""
        return despite_deletions(lambda: self._in_session(work, write=False))

    def run_alone(self, text: str, parameters: Row) -> list[neo4j.Record]:
        """Run Cypher that may write, without retries. It may use CALL … IN TRANSACTIONS."""
        with self._session() as session:
            return list(session.run(text, parameters))

    @contextmanager
    def _session(self) -> Iterator[neo4j.Session]:
        bookmarks = self.driver.execute_query_bookmark_manager
        with (
            self._translated(),
            self.driver.session(
                database=self.name,
                bookmark_manager=bookmarks,
                notifications_min_severity="OFF",  # a caller's own driver would log them all
            ) as session,
        ):
            yield session

    def transact(self, work: Callable[[neo4j.ManagedTransaction], Result]) -> Result:
        """Run several writes as one."""
        return self._in_session(work, write=True)

    def _in_session(
        self, work: Callable[[neo4j.ManagedTransaction], Result], *, write: bool
    ) -> Result:
        with self._session() as session:
            return (session.execute_write if write else session.execute_read)(work)

    def close(self) -> None:
        """Close the connection, unless the driver is the caller's."""
        if self._given.driver is None:
            self.driver.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _translated(self) -> Iterator[None]:
        uri = "the URI" if self._from_caller else "NEO4J_URI"
        try:
            yield
        except exceptions.AuthError as error:
            fix = (
                "Its password was changed: put the new one in the file that `kgt db status` names."
                if self.local
                else "Check the user and password that were given."
                if self._from_caller
                else "Check NEO4J_USERNAME and NEO4J_PASSWORD."
            )
            raise ServerError(f"The password was refused by {self.place}. {fix}") from error
        except exceptions.Neo4jError as error:
            code = error.code or ""
            if code.endswith("Statement.AccessMode"):
                raise InputError("That query writes.", Hint.ALLOW_WRITES) from error
            if code.startswith("Neo.ClientError.Statement"):
                raise InputError(f"Neo4j refused the query: {error.message}") from error
            if "IN TRANSACTIONS" in (error.message or ""):
                raise InputError(
                    "That query runs its own transactions.", Hint.ALLOW_WRITES
                ) from error
            if code.startswith("Neo.DatabaseError.Transaction"):
                raise StoreError(
                    f"A write failed in {self.place}. Is its disk full? Make room, then run the "
                    f"command again. ({code})"
                ) from error
            raise ServerError(f"Failure in {self.place}: {error.message} ({code})") from error
        except exceptions.ConfigurationError as error:
            raise ServerError(f"{uri[0].upper()}{uri[1:]} cannot be used: {error}") from error
        except exceptions.DriverError as error:
            if str(error) == "Driver closed":
                raise ServerError(f"The driver for {self.place} has been closed.") from error
            fix = "" if self.local else f"Check {uri} and that the server is running. "
            raise ServerError(
                f"There is no answer from {self.place}. {fix}Running the command again is safe."
            ) from error
