"""WordNet as evidence: its senses, what it may not touch, and going without it."""

import json
import random

import finder_inputs
import pytest
from helpers import documents, http_server

from kg_thesaurus._runtime import folders
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import DownloadError
from kg_thesaurus.relations.wordnet import index


@pytest.fixture(scope="module", autouse=True)
def wordnet():
    try:
        return index.load(Progress())
    except DownloadError as error:
        pytest.skip(str(error))


def test_the_corpus_chooses_the_sense(tmp_path, monkeypatch):
    monkeypatch.setattr(finder_inputs, "FOLDER", tmp_path)
    others = {
        "music": "violin piano cello flute drum melody concert singer",
        "fruit": "apple pear banana cherry grape lemon melon peach",
    }
    both = " slope institution"
    weights = {}
    for meaning, words in (
        ("slope", "bank river water land slope incline side stream"),
        ("institution", "bank money deposit lending institution financial company loan"),
    ):
        themes = {
            **others,
            "own": words,
            "rest": "hammer saw drill" + both.replace(f" {meaning}", ""),
        }
        (path := tmp_path / f"{meaning}.jsonl").write_text(
            "\n".join(map(json.dumps, documents(themes=themes)))
        )
        inputs = finder_inputs.relation_inputs(path, encoder=None)
        above, numbers = sum(inputs.senses.above), inputs.corpus.numbers
        weights[meaning] = max(both.split(), key=lambda word: above[numbers["bank"], numbers[word]])
    assert weights == {"slope": "slope", "institution": "institution"}


def test_it_adds_relations_and_leaves_the_lists_alone(kgt, name, corpus):
    pick, rows = random.Random(0).choice, list(documents())
    for row in rows:
        row["text"] = row["text"].replace("violin", pick(["violin", "fiddle"]))
    corpus.write_text("\n".join(map(json.dumps, rows)))

    def synced(*options):
        stages = kgt("sync", "corpus", corpus, *options, "-t", name, "--json").rows[0]["seconds"]
        found = kgt("relations", "-t", name, "--json").rows
        known = {(r["word1"], r["relation"], r["word2"]) for r in found if "WordNet" in r["reason"]}
        return stages, kgt("export", "csv", "-t", name).out, known

    _, lists, known = synced()
    assert not known  # the encoder is none
    stages, same_lists, known = synced("--wordnet")
    assert same_lists == lists and "Finding neighbours" not in stages
    assert ("copper", "broader", "metal") in known
    assert known & {("fiddle", "synonym", "violin"), ("violin", "synonym", "fiddle")}


def test_when_it_cannot_be_had(kgt, name, corpus, monkeypatch, tmp_path):
    kgt("sync", "corpus", corpus, "--wordnet", "-t", name)
    corpus.write_text("\n".join(map(json.dumps, documents(seed=1))))
    monkeypatch.setenv("KGT_DOWNLOADS", str(tmp_path / "downloads"))
    with http_server(lambda _: (200, b"not the jar")) as mirror:
        monkeypatch.setenv("KGT_MAVEN_URL", mirror)
        assert "Nothing was changed" in kgt("sync", "-t", name).err
        new = kgt("sync", "corpus", corpus, "--wordnet", "-t", f"{name}-new")
        assert new.status == 0 and "without WordNet" in new.err
        assert kgt("sync", "corpus", "--no-wordnet", "-t", name).status == 0
    assert kgt("status", "-t", name, "--json").rows[0]["lexicon"] == ""


@pytest.mark.slow
def test_a_damaged_index_is_made_again(wordnet):
    for path in (folders.downloads() / "wordnet").glob("*.npz"):
        path.write_bytes(path.read_bytes()[:100_000])
    assert index.load(Progress()).lemmas == wordnet.lemmas
