"""The pretrained encoder: what it adds, what it must not overrule, and going without it."""

import json

import numpy as np
import pytest
from helpers import THEMES, documents, dump_without_tree, words_of, write_corpus

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.encoders import models, scales
from kg_thesaurus.errors import EncoderError
from kg_thesaurus.options import DEFAULT_ENCODER

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def loaded(name):
    try:
        return models.load(name, Progress())
    except EncoderError as error:
        pytest.skip(str(error))


@pytest.fixture
def run(kgt, name, monkeypatch):
    loaded(DEFAULT_ENCODER)
    monkeypatch.delenv("KGT_ENCODER")
    return lambda *arguments: kgt(*arguments, "-t", name)


def test_a_vector_does_not_depend_on_its_batch():
    encoder, texts = loaded(DEFAULT_ENCODER), ["car", "automobile", "a ripe banana", "pear"]
    vectors = encoder.encode(texts)
    assert np.array_equal(vectors[1], encoder.encode(texts[1:2])[0])
    assert vectors[0] @ vectors[1] > 0.8 > 0.5 > vectors[0] @ vectors[2]


def test_full_batches_stay_close_to_the_published_model(monkeypatch):
    encoder, texts = loaded(DEFAULT_ENCODER), " ".join(THEMES.values()).split() * 3
    vectors = encoder.encode(texts)
    assert np.array_equal(vectors[:20], [encoder.encode([text])[0] for text in texts[:20]])
    monkeypatch.setattr(scales, "by_token", lambda _: None)
    published = models._loaded.__wrapped__(DEFAULT_ENCODER, download=False)
    assert published.stamp != encoder.stamp
    assert (published.encode(texts) * vectors).sum(axis=1).mean() > 0.985


def test_it_places_rare_words_and_the_text_keeps_its_jargon(run, corpus):
    """Here `violin` is a metal and `zinc` an instrument, and `blorft` is a fruit."""
    swap = {"violin": "zinc", "zinc": "violin", "plum": "blorft"}
    themes = {k: " ".join(swap.get(w, w) for w in words.split()) for k, words in THEMES.items()}
    rows = [*documents(themes=themes), "Trumpet!", "Trumpet, yes."]
    corpus.write_text("\n".join(map(json.dumps, rows)))
    run("sync", "corpus", corpus)
    assert run("status", "--json").rows[0]["encoder"] == DEFAULT_ENCODER
    for word, theme in (("violin", "metal"), ("zinc", "music"), ("blorft", "fruit")):
        assert set(words_of(run("related", word, "-n", 8, "--json"))) < set(themes[theme].split())
    assert words_of(run("related", "trumpet", "--json"))[0] in THEMES["music"].split()
    edge = run("related", "pear", "--json").rows[0]
    assert run("similarity", "pear", edge["word"], "--json").rows[0]["value"] == pytest.approx(
        edge["score"]
    )


def test_cached_vectors_give_a_fresh_builds_graph(kgt, run, name, corpus, database):
    run("sync", "corpus", corpus)
    write_corpus(corpus, themes={**THEMES, "tools": "hammer saw drill chisel wrench"})
    run("sync")
    kgt("sync", "corpus", corpus, "-t", f"{name}-fresh")
    assert dump_without_tree(database, name) == dump_without_tree(database, f"{name}-fresh")


def test_when_the_model_cannot_be_had(kgt, run, name, corpus, monkeypatch):
    def absent(*_):
        raise EncoderError("The encoder cannot be downloaded.")

    run("sync", "corpus", corpus)
    assert "not a folder" in run("sync", "corpus", "--encoder", "./typo").err
    write_corpus(corpus, seed=1)
    monkeypatch.setattr(models, "load", absent)
    assert "Nothing was changed" in run("sync").err
    assert "from the text alone" in kgt("sync", "corpus", corpus, "-t", f"{name}-new").err
    assert run("sync", "corpus", "--encoder", "none").status == 0
    assert run("status", "--json").rows[0]["encoder"] == ""


@pytest.mark.slow
def test_a_multilingual_model_serves_japanese(kgt, name, tmp_path):
    loaded(MULTILINGUAL)
    (tmp_path / "t.txt").write_text(
        "\n".join(f"{w}。" for w in ["犬", "子犬", "銀行", "金融", "電車", "鉄道"]), "utf-8"
    )
    assert (
        kgt("sync", "corpus", tmp_path / "t.txt", "--encoder", MULTILINGUAL, "-t", name).status == 0
    )
    assert words_of(kgt("related", "電車", "-t", name, "--json"))[0] == "鉄道"
