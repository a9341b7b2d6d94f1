"""The English part-of-speech tagger."""

import pytest
import train_tagger

from kg_thesaurus.text.english.tagger import tag
from kg_thesaurus.text.tokens import tokenise


def tags(*sentences):
    rows = [[(token, "other") for token in row] for row in tokenise(list(sentences))]
    return "".join("NPVAR-"[t] for t in tag(*train_tagger.arrays(rows)[:3]))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The operating system quickly creates a materialized view.", "-ANRV-AN-"),
        ("Heart failure causes severe pain.", "NNVAN-"),
        ("The query plan uses a table scan.", "-NNV-NN-"),
        ("An operator class is defined in London.", "-NN-V-P-"),
        ("We used computed tomography.", "-VAN-"),
        ("This is a method for machine learning.", "---N-NN-"),
        ("The cost of wind turbine blade testing is high.", "-N-NNNN-A-"),
        ("Treatment of Acute Myocardial Infarction", "N-AAN"),
        ("TREATMENT OF CHRONIC HEART FAILURE", "N-ANN"),
    ],
)
def test_sentences(sentence, expected):
    assert tags(sentence) == expected


def test_sentences_are_tagged_apart():
    assert tags("They want to", "", "table scan") == tags("They want to") + tags("table scan")


def test_other_scripts_get_some_tag():
    assert len(tags("İstanbul Привет 😀")) == 3


def test_held_out_accuracy(shared):
    assert train_tagger.accuracy(train_tagger.treebank(shared)[1]) > 0.94
