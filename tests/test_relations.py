"""Typed relations, from the text to lookups, review sheets and SKOS."""

import csv
import json
import logging
from collections import defaultdict

import pytest
from helpers import documents, dump
from hypothesis import given
from hypothesis import strategies as st

from kg_thesaurus.relations.conflicts import weighed
from kg_thesaurus.relations.hierarchy import ancestors, hierarchy
from kg_thesaurus.relations.relation import Relation

TEXTS = [
    "The write-ahead log (WAL) is kept by the bank.",
    "Each write-ahead log (WAL) has a loan.",
    "Metals such as zinc, copper and nickel are near the river.",
    "Zinc, iron and other metals have a price. Zinc is a metal.",
    *(f"Metals such as zinc are in the {place}." for place in ("boat", "valley", "canal", "bank")),
    *(
        f"A {a} has a copper alloy for the {b}."
        for a in ("boat", "drum", "flute")
        for b in ("bridge", "furnace")
    ),
]


@pytest.fixture
def run(kgt, name, tmp_path):
    (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, [*documents(), *TEXTS])))
    assert kgt("sync", "corpus", tmp_path / "c.jsonl", "-t", name).status == 0
    return lambda *arguments: kgt(*arguments, "-t", name)


def found(run, *options):
    return {
        (r["word1"], r["relation"], r["word2"]): r
        for r in run("relations", *options, "--json").rows
    }


def test_suggestions_have_reasons_and_give_way_to_decisions(run):
    wal = found(run, "wal")["WAL", "abbreviation", "write-ahead log"]
    assert wal["sure"] and "(WAL)" in wal["reason"]
    assert {("zinc", "broader", "metal"), ("copper alloy", "broader", "alloy")} <= found(run).keys()
    run("reject", "WAL", "write-ahead log", "--as", "synonym")
    run("accept", "zinc", "metal", "--as", "opposite")
    run("reject", "alloy", "copper alloy", "--as", "broader")  # the other way round
    now = found(run)
    assert not {("WAL", "abbreviation", "write-ahead log"), ("zinc", "broader", "metal")} & {*now}
    assert (
        now["zinc", "opposite", "metal"]["decided"] and ("copper alloy", "broader", "alloy") in now
    )
    for word in ("WAL", "zinc", "alloy"):
        rows = run("cypher", "relations", "-p", f"word={word}", "--json").rows
        assert {(r["word1"], r["relation"], r["word2"]) for r in rows} == found(run, word).keys()
    run("accept", "zinc", "ore", "--as", "broader")
    assert [
        row["chain"][-1]["text"]
        for row in run("cypher", "hierarchy", "-p", "word=zinc", "--json").rows
    ] == ["ore"]


def test_a_review_sheet_starts_with_doubtful_relations(run, tmp_path):
    run("export", "review", "-o", sheet := tmp_path / "r.csv")
    header, first, *_ = csv.reader(sheet.read_text("utf-8-sig").splitlines())
    key = first[0], first[header.index("relation")], first[1]
    assert not found(run)[key]["sure"]
    with sheet.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, [*first[:2], "yes", *first[3:]]])
    run("review", sheet)
    assert found(run)[key]["decided"]


def test_skos_has_concepts_and_a_hierarchy(run, tmp_path, caplog):
    rdflib, skosify = pytest.importorskip("rdflib"), pytest.importorskip("skosify")
    (tmp_path / "t.csv").write_text("child,parent\npear,pome\npome,fruit\nzinc,metal\n")
    run("sync", "taxonomy", tmp_path / "t.csv")
    assert found(run)["zinc", "broader", "metal"]["reason"].startswith("the taxonomy agrees")
    graph, skos = rdflib.Graph().parse(data=run("export", "skos").out), rdflib.SKOS
    concept = {str(label): uri for uri, label in graph.subject_objects(skos.prefLabel)}
    assert (
        "WAL" not in concept
        and str(graph.value(concept["write-ahead log"], skos.altLabel)) == "WAL"
    )
    assert "metals" in set(map(str, graph.objects(concept["metal"], skos.hiddenLabel)))
    assert (concept["fruit"], skos.narrower, concept["pear"]) in graph
    assert (concept["pear"], skos.related, concept["fruit"]) not in graph
    with caplog.at_level(logging.INFO):
        skosify.skosify(graph, eliminate_redundancy=True, break_cycles=True)
    assert [record.getMessage() for record in caplog.records if record.name == "root"] == []


def test_a_backup_holds_the_relations(kgt, run, name, database, tmp_path):
    run("export", "backup", "-o", tmp_path / "b.jsonl")
    kgt("restore", tmp_path / "b.jsonl", "-t", f"{name}-copy")
    assert dump(database, f"{name}-copy") == dump(database, name)


def test_a_taxonomy_raises_only_what_it_bears_out():
    links = [Relation("car", other, "synonym", 0.4, False, "alike") for other in ("auto", "bus")]
    concepts = {"car": ["1"], "auto": ["1"], "bus": ["2"]}
    assert [link.sure for link in weighed(links, concepts, {})] == [True, False]


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), unique=True))
def test_a_hierarchy_has_no_cycle_and_no_implied_link(links):
    kept = hierarchy(links)
    assert kept <= set(links) and bool(kept) == any(a != b for a, b in links)
    for child, parent in kept:
        parents = defaultdict(list)
        for a, b in kept - {(child, parent)}:
            parents[a].append(b)
        assert parent not in ancestors(parents, child) and child not in ancestors(parents, parent)
