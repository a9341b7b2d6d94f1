"""Adding and removing documents between syncs."""

import json

import pytest
import requests
from helpers import documents, dump_without_tree, query, write_corpus

from kg_thesaurus import Thesaurus, sync
from kg_thesaurus.cache.store import Cache

QUOKKA = {"id": "q", "text": "A quokka sat on the piano. The quokka plays no violin."}
SECRET = {
    "id": "s",
    "author": "Zebulon",
    "text": "A sackbut is a kind of brass xylotrumpet for a concert. The orchestra memo (OM) is "
    "near the sackbut. Each orchestra memo (OM) has a sackbut. The orchestra memo is an OM.",
}


@pytest.fixture
def run(kgt, name):
    return lambda *arguments: kgt(*arguments, "-t", name)


def write(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def found(run, question):
    result = run("retrieve", question, "--json")
    return [row["document"] for row in result.rows] if result.status == 0 else []


def waiting(run):
    return run("status", "--json").rows[0]["waiting"]


def files_with(database, name, *words):
    files = (p for p in Cache(database.identity, name).folder.rglob("*") if p.is_file())
    return [p.name for p in files if any(word.encode() in p.read_bytes() for word in words)]


def stored_text(database, name):
    cypher = (
        "MATCH (n:Kgt) WHERE n.kgt STARTS WITH $p RETURN properties(n), [(n)-[r]->() | r.reason]"
    )
    return repr(query(database, cypher, p=f"{name}/"))


def test_an_added_document_is_found_at_once_and_counted_by_the_next_sync(run, synced, tmp_path):
    lists = run("related", "piano", "--json").rows
    assert run("documents", "add", write(tmp_path / "n.jsonl", QUOKKA), "--json").rows == [
        {"added": 1}
    ]
    [best] = run("retrieve", "quokka", "-n", 1, "--json").rows
    assert (best["document"], best["passage"], best["terms"][0]) == ("q", QUOKKA["text"], "quokka")
    assert [row["document"] for row in run("concordance", "quokka", "--json").rows] == ["q", "q"]
    assert run("concordance", "pianos", "-n", 3, "--json").rows[0]["document"] == "q"
    assert run("related", "piano", "--json").rows == lists and waiting(run) == 1
    assert [r["document"] for r in run("documents", "list", "--waiting", "--json").rows] == ["q"]
    assert run("documents", "add", tmp_path / "n.jsonl", "--json").rows == [{"added": 0}]
    assert run("sync").status == 0
    assert waiting(run) == 0 and found(run, "quokka").count("q") == 1
    assert len(run("documents", "list", "--json").rows) == 201


def test_the_same_id_replaces(run, synced):
    old = next(documents())["text"].split(". ")[0]
    for text in ("A wombat has a loan.", "A numbat has a loan."):
        assert sync.add_documents([{"id": "d0", "text": text}], sync.Target(synced)) == 1
    for _ in ("before the sync", "after it"):
        assert found(run, "numbat")[0] == "d0" and found(run, "wombat") == []
        assert run("concordance", old).status == 1
        assert len(run("documents", "list", "--json").rows) == 200
        run("sync")
    assert run("documents", "remove", "d0", "--json").rows == [{"removed": 1}]
    run("sync")
    assert "d0" not in {row["document"] for row in run("documents", "list", "--json").rows}


@pytest.mark.parametrize("kept", [False, True])
def test_a_removed_document_leaves_the_cache_the_graph_and_every_quote(
    run, name, database, tmp_path, kept
):
    path = write(tmp_path / "c.jsonl", *documents(), *([] if kept else [SECRET]))
    run("sync", "corpus", path)
    if kept:
        run("documents", "add", write(tmp_path / "s.jsonl", SECRET))
        run("sync")
    traces = ("xylotrumpet", "Zebulon", "memo (OM)")
    assert found(run, "xylotrumpet")[0] == "s" and files_with(database, name, *traces)
    assert all(trace in stored_text(database, name) for trace in traces[::2])
    assert run("documents", "remove", "s").status == 0 and waiting(run) == 1
    assert run("concordance", "sackbut", "--json").rows == []
    assert run("explain", "sackbut", "OM", "--json").rows[0]["examples"] == []
    for change in ("before the sync", "after it", "after its file has changed"):
        assert found(run, "xylotrumpet") == [], change
        assert files_with(database, name, *traces) == []
        assert not any(trace in stored_text(database, name) for trace in traces)
        assert run("sync").status == 0 and waiting(run) == 0
        path.write_text(path.read_text() + "\n")
    sync.corpus([write_corpus(tmp_path / "clean.jsonl")], target=sync.Target(f"{name}-clean"))
    assert dump_without_tree(database, name) == dump_without_tree(database, f"{name}-clean")
    run("export", "backup", "-o", tmp_path / "b")
    assert run("restore", tmp_path / "b", "--replace").status == 0


def test_files_and_lines_are_removed_by_name_and_can_come_back(run, name, corpus, tmp_path):
    (folder := tmp_path / "more").mkdir()
    (page := folder / "page.txt").write_text("The quokka has a piano.")
    lines = write(folder / "lines.jsonl", "A wombat has a loan.", "A numbat has a boat.")
    run("sync", "corpus", corpus, folder)
    refused = run("documents", "remove", page, "2")
    assert refused.status == 1 and "Nothing was changed" in refused.err and found(run, "quokka")
    assert run("documents", "remove", page, f"{lines}#2", "--json").rows == [{"removed": 2}]
    write(lines, "A bilby has a pear.", "A wombat has a loan.", "A numbat has a boat.")
    run("sync")
    assert [bool(found(run, w)) for w in ("quokka", "numbat", "wombat")] == [False, False, True]
    run("documents", "add", page)
    assert found(run, "quokka")
    run("sync")
    assert len(run("concordance", "quokka", "--json").rows) == 1


def test_a_node_is_linked_as_soon_as_it_is_added(run, name, database):
    label = f"Article_{name}"
    query(database, f"UNWIND $rows AS r CREATE (d:{label}) SET d = r", rows=list(documents()))
    run("sync", "corpus", "--cypher", f"MATCH (d:{label}) RETURN d", "--link-documents")
    query(database, f"CREATE (d:{label}) SET d = $row", row=QUOKKA)

    def linked():
        cypher = f"MATCH (:{label} {{id: 'q'}})-[m:MENTIONS]->(w) WHERE m.weight > 0 RETURN w.text"
        return sorted(text for [text] in query(database, cypher))

    assert (
        run("documents", "add", "--cypher", f"MATCH (d:{label} {{id: 'q'}}) RETURN d").status == 0
    )
    assert linked() == ["piano", "violin"] and found(run, "quokka")[0] == "q"
    run("sync")
    assert {"piano", "violin"} <= set(linked()) and len(run("sources", "--json").rows) == 1
    for command in (("documents", "remove", "q"), ("sync",)):
        assert run(*command).status == 0 and linked() == []


def test_over_http(serve, synced):
    url = f"{serve}/api/{synced}"
    assert requests.post(f"{url}/documents", json={"documents": [QUOKKA]}).json() == {"changed": 1}
    assert requests.get(f"{url}/retrieve", {"query": "quokka"}).json()[0]["document"] == "q"
    assert requests.get(f"{url}/documents", {"n": 1}).json()[0]["waiting"]
    assert requests.delete(f"{url}/documents", params={"document": ["q", "d1"]}).ok
    assert requests.get(f"{url}/retrieve", {"query": "quokka"}).status_code == 404
    with Thesaurus.open(synced) as source:
        assert len(source.documents()) == 199


def test_a_days_file_adds_to_the_last_days_and_a_followed_one_counts_once(run, name, tmp_path):
    texts = [record["text"] for record in documents()]
    run("sync", "corpus", followed := write(tmp_path / "c.jsonl", *texts))
    for day, animal in enumerate(("wombat", "numbat"), 1):
        run("documents", "add", write(tmp_path / "today.jsonl", f"A {animal} has a loan."))
        assert len(run("documents", "list", "--json").rows) == 200 + day and found(run, "wombat")
        run("sync")
    run("documents", "add", write(followed, *texts, "A bilby has a pear."))
    assert len(run("documents", "list", "--json").rows) == 203
