"""The ranking: its quality on real gold, its weights, and the script that fits them."""

from dataclasses import replace

import finder_inputs
import fit_ranking
import numpy as np
import pytest
from helpers import THEMES

from kg_thesaurus.measures.weights import Weights, shipped_weights
from kg_thesaurus.options import DEFAULT_ENCODER

# On en_bbc, where it has the words. Each floor is about 5% below the measured figure.
FLOORS = {
    "none": {
        ("en_battig", "precision where covered"): {"score": 0.131, "similarity": 0.158},
        ("en_men", "spearman where scored"): {"score": 0.245, "similarity": 0.357},
    },
    DEFAULT_ENCODER: {
        ("en_battig", "precision where covered"): {"score": 0.25, "similarity": 0.255},
        ("en_men", "spearman where scored"): {"score": 0.61, "similarity": 0.68},
    },
}


def test_lists_and_pair_scores_agree_with_real_gold(shared, name, kgt, monkeypatch):
    monkeypatch.delenv("KGT_ENCODER")
    corpus = shared / "corpora" / "en_bbc.jsonl.gz"
    for encoder, options in ((DEFAULT_ENCODER, ()), ("none", ("--encoder", "none"))):
        assert kgt("sync", "corpus", corpus, *options, "-t", name).status == 0
        for (gold, figure), floors in FLOORS[encoder].items():
            path = shared / "gold" / f"{gold}.tsv"
            rows = kgt("evaluate", "gold", path, "-t", name, "--json").rows
            found = {row["measure"]: row[figure] for row in rows if figure in row}
            assert all(found[measure] >= floors[measure] for measure in floors), (encoder, found)


def test_a_fit_does_not_depend_on_the_shipped_weights(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(finder_inputs, "FOLDER", tmp_path / "inputs")
    rows = (f"{theme},{word}\n" for theme, words in THEMES.items() for word in words.split())
    (tmp_path / "gold.csv").write_text("group,word\n" + "".join(rows))

    def fitted():
        files = {"--corpus": corpus, "--gold": tmp_path / "gold.csv", "--output": tmp_path / "w"}
        fit_ranking.main([str(part) for option in files.items() for part in option])
        return Weights.from_json((tmp_path / "w").read_text())

    first, shipped = fitted(), shipped_weights()
    other = replace(shipped, evidence=dict.fromkeys(shipped.evidence, 0.01))
    monkeypatch.setattr(fit_ranking, "shipped_weights", lambda encoder: other)
    assert fitted() == first
    assert first.evidence.keys() == shipped.evidence.keys() and first not in (shipped, other)


def test_fitting_refuses_testing_data(capsys):
    with pytest.raises(SystemExit):
        fit_ranking.main(["--corpus", "en_bbc.jsonl.gz", "--gold", "en_battig.tsv"])
    assert "kept for testing: en_battig" in capsys.readouterr().err


def test_weights_survive_json():
    assert Weights.from_json(shipped_weights().to_json()) == shipped_weights()


def test_fitting_finds_a_weight_for_a_new_feature():
    shipped, random = shipped_weights(), np.random.default_rng(0)
    names = [*shipped.evidence, *shipped.factors, *shipped.association, "novel"]
    features = {name: 0.3 * random.random(500) for name in names}
    truth = features["novel"] + shipped.similarity(features)
    task = fit_ranking.Task("made up", features, truth=truth)
    start = replace(shipped, evidence=shipped.evidence | {"novel": 0.0})
    fitted = fit_ranking.fit([task], start)
    assert fitted.evidence["novel"] > 0
    assert task.figure(task.values(fitted)[1]) > task.figure(task.values(start)[1]) + 0.1
