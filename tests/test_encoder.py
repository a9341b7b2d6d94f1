"""The pretrained encoder: what it adds, what it must not overrule, and going without it."""

import hashlib
import json
import shutil

import numpy as np
import pytest
from helpers import (
    THEMES,
    documents,
    dump_without_tree,
    finish,
    http_server,
    spawn,
    words_of,
    write_corpus,
)

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.encoders import model_files, models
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
    monkeypatch.setattr(models, "_rescaled", lambda _: None)
    published = models.Encoder(DEFAULT_ENCODER, model_files.cached(DEFAULT_ENCODER))
    assert 0.985 < (published.encode(texts) * vectors).sum(axis=1).mean() < 0.9999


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


def test_a_damaged_copy_is_fetched_again_and_the_hub_is_told_nothing(run, name, corpus, tmp_path):
    files, asked = model_files.cached(DEFAULT_ENCODER), []
    content = {path.name: path.read_bytes() for path in files.paths}

    def hub(request):
        asked.append((request.path, dict(request.headers)))
        body = content[request.path.rpartition("/")[2]]
        digest = hashlib.sha256(body) if request.path.endswith("onnx") else hashlib.sha1(body)
        headers = {"ETag": digest.hexdigest(), "X-Repo-Commit": DEFAULT_ENCODER.partition("@")[2]}
        return 200, body, headers

    def sync():
        secrets = {"HF_TOKEN": "hf_not_for_public_models", "AI_AGENT": "private-tool"}
        places = {"HF_ENDPOINT": url, "HF_HUB_CACHE": str(tmp_path / "hub")}
        command = ("sync", "corpus", corpus, "--replace", "-t", name)
        status, _, err = finish(spawn(*command, env=secrets | places))
        assert status == 0 and "text alone" not in err, err
        return "Downloading the encoder" in err

    with http_server(hub) as url:
        assert sync()
        for file, damage in (
            ("model_quantized.onnx", lambda whole: whole[:-9000] + bytes(99) + whole[-8901:]),
            ("tokenizer.json", lambda whole: whole[:1000]),
        ):
            [copy] = (tmp_path / "hub").glob(f"*/snapshots/**/{file}")
            copy.write_bytes(damage(content[file]))
            assert sync() and copy.read_bytes() == content[file]
        asked_before = len(asked)
        assert not sync() and len(asked) == asked_before
    assert all("/resolve/" in path for path, _ in asked)
    assert "hf_not" not in str(asked) and "agent/" not in str(asked)


def test_vectors_follow_a_model_that_changes_in_its_folder(
    kgt, run, name, corpus, database, tmp_path
):
    (folder := tmp_path / "model").mkdir()
    for path in model_files.cached(DEFAULT_ENCODER).paths:
        shutil.copyfile(path, folder / path.name)
    run("sync", "corpus", corpus, "--encoder", folder)
    before = dump_without_tree(database, name)
    text = (folder / "tokenizer.json").read_text("utf-8")
    swapped = text.replace('"zinc"', "\0").replace('"pear"', '"zinc"').replace("\0", '"pear"')
    (folder / "tokenizer.json").write_text(swapped, "utf-8")
    run("sync")
    kgt("sync", "corpus", corpus, "--encoder", folder, "-t", f"{name}-fresh")
    assert (
        before != dump_without_tree(database, name) == dump_without_tree(database, f"{name}-fresh")
    )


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
