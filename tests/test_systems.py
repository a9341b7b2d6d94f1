"""kgt agrees with how Neo4j, Java, Docker and the operating system behave."""

import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from helpers import query

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import RefusedError
from kg_thesaurus.graph import lease, owned
from kg_thesaurus.graph.fields import EDGE_FIELDS
from kg_thesaurus.server import launch
from kg_thesaurus.server.state import Running
from kg_thesaurus.sync import guards


def test_a_reused_element_id_gets_no_edge(synced, database):
    mine = query(database, "CREATE (n:Mine {of: $name}) RETURN elementId(n) AS id", name=synced)
    mine, zinc = mine[0][0], owned.Nodes(database, synced, owned.WORD).ids["zinc"]
    values = {name: [1, 1] for name in ("stamp", "rank", *EDGE_FIELDS)}
    with lease.writing(database, synced) as writer:
        writer.write("internal/edges_create", nodes=[zinc, mine], a=[0, 1], b=[1, 0], **values)
        writer.write("internal/links_create", rows=[[zinc, mine], [mine, zinc]], type="MEANS")
        writer.write("internal/nodes_update", rows=[[mine, {"retired": True}]])
    found = "MATCH (n:Mine {of: $name}) RETURN keys(n) AS keys, COUNT { (n)--() } AS links"
    assert query(database, found, name=synced) == [[["of"], 0]]


def test_a_lease_outlives_a_drifting_time_of_boot():
    started = round(psutil.Process().create_time() - psutil.boot_time())
    own = {"until": 1, "holder": "h", "host": socket.gethostname(), "pid": os.getpid()}
    assert lease.is_held(own | {"started": started + 1}, 0)
    assert not lease.is_held(own | {"started": started - 60}, 0)


def test_a_process_is_alive_while_its_program_loads(monkeypatch):
    commands = iter([[], [], ["java", "@file"]])
    monkeypatch.setattr(psutil.Process, "cmdline", lambda _: next(commands))
    assert Running(os.getpid(), "file", 0, 0, "5").alive()


def test_argument_files_escape_the_bytes_of_a_character():
    assert launch.argument_file(["能"], "cp932") == b'"\x94\\\\"'


@pytest.mark.skipif(sys.platform != "linux", reason="the locale is Linux's")
def test_java_reads_a_japanese_home_in_the_c_locale(tmp_path, monkeypatch):
    (home := tmp_path / "能登").mkdir()
    monkeypatch.setenv("LC_ALL", "C")
    assert (
        launch._java(home, "a.args", [f"-Dplace={home}", "-XshowSettings", "-version"]).wait() == 0
    )
    assert f"place = {home}" in (home / "console.log").read_text("utf-8")


def test_aura_is_asked_about_once():
    aura = "neo4j+s://a1.databases.neo4j.io"
    with pytest.raises(RefusedError, match="free Aura"):
        guards.check_aura(aura, 0, 500_000, Progress())
    guards.check_aura(aura, 450_000, 500_000, Progress())
    guards.check_aura("bolt://127.0.0.1", 0, 500_000, Progress())


@pytest.mark.parametrize(("password", "status"), [("long enough", 0), ("with/slash", 1), ("a", 1)])
def test_compose_checks_the_password(password, status):
    text = (Path(__file__).parents[1] / "docker-compose.yml").read_text()
    script = re.search(r"- (case .*)", text)[1].replace("$$", "$")
    assert (
        subprocess.run(
            ["/bin/sh", "-c", script], env={"PASSWORD": password}, check=False
        ).returncode
        == status
    )


def test_text_without_content_words_is_named_as_such(kgt, name, tmp_path):
    (path := tmp_path / "a.txt").write_text("It is not so. And they were 12.")
    assert "only function words" in kgt("sync", "corpus", path, "--min-count", 1, "-t", name).err
