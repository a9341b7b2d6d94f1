"""The tree of concepts, the draft of SKOS, and the order of review."""

import json

import pytest
import requests
from helpers import documents

from kg_thesaurus import sync
from kg_thesaurus.graph.fields import Word
from kg_thesaurus.lookups.review_order import in_review_order
from kg_thesaurus.relations.concepts import Concepts
from kg_thesaurus.relations.relation import Relation

TEXTS = [
    "Metals such as zinc, copper and nickel are near the river.",
    "Zinc, iron and other metals have a price. Zinc is a metal that coats the steel of a bridge.",
    "Each bridge has a metal such as zinc. A boat has metals such as copper and silver.",
]


@pytest.fixture
def run(kgt, name, tmp_path):
    (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, [*documents(), *TEXTS])))
    sync.corpus([tmp_path / "c.jsonl"], target=sync.Target(name))
    kgt("accept", "metal", "ore", "--as", "broader", "-t", name)
    return lambda *arguments: kgt(*arguments, "-t", name)


def places(result):
    return {row["word"]: (row["parent"], row["standing"]) for row in result.rows}


def test_every_concept_has_one_place(run, serve, name):
    rows = run("hierarchy", "--json").rows
    words = [row["word"] for row in rows]
    assert sorted(words) == sorted(row["word"] for row in run("terms", "-n", 999, "--json").rows)
    assert all(words.index(r["parent"]) < i for i, r in enumerate(rows) if r["parent"])
    assert {r["topic"] for r in rows} <= {c["label"] for c in run("communities", "--json").rows}
    assert requests.get(f"{serve}/api/{name}/hierarchy").json() == rows
    branch = {"ore": (None, None), "metal": ("ore", "decided"), "zinc": ("metal", "suggested")}
    assert places(run("hierarchy", "zinc", "--json")) == branch
    assert places(run("hierarchy", "metals", "--top", 1, "--json")).keys() == {"ore", "metal"}
    assert places(run("hierarchy", "--sure", "--json"))["zinc"] == (None, None)
    assert "\n      zinc ?" in run("hierarchy").out
    run("reject", "zinc", "metal", "--as", "broader")
    now = requests.get(f"{serve}/api/{name}/hierarchy", {"word": "zinc"}).json()
    assert "metal" not in {row["word"] for row in now}


def test_a_draft_is_walked_from_its_topics(run):
    rdflib = pytest.importorskip("rdflib")
    skos, graph = rdflib.SKOS, rdflib.Graph().parse(data=run("export", "skos", "--draft").out)
    tops = set(graph.objects(None, skos.hasTopConcept))
    reached = {below for top in tops for below in graph.transitive_objects(top, skos.narrower)}
    assert len(tops) < 9 and reached == set(graph.subjects(rdflib.RDF.type, skos.Concept))
    zinc = graph.value(None, skos.prefLabel, rdflib.Literal("zinc", "en"))
    notes = " ".join(graph.objects(zinc, skos.editorialNote))
    assert "“metal” is only suggested" in notes and "definition is only suggested" in notes
    assert "editorialNote" not in run("export", "skos").out
    assert run("export", "solr", "--draft").status == 2


def test_a_suggestion_closes_no_cycle():
    links = [
        Relation("a", "b", "broader", 0.95, True, ""),
        Relation("b", "c", "broader", 0.8, False, ""),
        Relation("c", "a", "broader", 0.7, False, ""),
        Relation("c", "d", "broader", 0.1, False, ""),
    ]
    tree = Concepts({word: (word, 1) for word in "abcd"}, links, [], []).tree()
    assert {c.label: link.parent.label for c, link in tree.items()} == {"a": "b", "b": "c"}


def test_review_starts_with_what_the_words_do_not_show():
    links = [
        Relation("blur filter", "filter", "broader", 0.79, False, ""),
        Relation("PNG", "format", "broader", 0.95, True, ""),
        Relation("Despeckle", "filter", "broader", 0.6, False, ""),
    ]
    words = {word: Word(word, "en", 9, termhood=0.5) for link in links for word in link.words}
    assert [r.word1 for r in in_review_order(links, words)] == ["Despeckle", "blur filter", "PNG"]
