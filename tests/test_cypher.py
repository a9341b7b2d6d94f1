"""The library's rows and plans, on Neo4j 5.26 and on a 2026 release."""

import os
import re

import neo4j
import psutil
import pytest
import requests
from helpers import PAPER, ROOT, THEMES, write_corpus

from kg_thesaurus import Thesaurus, sync
from kg_thesaurus.graph import queries
from kg_thesaurus.server import local

METAL = set(THEMES["metal"].split())
# `decisions` reads the few curated relationships by their type's index.
INDEXED = re.compile(
    r"Node(Unique)?IndexSeek|DirectedRelationshipTypeScan|DirectedUnionRelationshipTypesScan|Argument|Unwind"
)


@pytest.fixture(scope="module", params=["5.26.30", "2026.08.1"])
def source(request, tmp_path_factory, database):
    """The made-up corpus, in which zinc and iron are rejected and zinc and plum accepted."""
    folder, own = tmp_path_factory.mktemp("library"), request.param != "5.26.30"
    with pytest.MonkeyPatch.context() as patch:
        if own:
            patch.setenv("KGT_HOME", str(folder / "home"))
            patch.setenv("KGT_NEO4J_VERSION", request.param)
        try:
            target = sync.Target("library")
            sync.corpus([write_corpus(folder / "c.jsonl")], target=target)
            (folder / "t.csv").write_text("child,parent\ncopper,metal\nsilver,metal\n")
            sync.taxonomy(folder / "t.csv", target)
            with Thesaurus.open("library") as opened:
                assert request.param in opened.database.driver.get_server_info().agent
                opened.reject("iron", "zinc")
                opened.accept("plum", "zinc")
                yield opened
        finally:
            if own:
                local.stop()


def words(rows):
    return [row["word"] for row in rows]


def test_related_and_lists(source):
    rows = source.cypher("related", word="zinc", limit=99)
    assert [tuple(row.values()) for row in rows] == [
        (r.word, r.score, r.chi2, r.count, r.similarity) for r in source.related("zinc", 99)
    ]
    assert rows[0]["word"] == "plum" and set(words(rows[1:])) == METAL - {"zinc", "iron"}
    assert words(source.cypher("lists", words=["zinc", "none", "pear"])) == ["zinc", "pear"]


@pytest.mark.parametrize("word", ["bank", "zinc"])
def test_senses(source, word):
    assert [row["words"] for row in source.cypher("senses", word=word)] == [
        s.words for s in source.senses(word)
    ]


def test_shared_neighbours(source):
    assert words(source.cypher("shared_neighbours", word="loan", other="canal")) == ["bank"]
    assert set(words(source.cypher("shared_neighbours", word="zinc", other="ore"))) == METAL - {
        "zinc",
        "ore",
        "iron",
    }


def test_two_hops(source):
    found = set(words(source.cypher("two_hops", word="zinc", breadth=9, limit=99)))
    assert {"plum", "pear", "ore"} < found and not {"zinc", "iron"} & found


def test_path(source):
    assert source.cypher("path", word="pear", other="ore")[0]["words"] == [
        "pear",
        "plum",
        "zinc",
        "ore",
    ]
    assert len(source.cypher("path", word="zinc", other="iron")[0]["words"]) == 3


def test_communities(source):
    metals = source.cypher("community", word="zinc")[0]
    assert set(metals["words"]) == METAL and source.cypher("community_words", id=metals["id"]) == [
        metals
    ]
    assert sum(row["size"] for row in source.cypher("communities")) == 49
    assert [len(row["parts"]) for row in source.cypher("top_communities", limit=2)] == [3, 3]


def test_bridges(source):
    fruit = source.community("plum").label
    assert source.cypher("bridges", word="ore") == [
        {"word": "zinc", "other": "plum", "score": 1, "community": fruit}
    ]


def test_prefix(source):
    assert set(words(source.cypher("prefix", prefix="me"))) == {"metal", "melon", "melody"}


def test_missing_from_taxonomy(source):
    missing = set(words(source.cypher("missing_from_taxonomy", word="zinc")))
    assert missing == METAL - {"zinc", "iron", "copper", "silver", "metal"} | {"plum"}


def test_neighbourhood(source):
    rows = source.cypher("neighbourhood", word="zinc")
    assert {row["word"]["text"] for row in rows} == METAL - {"iron"} | {"plum"}
    assert {edge["type"] for row in rows for edge in row["edges"]} == {"RELATED_TO", "ACCEPTED"}


def test_decisions(source):
    assert [tuple(row.values())[:4] for row in source.cypher("decisions")] == [
        ("iron", "zinc", "reject", True),
        ("plum", "zinc", "accept", True),
    ]


@pytest.mark.parametrize("query", queries.library().values(), ids=lambda query: query.name)
def test_plans_start_from_an_index(source, query):
    text = queries.text(query.name)
    assert set(re.findall(r"\$(\w+)", text)) == query.example.keys()

    def leaves(plan):
        children = plan.get("children")
        return (
            [leaf for child in children for leaf in leaves(child)]
            if children
            else [plan["operatorType"]]
        )

    for prefix in ("", "CYPHER 25 ")[
        : 1 + ("2026" in source.database.driver.get_server_info().agent)
    ]:
        plan = source.database.driver.execute_query(
            f"{prefix}EXPLAIN {text}", query.example
        ).summary.plan
        assert all(map(INDEXED.match, leaves(plan))), leaves(plan)


def test_the_documented_http_lookup(source):
    server = local.running()
    body = {
        "statement": queries.text("related"),
        "parameters": {"thesaurus": "library", "word": "zinc", "limit": 1},
    }
    url = f"http://127.0.0.1:{server.http}/db/neo4j/query/v2"
    reply = requests.post(url, json=body, auth=("neo4j", local.password()), timeout=30).json()
    assert reply["data"]["values"][0][:2] == ["plum", 1.0]
    assert requests.post(url, json=body, timeout=30).status_code == 401


def test_the_server_keeps_to_loopback(source):
    sockets = psutil.Process(local.running().pid).net_connections("inet")
    assert {(s.laddr.ip, s.type.name) for s in sockets} == {("127.0.0.1", "SOCK_STREAM")}


def test_a_backup_goes_to_another_server_and_every_write_works_there(source, tmp_path, home):
    here = os.environ["KGT_HOME"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KGT_HOME", str(home))
        with Thesaurus.open("library") as original:
            original.export("backup", tmp_path / "backup.gz")
    assert os.environ["KGT_HOME"] == here
    sync.restore(tmp_path / "backup.gz", sync.Target("copy"))
    with Thesaurus.open("copy") as copy:
        assert copy.related("zinc", 99) == source.related("zinc", 99)
        copy.reject("zinc", "plum")
        assert copy.undo() == 1
    assert sync.counts(PAPER, sync.Target("copy", replace=True)).words == 8 + 3  # decided
    assert sync.clusters(sync.Target("copy")).communities > 3
    assert sync.drop("copy") == 3


def test_the_internal_queries_compile_in_the_newest_cypher(source):
    driver, faults = source.database.driver, {}
    version = 25 if "2026" in driver.get_server_info().agent else 5
    for path in sorted((ROOT / "cypher" / "internal").glob("*.cypher")):
        for text in filter(str.strip, queries.text(f"internal/{path.stem}").split(";\n")):
            try:
                driver.execute_query(f"CYPHER {version} EXPLAIN {text}")
            except neo4j.exceptions.ClientError as error:
                faults[path.name] = error.message
    assert faults == {}
