"""Each fault ends in a clear message. The same command then gives an undisturbed run's graph."""

import json
import os
import random
import resource
import signal
import socket
import time

import psutil
import pytest
from helpers import PAPER, doomed, dump, finish, http_server, query, spawn, words_of, write_counts
from servers import free_port

from kg_thesaurus import Thesaurus, sync
from kg_thesaurus._runtime import folders
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import ServerError
from kg_thesaurus.graph import lease
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.server import jars, launch, local
from kg_thesaurus.server.state import Running


def prepare(database, name, path):
    """A thesaurus with curation and a user's node, and in `path` the input of its next sync."""
    sync.counts(write_counts(path, 1, words=24), sync.Target(name, replace=True))
    with Thesaurus.open(name) as source:
        source.decide([("w1", "w23", "accept"), ("w2", "w3", "reject")])
    mine = (
        "MATCH (w:Word {thesaurus: $name, text: 'w22'}) MERGE (w)-[:OWNED_BY]->(:User {id: 'me'})"
    )
    query(database, mine, name=name)
    write_counts(path, 2, words=20)


def test_killed_at_twenty_points(kgt, name, database, tmp_path):
    path, command = tmp_path / "c.csv", ("sync", "counts", tmp_path / "c.csv", "-t", name)
    for _ in range(2):  # the second starts, as all later ones do, from a tree with the decisions
        prepare(database, name, path)
        kgt(*command)
    undisturbed = dump(database, name)
    for point in sorted(random.Random(0).sample(range(4, 56), 20)):
        prepare(database, name, path)
        assert doomed(point, signal.SIGKILL, *command).returncode == -signal.SIGKILL, point
        assert kgt("status", "-t", name, "--json").rows[0]["status"] == "interrupted"
        assert "Warning: The last sync" in kgt("related", "w1", "-t", name).err
        assert "cannot be exported" in kgt("export", "csv", "-t", name).err
        assert kgt(*command).status == 0
        assert dump(database, name) == undisturbed, point


def test_ctrl_c_in_a_first_corpus_sync(kgt, name, corpus, database, themes):
    result = doomed(20, signal.SIGINT, "sync", "corpus", corpus, "-t", name)
    assert (result.returncode, "Traceback" in result.stderr) == (130, False)
    assert "Running the command again is safe" in result.stderr
    assert "Warning: The last sync" in finish(spawn("related", "zinc", "-t", name))[2]
    kgt("sync", "corpus", corpus, "-t", name)
    assert dump(database, name) == dump(database, themes)


def test_a_full_disk(kgt, name, corpus, database, themes):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    status, _, err = finish(spawn("sync", "corpus", corpus, "-t", name, preexec_fn=no_room))
    assert (status, "Running the command again is safe" in err) == (1, True)
    kgt("sync", "corpus", corpus, "-t", name)
    assert dump(database, name) == dump(database, themes)
    result = kgt("export", "csv", "-o", "/dev/full", "-t", name)
    assert (result.status, "No space left" in result.err) == (1, True)


@pytest.mark.parametrize("fault", ["cut", "changed", "absent"])
def test_a_broken_download(tmp_path, monkeypatch, database, fault):
    jar = min(jars.pinned(launch.DEFAULT_VERSION), key=lambda jar: jar.size)
    whole = jars.fetch([jar], Progress())[0].read_bytes()
    replies = {
        "cut": (200, whole[:99], {"Content-Length": len(whole)}),
        "changed": (200, whole[::-1]),
        "absent": (404, b""),
    }
    monkeypatch.setenv("KGT_DOWNLOADS", str(tmp_path))
    with http_server(lambda _: replies[fault]) as mirror:
        monkeypatch.setenv("KGT_MAVEN_URL", mirror)
        with pytest.raises(ServerError, match=f"download of {jar.path}"):
            jars.fetch([jar], Progress())
        assert not list(folders.downloads().rglob("*.jar"))
        replies[fault] = (200, whole)
        jars.fetch([jar], Progress())[0].write_bytes(b"damaged later")
        assert jars.fetch([jar], Progress())[0].read_bytes() == whole


def test_a_wrong_password_and_an_absent_server(kgt, monkeypatch, themes):
    monkeypatch.setenv("NEO4J_URI", local.running().uri)
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-password")
    result = kgt("related", "zinc", "-t", themes)
    assert (result.status, "NEO4J_PASSWORD" in result.err, "not-the" in result.err) == (
        1,
        True,
        False,
    )
    monkeypatch.setenv("NEO4J_PASSWORD", local.password())
    assert kgt("related", "zinc", "-t", themes).status == 0
    for uri in (f"bolt://127.0.0.1:{free_port()}", f"neo4j://127.0.0.1:{free_port()}", "localhost"):
        monkeypatch.setenv("NEO4J_URI", uri)
        result = kgt("sync", "counts", PAPER)
        assert (result.status, "NEO4J_URI" in result.err) == (1, True)


