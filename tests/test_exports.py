import csv
import json
import logging
import re

import networkx as nx
import pytest
import requests
import servers
from helpers import INPUTS, dump, shared_texts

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


def hits(url, body):
    reply = requests.post(f"{url}/_search", json={**body, "size": 99}, timeout=30).json()
    return [hit["_source"]["text"] for hit in reply["hits"]["hits"]]


@pytest.mark.parametrize("format_", sorted(FORMATS))
def test_the_same_thesaurus_gives_the_same_bytes(kgt, name, corpus, export, format_):
    copies = []
    for _ in range(2):
        kgt("sync", "corpus", corpus, "-t", name)
        copies.append(export(name, format_).read_bytes())
        kgt("drop", name, "--yes")
    assert copies[0] == copies[1] and b"violin" in copies[0]


@pytest.mark.parametrize(
    ("file", "words"), [("awkward-terms.csv", AWKWARD), ("missing-value-words.csv", MISSING)]
)
def test_words_stay_text(kgt, name, export, file, words):
    rdflib = pytest.importorskip("rdflib")
    kgt("sync", "counts", INPUTS / file, "-t", name)
    assert set(nx.read_graphml(export(name, "graphml"))) == words
    labels = dict(
        rdflib.Graph()
        .parse(export(name, "skos"), format="turtle")
        .subject_objects(rdflib.SKOS.prefLabel)
    )
    assert len(labels) == 8 and set(map(str, labels.values())) == words
    assert all(
        label.language == ("ja" if str(label) == "蓄電池" else "en") for label in labels.values()
    )
    rows = csv.DictReader(export(name, "csv").read_text("utf-8-sig").splitlines())
    assert {row["word1"] for row in rows} == {"'" + w if w == "=SUM(A1)" else w for w in words}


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
        "rank": 1,
        **{k: v for k, v in best.items() if k not in ("word", "decision")},
    }
    assert (
        graph.nodes["zinc"]["community"]
        == kgt("community", "zinc", "-t", themes, "--json").rows[0]["id"]
    )


def test_only_marked_pairs_become_equivalences(kgt, synced, export):
    kgt("accept", "zinc", "plum", "--synonym", "-t", synced)
    rules = [line for line in export(synced, "solr").read_text().splitlines() if line[0] != "#"]
    assert [rule for rule in rules if "=>" not in rule] == ["plum, zinc"]
    assert max(rule.count(",") for rule in rules) == 5
    assert "zinc =>\n  SYNONYM(0.9): plum\n  SYNONYM(0." in export(synced, "querqy").read_text()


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


def test_awkward_rules_load_in_opensearch(kgt, name, export, opensearch, tmp_path):
    (address, config), url = opensearch, f"{opensearch[0]}/{name}"
    more = "percent,%,9\ntestament,will,9\nloan,line of credit,9\n#tag,back\\slash,9\n"
    more += "国際宇宙ステーション,宇宙飛行士,9\n"
    (tmp_path / "c.csv").write_text(
        (INPUTS / "awkward-terms.csv").read_text("utf-8") + more, "utf-8"
    )
    kgt("sync", "counts", tmp_path / "c.csv", "-t", name)
    assert "(1) %" in kgt("export", "solr", "-o", config / f"{name}.txt", "-t", name).err
    pairs = {
        "solar panel": "蓄電池",
        '3.5" disk': "I/O",
        "C#": "=SUM(A1)",
        "salt, coarse": "a=>b",
        "testament": "will",
        "loan": "line of credit",
        "#tag": "back\\slash",
        "宇宙飛行士": "国際宇宙ステーション",
    }
    from_file = json.loads(export(name, "opensearch", "--synonyms-path", f"{name}.txt").read_text())
    for place, body in (
        (url, from_file),
        (f"{address}/{name}-inline", json.loads(export(name, "opensearch").read_text())),
    ):
        servers.index(place, pairs.values(), body)
        for word, other in pairs.items():
            assert hits(place, {"query": {"match": {"text": word}}}) == [other]
        assert hits(place, {"query": {"match": {"text": "C"}}}) == []


@pytest.mark.parametrize(("corpus_name", "word"), [("en_bbc", "film"), ("ja_wikinews", "地震")])
def test_a_corpus_expands_searches_in_opensearch(
    kgt, name, export, opensearch, shared, tmp_path, corpus_name, word
):
    (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, shared_texts(corpus_name, 900))))
    kgt("sync", "corpus", tmp_path / "c.jsonl", "-t", name)
    related = [row["word"] for row in kgt("related", word, "-n", 5, "-t", name, "--json").rows]
    other = next(text for text in related if not set(word) <= set(text))
    url, plain = f"{opensearch[0]}/{name}", f"{opensearch[0]}/{name}-plain"
    export(name, "solr").rename(opensearch[1] / f"{name}.txt")
    servers.index(
        url,
        [other],
        json.loads(export(name, "opensearch", "--synonyms-path", f"{name}.txt").read_text()),
    )
    assert hits(url, {"query": {"match": {"text": word}}}) == [other]

    servers.index(plain, [other, *[word] * 50])  # a rare related term still ranks below
    assert hits(plain, kgt("expand", word, "--format", "opensearch", "-t", name).rows)[-1] == other
    lucene = kgt("expand", word, "--format", "lucene", "-t", name).out
    assert other in hits(plain, {"query": {"query_string": {"query": lucene}}})
