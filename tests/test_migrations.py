"""Earlier formats open. 0.1.0 and 0.3.0 wrote the files in tests/formats, which never change."""

import json
import re
import shutil
import signal

import pytest
from helpers import PAPER, ROOT, doomed, dump, query, words_of

from kg_thesaurus.graph.header import FORMAT

FORMATS = ROOT / "tests" / "formats"


def load(database, file, name):
    text = (FORMATS / file).read_text("utf-8")
    nodes, links = json.loads(re.sub(r"format-\d", name, text))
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
    assert stored_format(kgt, name) == (1 if way == "graph" else FORMAT)  # lookups write nothing
    assert kgt("sync", "counts", PAPER, "--replace", "-t", name).status == 0
    assert stored_format(kgt, name) == FORMAT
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


@pytest.fixture
def old_folder(home):
    """The documents that 0.3.0 kept for the thesaurus in graph-2.json."""
    yield shutil.copytree(FORMATS / "documents-2", home / "documents" / "0123456789abcdef")
    shutil.rmtree(home / "documents", ignore_errors=True)


def check_format_2(run):
    assert run("sync").status == 0
    terms = {row["word"]: row["count"] for row in run("terms", "-n", 99, "--json").rows}
    assert [terms[word] for word in ("walrus", "otter", "clam", "home", "flue")] == [2, 2, 2, 2, 0]
    kinds = sorted(row["decision"] for row in run("decisions", "--json").rows)
    assert kinds == ["add", "merge", "name", "opposite", "rename"]
    assert len(run("concordance", "heat pump", "--where", "year=2020", "--json").rows) == 2


@pytest.mark.parametrize("way", ["graph", "backup", "backup of the graph"])
def test_format_2_opens_with_its_documents(
    kgt, pipe, name, database, old_folder, elsewhere, tmp_path, way
):
    def run(*arguments):
        return kgt(*arguments, "-t", name)

    if way == "backup":
        assert run("restore", FORMATS / "backup-2.jsonl").status == 0
    else:
        load(database, "graph-2.json", name)
        assert "heat pump" in words_of(run("related", "boiler", "--json"))
        assert "example.org" not in run("export", "review").out and stored_format(kgt, name) == 2
    if way == "graph":
        assert run("accept", "otter", "clam").status == run("undo").status == 0
    if way == "backup of the graph":
        run("export", "backup", "-o", tmp_path / "backup")
        name += "-copy"
        shutil.rmtree(old_folder)
        assert run("restore", tmp_path / "backup").status == 0
    [row] = run("relations", "HP", "--json").rows
    assert row["reason"] == "defined once: “heat pump (HP)”" and stored_format(kgt, name) == FORMAT
    with elsewhere():
        check_format_2(run)
        pipe([{"id": "b", "text": "The stove warms the house."}], "--add", "-t", name)
        assert run("concordance", "burns gas").status == 1 and run("related", "otter").status == 0
        assert run("term", "split", "power").status == 0


def test_format_2_is_migrated_first_where_its_documents_are_not(
    kgt, name, database, old_folder, elsewhere
):
    load(database, "graph-2.json", name)
    with elsewhere():
        assert "Sync once on the machine that has them" in kgt("sync", "-t", name).err
    assert stored_format(kgt, name) == FORMAT
    check_format_2(lambda *arguments: kgt(*arguments, "-t", name))


@pytest.mark.parametrize("point", [7, 9, 11, 13])
def test_a_killed_migration_loses_no_document(kgt, name, database, old_folder, point):
    load(database, "graph-2.json", name)
    assert doomed(point, signal.SIGKILL, "sync", "-t", name).returncode == -signal.SIGKILL
    check_format_2(lambda *arguments: kgt(*arguments, "-t", name))


def test_a_backup_whose_list_of_documents_a_later_addition_deleted(kgt, name, old_folder):
    assert kgt("restore", FORMATS / "backup-2-early.jsonl", "-t", name).status == 0
    assert kgt("sync", "-t", name).status == 0
    assert [row["documents"] for row in kgt("sources", "-t", name, "--json").rows] == [2]


def test_japanese_in_format_2_gets_its_language(kgt, name):
    assert "copy that folder" in kgt("restore", FORMATS / "backup-2-japanese.jsonl", "-t", name).err
    assert kgt("status", "-t", name, "--json").rows[0]["language"] == "ja"
