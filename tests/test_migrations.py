"""Format 1 opens. The files in tests/formats were written by 0.1.0 and are never regenerated."""

import json
import signal

import pytest
from helpers import PAPER, ROOT, doomed, dump, query

FORMATS = ROOT / "tests" / "formats"


def load(database, file, name):
    text = (FORMATS / file).read_text("utf-8")
    nodes, links = json.loads(text.replace("format-1", name))
    query(database, "UNWIND $rows AS row CREATE (n:$(row[0])) SET n = row[1]", rows=nodes)
    link = """UNWIND $rows AS row MATCH (a:Kgt {kgt: row[0]}), (b:Kgt {kgt: row[2]})
        CREATE (a)-[r:$(row[1])]->(b) SET r = row[3]"""
    query(database, link, rows=links)


def stored_format(kgt, name):
    return kgt("status", "-t", name, "--json").rows[0]["format"]


@pytest.mark.parametrize("way", ["graph", "backup"])
def test_format_1_opens(kgt, name, database, way):
    if way == "graph":
        load(database, "graph-1.json", name)
    else:
        assert kgt("restore", FORMATS / "backup-1.jsonl", "-t", name).status == 0
    rows = kgt("related", "プリンタ", "-t", name, "--json").rows
    assert [row["word"] for row in rows] == ["Sharp", "インク", "印刷", "インターレーザー"]
    assert (rows[0]["decision"], round(rows[1]["chi2"])) == ("synonym", 2579092)
    assert len(kgt("communities", "-t", name, "--json").rows) == 3
    assert "Sharp" in kgt("export", "skos", "-t", name).out
    assert stored_format(kgt, name) == (1 if way == "graph" else 2)  # lookups write nothing
    assert kgt("sync", "counts", PAPER, "--replace", "-t", name).status == 0
    assert stored_format(kgt, name) == 2
    assert kgt("related", "プリンタ", "-t", name, "--json").rows[0]["decision"] == "synonym"


def test_a_killed_migration_is_resumed(kgt, name, database):
    load(database, "graph-1.json", f"{name}-calm")
    load(database, "graph-1.json", name)
    kgt("sync", "clusters", "-t", f"{name}-calm")
    points = []
    while stored_format(kgt, name) == 1:
        points.append(2 + 3 * len(points))
        result = doomed(points[-1], signal.SIGKILL, "sync", "clusters", "-t", name)
        assert result.returncode == -signal.SIGKILL
        assert kgt("related", "プリンタ", "-t", name, "--json").rows[0]["decision"] == "synonym"
    kgt("sync", "clusters", "-t", name)
    assert len(points) > 2 and dump(database, name) == dump(database, f"{name}-calm")


@pytest.mark.parametrize("way", ["graph", "backup"])
def test_decisions_that_format_1_lost_come_back(kgt, name, database, way, tmp_path):
    if way == "graph":
        load(database, "graph-1-curated.json", name)
    else:
        assert kgt("restore", FORMATS / "backup-1-curated.jsonl", "-t", name).status == 0
    assert kgt("accept", "boat", "pear", "-t", name).status == 0
    rows = kgt("cypher", "decisions", "-t", name, "--json").rows
    assert len(rows) == 5 and all(row["live"] for row in rows)
    assert kgt("related", "plum", "-t", name, "--json").rows[0]["decision"] == "synonym"
    if way == "graph":  # its journal is whole too
        assert [kgt("undo", "-t", name).status for _ in range(6)] == [0] * 5 + [1]
        assert kgt("decisions", "-t", name, "--json").rows == []

    (tmp_path / "a.txt").write_text("The drums exist near a river. A boat, a pear and zinc.")
    command = ["sync", "corpus", tmp_path / "a.txt", "--replace", "-t", name]
    assert "--clear stop-words" in kgt(*command).err
    assert kgt(*command, "--clear", "stop-words").status == 0
