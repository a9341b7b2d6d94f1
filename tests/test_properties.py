"""Seeded property tests against the real server."""

import csv
import io
import json

import networkx as nx
import pytest
from helpers import documents, dump, write_counts
from hypothesis import given, settings
from hypothesis import strategies as st

from kg_thesaurus import Thesaurus, sync
from kg_thesaurus.corpus import shards
from kg_thesaurus.sources.reviews import guarded
from kg_thesaurus.text.normalise import fold, tidy

_words = st.text(min_size=1, max_size=12).map(tidy).filter(fold)


@settings(max_examples=20)
@given(st.lists(_words, min_size=2, max_size=30, unique_by=fold))
def test_any_word_survives_sync_lookup_and_export(name, tmp_path, words):
    rdflib = pytest.importorskip("rdflib")
    with (path := tmp_path / "c.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [(words[0], word, 5) for word in words[1:]]
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([("word1", "word2", "count"), *rows])
    sync.counts(path, sync.Target(name, replace=True))

    with Thesaurus.open(name) as source:
        assert {item.word for item in source.related(words[0], 99)} == set(words[1:])
        assert all(source.related(word)[0].word == words[0] for word in words[1:])
        for format_ in ("csv", "graphml", "skos"):
            source.export(format_, tmp_path / format_)
    table = csv.reader(io.StringIO((tmp_path / "csv").read_text("utf-8-sig")))
    assert {row[0] for row in list(table)[1:]} == set(map(guarded, words))
    assert set(nx.read_graphml(tmp_path / "graphml")) == set(words)
    graph = rdflib.Graph().parse(tmp_path / "skos", format="turtle")
    concepts = graph.subjects(rdflib.RDF.type, rdflib.SKOS.Concept)
    labels = [label for one in concepts for label in graph.objects(one, rdflib.SKOS.prefLabel)]
    assert set(map(str, labels)) == set(words)


@settings(max_examples=8)
@given(
    st.lists(
        st.tuples(st.integers(0, 3), st.integers(8, 25), st.booleans()), min_size=2, max_size=4
    )
)
def test_any_series_of_syncs_equals_a_fresh_one(name, tmp_path, database, series):
    for seed, size, plain in series:
        path, clustering = (
            write_counts(tmp_path / "c.csv", seed, size),
            sync.ClusterOptions(plain=plain),
        )
        sync.counts(path, sync.Target(name, True, clustering, clear=("all",)))
    sync.counts(path, sync.Target(f"{name}-fresh", True, clustering))
    assert dump(database, name) == dump(database, f"{name}-fresh")
    sync.drop(f"{name}-fresh")


@settings(max_examples=4)
@given(st.randoms(use_true_random=True), st.integers(1, 9), st.sampled_from([2, 3]))
def test_files_their_order_and_workers_change_nothing(
    name, tmp_path_factory, database, themes, monkeypatch, chance, files, workers
):
    monkeypatch.setattr(shards, "TASK_BYTES", 5000)
    lines, folder = [json.dumps(d) + "\n" for d in documents()], tmp_path_factory.mktemp("split")
    chance.shuffle(lines)
    paths = [folder / f"{number}.jsonl" for number in chance.sample(range(99), files)]
    for number, path in enumerate(paths):
        path.write_text("".join(lines[number::files]))
    sync.corpus(paths, sync.CorpusOptions(workers=workers), sync.Target(name, replace=True))
    assert dump(database, name) == dump(database, themes)


@pytest.mark.slow
def test_the_number_of_workers_changes_nothing_in_real_text(name, database, shared):
    for workers in (1, 3):
        paths, options = [shared / "corpora" / "en_bbc.jsonl.gz"], sync.WordSettings(min_count=40)
        sync.corpus(
            paths, sync.CorpusOptions(options, workers=workers), sync.Target(f"{name}-{workers}")
        )
    assert dump(database, f"{name}-1") == dump(database, f"{name}-3")
