"""The caller's own connection."""

from dataclasses import replace

import neo4j
import pytest
from helpers import PAPER, write_corpus

from kg_thesaurus import Connection, Thesaurus, sync
from kg_thesaurus.errors import ServerError, UsageError
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.server import local


def test_a_driver_or_settings_instead_of_the_environment(name, database, tmp_path, monkeypatch):
    uri, password = database.uri, local.password()
    monkeypatch.setenv("NEO4J_URI", "nonsense")
    monkeypatch.setenv("NEO4J_PASSWORD", password)
    settings = Connection(uri.replace("127.0.0.1", "localhost"), password=password)
    with neo4j.GraphDatabase.driver(uri, auth=("neo4j", password)) as driver:
        sync.corpus(write_corpus(tmp_path / "c.jsonl"), target=sync.Target(name, connection=driver))
        assert not sync.again(sync.Target(name, connection=settings)).files_analysed
        for connection in (settings, driver, Connection(driver=driver, database="neo4j")):
            with Thesaurus.open(name, connection=connection) as thesaurus:
                assert thesaurus.concordance("pear")  # which needs the same cache
        sync.counts(PAPER, sync.Target(name, replace=True, connection=driver))
        sync.drop(name, connection=driver)
        assert driver.execute_query("RETURN 1").records[0][0] == 1

        monkeypatch.setenv("KGT_HOME", str(tmp_path))  # so that the server is not the local one
        identities = set()
        for connection in (driver, settings, replace(settings, database="neo4j")):
            with Database.connect(server=connection) as other:
                identities.add(other.identity)
        assert identities == {f"{uri.removeprefix('bolt://')}/"}
    with pytest.raises(ServerError, match="closed"):
        Thesaurus.open(name, connection=driver)

    wrong = replace(settings, password="not-this-one")
    with pytest.raises(ServerError, match="refused") as error:
        Thesaurus.open(name, connection=wrong)
    assert "not-this-one" not in f"{error.value} {sync.Target(connection=wrong)}"
    with pytest.raises(ServerError):  # the environment's password goes to no other address
        Thesaurus.open(name, connection=Connection(uri))
    with pytest.raises(UsageError) as error:
        Connection("bolt://neo4j:secret@127.0.0.1")
    assert "secret" not in str(error.value)
    with pytest.raises(UsageError, match="not a str"):
        Thesaurus.open(name, connection=uri)