def test_routing(kgt, name, monkeypatch, corpus, database, themes):
    monkeypatch.setenv("NEO4J_URI", local.running().uri.replace("bolt", "neo4j"))
    monkeypatch.setenv("NEO4J_PASSWORD", local.password())
    assert "neo4j://" in kgt("sync", "corpus", corpus, "-t", name).err
    assert dump(database, name) == dump(database, themes)


def test_the_life_of_a_local_server(kgt, own_home, tmp_path, monkeypatch):
    """Two starts at once; then killed in mid-write, leaving a stale process id and a taken port."""
    starts = [spawn("db", "start", "--json") for _ in range(2)]
    first, second = (json.loads(finish(process)[1]) for process in starts)
    assert first == second and first[0]["running"]
    server = local.running()
    sockets = psutil.Process(server.pid).net_connections("inet")
    assert {s.laddr.ip for s in sockets} == {"127.0.0.1"} and all(
        s.type == socket.SOCK_STREAM for s in sockets
    )
    assert local.password_file().stat().st_mode & 0o077 == 0
    reports = "SHOW SETTINGS 'dbms.usage_report.enabled' YIELD value"
    assert kgt("cypher", reports, "--json").rows == [{"value": "false"}]

    path = tmp_path / "c.csv"
    with Database.connect() as database:
        prepare(database, "calm", path)
        kgt("sync", "counts", path, "-t", "calm")
        undisturbed = dump(database, "calm")
        prepare(database, "hit", path)
    together = lease.Writer.together

    def fatal(writer, steps):
        if any("edges" in step[0] for step in steps) and server.alive():
            steps = [*steps[:1], ("internal/schema_await", _Killing(server.pid))]
        return together(writer, steps)

    with monkeypatch.context() as patch:
        patch.setattr(lease.Writer, "together", fatal)
        result = kgt("sync", "counts", path, "-t", "hit")
    assert (result.status, "no answer" in result.err) == (1, True)

    server._replace(pid=os.getpid()).save(local.folder())
    assert kgt("db", "stop").out == "Neo4j was not running.\n"
    with socket.create_server(("127.0.0.1", server.bolt)):
        assert kgt("sync", "counts", path, "-t", "hit").status == 0
    assert Running.load(local.folder()).bolt != server.bolt
    with Database.connect() as database:
        assert dump(database, "hit") == undisturbed
    assert kgt("db", "stop").out == "Neo4j has stopped.\n"
    assert kgt("db", "status", "--json").rows[0]["running"] is False


class _Killing(dict):
    """Parameters that kill a process when they are read, which is inside the transaction."""

    def __init__(self, pid):
        self.pid = pid

    def items(self):
        os.kill(self.pid, signal.SIGKILL)
        time.sleep(0.5)
        return super().items()


def test_a_full_disk_under_neo4j(kgt, own_home, tmp_path):
    path = write_counts(tmp_path / "c.csv", 0, words=100)
    kgt("sync", "counts", path, "-t", "calm")
    java, most = psutil.Process(local.running().pid), resource.RLIM_INFINITY
    java.rlimit(resource.RLIMIT_FSIZE, (1000, most))
    result = kgt("sync", "counts", path, "-t", "hit")
    assert (result.status, "disk" in result.err) == (1, True), result.err
    result = kgt("sync", "counts", path, "-t", "hit")
    assert result.status == 0, result.err
    with Database.connect() as database:
        assert dump(database, "hit") == dump(database, "calm")


@pytest.mark.slow
def test_a_hub_on_a_small_heap(kgt, own_home, tmp_path, monkeypatch):
    monkeypatch.delenv("JDK_JAVA_OPTIONS")
    monkeypatch.setenv("KGT_HEAP", "256m")
    path, spokes = tmp_path / "hub.csv", 200_000
    path.write_text(
        "word1,word2,count\n" + "".join(f"hub,s{n},{n % 9 + 1}\n" for n in range(spokes))
    )
    kgt("cypher", "CREATE (:Unrelated)", "--write")
    sizes = "RETURN COUNT { (:Word) } AS words, COUNT { ()-[:RELATED_TO]->() } AS edges"
    for options in ([], ["--replace"]):
        assert kgt("sync", "counts", path, *options).status == 0
        assert kgt("cypher", sizes, "--json").rows == [{"words": spokes + 1, "edges": 2 * spokes}]
    assert len(words_of(kgt("related", "hub", "--json"))) == 10
    assert kgt("sync", "counts", PAPER, "--replace").status == 0
    assert kgt("cypher", sizes, "--json").rows == [{"words": 8, "edges": 24}]
    assert len(kgt("cypher", "MATCH (n:Unrelated) RETURN n", "--json").rows) == 1


def test_a_first_sync_analyses_while_the_server_starts(kgt, corpus, themes, database, own_home):
    lines = finish(spawn("sync", "corpus", corpus, "-t", themes))[2]
    assert lines.index("Finding neighbours") < lines.index("Starting Neo4j")
    assert not local.is_new()
    with Database.connect() as own:
        assert dump(own, themes) == dump(database, themes)
    assert kgt("sync", "corpus", corpus, "-t", themes, "--json").rows[0]["lists_written"] == 0
