import csv
import logging
import re
from dataclasses import astuple

import networkx as nx
import pytest
from helpers import INPUTS, dump

from kg_thesaurus import Thesaurus
from kg_thesaurus.exports.formats import FORMATS

AWKWARD = {"solar panel", "蓄電池", '3.5" disk', "I/O", "C#", "=SUM(A1)", "salt, coarse", "a=>b"}
MISSING = {"null", "pointer", "nan", "curry", "NA", "sodium", "007", "film"}


@pytest.fixture
def export(kgt, tmp_path):
    def call(name, format_, *options):
        result = kgt("export", format_, "-o", tmp_path / format_, *options, "-t", name)
        assert result.status == 0, result.err
        return tmp_path / format_

    return call


@pytest.mark.parametrize("format_", sorted(FORMATS))
def test_the_same_thesaurus_gives_the_same_bytes(kgt, name, corpus, export, format_):
    copies = []
    for _ in range(2):
        kgt("sync", "corpus", corpus, "-t", name)
        related = ["-n", 5] if format_ in ("solr", "opensearch", "elasticsearch", "querqy") else []
        copies.append(export(name, format_, *related).read_bytes())
        kgt("drop", name, "--yes")
    assert copies[0] == copies[1] and b"violin" in copies[0]


@pytest.mark.parametrize(
    ("file", "words"), [("awkward-terms.csv", AWKWARD), ("missing-value-words.csv", MISSING)]
)
def test_words_stay_text(kgt, name, export, file, words):
    rdflib = pytest.importorskip("rdflib")
    kgt("sync", "counts", INPUTS / file, "-t", name)
    assert set(nx.read_graphml(export(name, "graphml"))) == words
    graph = rdflib.Graph().parse(export(name, "skos"), format="turtle")
    labels = {
        concept: set(graph.objects(concept, rdflib.SKOS.prefLabel))
        for concept in graph.subjects(rdflib.RDF.type, rdflib.SKOS.Concept)
    }
    assert len(labels) == 8 and {str(label) for own in labels.values() for label in own} == words
    languages = {"en", "ja"} if "蓄電池" in words else {"en"}
    assert all({label.language for label in own} == languages for own in labels.values())
    rows = csv.DictReader(export(name, "csv").read_text("utf-8-sig").splitlines())
    assert {row["word1"] for row in rows} == {"'" + w if w == "=SUM(A1)" else w for w in words}


def test_exports_follow_the_lists_through_decisions_and_hand_edits(kgt, synced, export):
    edge = "MATCH (:Word {thesaurus: $thesaurus, text: $word})-[r:RELATED_TO {rank: 1}]->() "
    with Thesaurus.open(synced) as source:
        source.reject("zinc", source.related("zinc")[0].word)
        source.accept("copper", source.related("copper", 99)[-1].word)
        source.accept("copper", "violin")
        kgt("term", "remove", source.related("violin")[1].word, "-t", synced)
        source.cypher(edge + "DELETE r", write=True, word="pear")
        source.cypher(edge + "SET r.score = 1, r.chi2 = '<a, \"b\">'", write=True, word="plum")
        words = sorted(term.word for term in source.terms(9999))
        lists = source.related_many(words, 9999)
    for n in (2, 9999):
        sheet = export(synced, "csv", "-n", n).read_text("utf-8-sig").splitlines()
        assert list(csv.reader(sheet))[1:] == [
            ["" if value is None else str(value) for value in (word, r.word, rank, *astuple(r)[1:])]
            for word in words
            for rank, r in enumerate(lists[word], 1)
            if rank <= n or r.decision
        ]
    assert b"&lt;a, " in export(synced, "graphml").read_bytes()


def test_skos_passes_skosify(kgt, synced, export, caplog):
    skosify, rdflib = pytest.importorskip("skosify"), pytest.importorskip("rdflib")
    kgt("accept", "plum", "zinc", "--synonym", "-t", synced)
    for child, parent in (("zinc", "ore"), ("ore", "metal"), ("plum", "metal")):
        kgt("accept", child, parent, "--as", "broader", "-t", synced)
    path = export(synced, "skos", "--base-uri", "https://example.org/terms")
    graph = rdflib.Graph().parse(path, format="turtle")
    assert rdflib.URIRef("https://example.org/terms/word-zinc") in set(graph.subjects())
    assert len(set(graph.subjects(rdflib.RDF.type, rdflib.SKOS.Collection))) == 5
    with caplog.at_level(logging.INFO):
        skosify.skosify(graph)
    assert [record.getMessage() for record in caplog.records if record.name == "root"] == []


def test_graphml_is_whole(kgt, themes, export):
    graph, status = (
        nx.read_graphml(export(themes, "graphml")),
        kgt("status", "-t", themes, "--json").rows[0],
    )
    assert (len(graph), graph.number_of_edges()) == (status["words"], status["edges"])
    best = kgt("related", "zinc", "-t", themes, "--json").rows[0]
    assert graph["zinc"][best["word"]] == {
        "weight": best["score"],
        "rank": 1,
        **{k: v for k, v in best.items() if k not in ("word", "decision")},
    }
    assert (
        graph.nodes["zinc"]["community"]
        == kgt("community", "zinc", "-t", themes, "--json").rows[0]["id"]
    )


def test_a_backup_restores_whole(kgt, synced, database, tmp_path):
    kgt("accept", "zinc", "plum", "--synonym", "-t", synced)
    (tmp_path / "t.csv").write_text("child,parent\nzinc,metal\n")
    kgt("sync", "taxonomy", tmp_path / "t.csv", "-t", synced)
    kgt("export", "backup", "-o", backup := tmp_path / "b.jsonl", "-t", synced)
    assert kgt("restore", backup, "-t", f"{synced}-copy").status == 0
    assert dump(database, f"{synced}-copy") == dump(database, synced)
    whole = backup.read_text()
    damaged = [re.sub(r'(?<="modularity": )[^,]+', bad, whole) for bad in ("null", "NaN", '"NA"')]
    for text in ["".join(whole.splitlines(keepends=True)[:-3]), *damaged]:
        backup.write_text(text)
        assert "not a whole backup" in kgt("restore", backup).err
    assert dump(database, f"{synced}-copy") == dump(database, synced)
