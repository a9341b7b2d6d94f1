"""One real Neo4j for the whole run, in a temporary KGT_HOME. Each test has its own thesaurus."""

import io
import itertools
import json
import os
import sys
from contextlib import contextmanager
from typing import NamedTuple

import pytest
import servers
from helpers import SHARED, write_corpus
from hypothesis import HealthCheck, settings

from kg_thesaurus import sync
from kg_thesaurus.cli.main import run
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.server import local

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
_numbers = itertools.count()


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for variable in [v for v in os.environ if v.startswith(("NEO4J_", "KGT_SEARCH_"))]:
            patch.delenv(variable)
        patch.setenv("KGT_HOME", str(folder := tmp_path_factory.mktemp("home")))
        patch.setenv("KGT_ENCODER", "none")  # the tests of the encoder name it
        # In a short life, Java's optimising compiler costs more than it saves.
        patch.setenv("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")
        yield folder
        local.stop()


@pytest.fixture(scope="session")
def database(home):
    with Database.connect() as connection:
        local.mark_used()  # some tests write to it by themselves
        yield connection


@pytest.fixture
def name(database):
    return f"t{next(_numbers)}"


@pytest.fixture
def kgt(capsys, monkeypatch):
    """The command, run in this process."""

    def call(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["kgt", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            run()
        return Result(ending.value.code or 0, *capsys.readouterr())

    return call


@pytest.fixture
def pipe(kgt, monkeypatch):
    """`kgt sync corpus -`, given a text or records."""

    def call(content, *arguments):
        if not isinstance(content, str):
            content = "".join(json.dumps(record) + "\n" for record in content)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
        return kgt("sync", "corpus", "-", *arguments)

    return call


@pytest.fixture
def elsewhere(database, tmp_path):
    """A block in which kgt runs as on another machine that reaches the same Neo4j."""

    @contextmanager
    def second_home():
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("NEO4J_PASSWORD", local.password())
            patch.setenv("NEO4J_URI", database.uri)
            patch.setenv("KGT_HOME", str(tmp_path / "second home"))
            yield

    return second_home


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "corpus.jsonl")


@pytest.fixture(scope="session")
def themes(database, tmp_path_factory):
    """The name of a thesaurus of the made-up corpus, which no test changes."""
    path = write_corpus(tmp_path_factory.mktemp("themes") / "corpus.jsonl")
    sync.corpus([path], target=sync.Target("themes"))
    return "themes"


@pytest.fixture
def synced(name, corpus):
    """The name of such a thesaurus, for one test to change."""
    sync.corpus([corpus], target=sync.Target(name))
    return name


@pytest.fixture(scope="session")
def serve(database):
    """The URL of a service with every thesaurus of the run."""
    from kg_thesaurus.service import access, app, http_server

    service = app.create(database, access.Access(), "editor")
    with http_server.Listener("127.0.0.1", 0) as listener, listener.serving(service) as url:
        yield url


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the public data in ../shared/data is not here")
    return SHARED


def engine(name):
    if not servers.installed(name):
        pytest.skip(f"run `python scripts/servers.py install {name}` first")
    with getattr(servers, name)() as started:
        yield started


@pytest.fixture(scope="session")
def opensearch():
    yield from engine("opensearch")


@pytest.fixture(scope="session")
def solr():
    yield from engine("solr")


@pytest.fixture
def own_home(monkeypatch, tmp_path):
    """For a test that stops, breaks or configures its server."""
    monkeypatch.setenv("KGT_HOME", str(tmp_path / "home"))
    yield tmp_path / "home"
    local.stop()
