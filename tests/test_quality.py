"""The ranking: its quality on real gold, its weights, and the script that fits them."""

from dataclasses import replace

import fit_ranking
import numpy as np
import pytest

from kg_thesaurus.measures import data_split
from kg_thesaurus.measures.weights import Weights, shipped_weights

# On en_bbc, where it has the words. Each floor is about 5% below the measured figure.
FLOORS = {
    ("en_battig", "precision where covered"): {"score": 0.131, "similarity": 0.158},
    ("en_men", "spearman where scored"): {"score": 0.245, "similarity": 0.357},
}


def test_lists_and_pair_scores_agree_with_real_gold(shared, name, kgt):
    assert kgt("sync", "corpus", shared / "corpora" / "en_bbc.jsonl.gz", "-t", name).status == 0
    for (gold, figure), floors in FLOORS.items():
        rows = kgt("evaluate", "gold", shared / "gold" / f"{gold}.tsv", "-t", name, "--json").rows
        found = {row["measure"]: row[figure] for row in rows if figure in row}
        for measure, floor in floors.items():
            assert found[measure] >= floor, (gold, measure)


def test_tuning_and_testing_share_no_data():
    assert not data_split.names(data_split.TUNING) & data_split.names(data_split.TESTING)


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
