"""Documents from a program, additions, and the caller's own connection."""

import io
import json
import shutil
import stat
import sys
from dataclasses import replace

import neo4j
import pytest
from helpers import PAPER, documents, dump, query, write_corpus

from kg_thesaurus import Connection, KgtError, Thesaurus, sync
from kg_thesaurus.cache.store import Cache
from kg_thesaurus.errors import InputError, RefusedError, ServerError, UsageError
from kg_thesaurus.graph import store
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.header import find_header
from kg_thesaurus.server import local
from kg_thesaurus.sources import inputs
from kg_thesaurus.sources.kept import Kept

RECORDS = list(documents())


def lists(database, name):
    """The words and their edges. Communities depend on the ones before them."""
    return {
        key: ({**own, "community": None}, [link for link in links if link[0] != "IN_COMMUNITY"])
        for key, (_, own, links) in dump(database, name).items()
        if key.startswith("word/")
    }


def folder_of(database, name):
    return Kept(Cache(database.identity, name).folder.name).folder


def kept(database, name):
    return {path.name: path.read_bytes() for path in folder_of(database, name).glob("*")}


@pytest.fixture
def pipe(kgt, monkeypatch):
    def call(content, *arguments):
        if not isinstance(content, str):
            content = "".join(json.dumps(record) + "\n" for record in content)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
        return kgt("sync", "corpus", "-", *arguments)

    return call


def test_texts_and_records_give_what_their_file_gives(name, database, themes):
    sync.corpus((record for record in RECORDS), target=sync.Target(name))
    sync.corpus([record["text"] for record in RECORDS], target=sync.Target(f"{name}-texts"))
    assert dump(database, name) == dump(database, f"{name}-texts") == dump(database, themes)
    with Thesaurus.open(name) as made, Thesaurus.open(themes) as read:
        lines = [t.concordance("bank", 99, where={"category": "river"}) for t in (made, read)]
    assert lines[0] and lines[0] == [replace(line, file="documents") for line in lines[1]]


def test_additions_of_every_kind_equal_a_fresh_build(kgt, pipe, name, database, themes, tmp_path):
    target = sync.Target(name)
    assert pipe(RECORDS[:80], "--add", "-t", name).status == 0
    (tmp_path / "a.json").write_text(json.dumps(RECORDS[80:120]))
    for _ in range(2):
        assert kgt("sync", "corpus", "--add", tmp_path / "a.json", "-t", name).status == 0
    lines = "\n".join(record["text"] for record in RECORDS[120:160])
    assert pipe(lines, "--add", "--format", "lines", "-t", name).status == 0
    sync.corpus(RECORDS[160:], target=target, add=True)
    sync.corpus(RECORDS[160:][::-1], target=target, progress=(said := sync.Progress()), add=True)
    assert any("added before" in note for note in said.notes)
    assert "none is added" in pipe("", "--add", "-t", name).err
    assert lists(database, name) == lists(database, themes)

    shutil.rmtree(Cache(database.identity, name).folder)
    assert kgt("sync", "-t", name).status == 0
    assert lists(database, name) == lists(database, themes)
    assert len(find_header(database, name).sources) == 2 and len(kept(database, name)) == 3 + 1
    folder = folder_of(database, name)
    assert {stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())} == {
        0o700,
        0o600,
    }

    assert "use --add" in kgt("sync", "corpus", tmp_path / "a.json", "-t", name).err
    (tmp_path / "b.txt").write_text(lines)
    refused = kgt("sync", "corpus", "--add", tmp_path / "b.txt", "--format", "lines", "-t", name)
    assert "how the earlier ones are read" in refused.err
    assert kgt("sync", "corpus", tmp_path / "a.json", "--replace", "-t", name).status == 0
    assert not folder.exists()


def test_a_failed_addition_loses_nothing_and_its_retry_counts_once(
    name, database, themes, monkeypatch
):
    target = sync.Target(name)
    sync.corpus(RECORDS[:150], target=target)
    before = kept(database, name)

    def failing():
        yield from RECORDS[150:]
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        sync.corpus(failing(), target=target, add=True)
    with pytest.raises(InputError, match="record 2: it has no 'text'"):
        sync.corpus([RECORDS[0], {"prose": "A pear."}], target=target, add=True)
    with pytest.raises(RefusedError, match="--add"):
        sync.corpus(RECORDS[150:], target=target)
    with pytest.raises(KgtError):
        rare = sync.CorpusOptions(sync.WordSettings(min_count=70))
        sync.corpus(RECORDS[150:155], rare, target, add=True)
    assert kept(database, name) == before

    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(store, "sweep_words", lambda *_: 1 / 0)
        sync.corpus(RECORDS[150:], target=target, add=True)
    sync.corpus(RECORDS[150:], target=target, add=True)
    assert lists(database, name) == lists(database, themes)
    sync.drop(name)
    assert not folder_of(database, name).exists()


def test_kept_documents_follow_a_backup_and_are_missed(kgt, name, database, tmp_path):
    records = list(documents(seed=77))  # of which no other thesaurus has a copy
    sync.corpus(records, target=sync.Target(name))
    kgt("export", "backup", "-o", tmp_path / "backup", "-t", name)
    sync.restore(tmp_path / "backup", copy := sync.Target(f"{name}-copy"))
    sync.drop(name)
    assert sync.again(copy).words == 49

    [batch] = folder_of(database, copy.name).glob("*.kgt-documents")
    batch.write_bytes(b"".join(batch.read_bytes().splitlines(keepends=True)[:100]))
    with pytest.raises(RefusedError, match="damaged"):
        sync.again(copy)
    shutil.rmtree(batch.parent)
    with pytest.raises(RefusedError, match="lacks them"):
        sync.corpus(RECORDS[:5], target=copy, add=True)
    assert sync.corpus(records, target=copy).words == 49


def test_a_pipe_that_an_earlier_version_did_not_keep(kgt, pipe, name, database, corpus):
    sync.corpus(corpus, target=sync.Target(name))
    source = f"{inputs.PIPED} {inputs.describe(corpus, '', sync.Reading()).digest[:12]}"
    query(database, "MATCH (t:Thesaurus {name: $name}) SET t.sources = [$s]", name=name, s=source)
    assert "Pipe the same text" in kgt("sync", "-t", name).err
    assert "Pipe the same text" in pipe(RECORDS[:5], "--add", "-t", name).err
    assert pipe(RECORDS, "-t", name).status == kgt("sync", "-t", name).status == 0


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
