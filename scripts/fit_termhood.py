"""Fit the model of termhood to lists of terms, and write kg_thesaurus/terms/termhood.json.

    python scripts/fit_termhood.py

The lists are those of ACTER (Rigouts Terryn, Hoste and Lefever). `benchmarks/terms.py` fits without
each one to score it.
"""

import csv
import json
import os
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from finder_inputs import analysed
from sklearn.linear_model import LogisticRegression

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.terms.termhood import FITTED, Model, classes
from kg_thesaurus.text.lookup import keys_of

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("KGT_DATA", ROOT.parent / "shared" / "data"))
SETS = ("en_acter_corp", "en_acter_equi", "en_acter_wind")


class TermSet(NamedTuple):
    corpus: Corpus
    keys: list[str]  # of its words, made as the gold's are
    gold: set[str]


def comparable(terms: Iterable[str]) -> list[str]:
    """Lemmatised, and without case."""
    return [key.lower() for key in keys_of([term.lower() for term in terms])]


def load(name: str) -> TermSet:
    with tempfile.TemporaryDirectory() as folder:
        corpus = analysed(DATA / "terms" / name / "docs.jsonl.gz", Path(folder), 1)
    with (DATA / "terms" / name / "terms.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    gold = comparable(row["term"] for row in rows)
    return TermSet(corpus, comparable(corpus.vocabulary.texts), set(gold))


def fit(sets: Sequence[TermSet]) -> Model:
    features = np.concatenate([each.corpus.term_features for each in sets]).astype(float)
    crossed = (features[:, : len(FITTED), None] * classes(features)[:, None]).reshape(
        len(features), -1
    )
    truth = [key in each.gold for each in sets for key in each.keys]
    fitted = LogisticRegression(C=0.2, solver="newton-cholesky").fit(crossed, truth)
    weights = fitted.coef_.reshape(-1, 3).round(3).tolist()
    return Model(dict(zip(FITTED, weights, strict=True)), round(float(fitted.intercept_[0]), 3))


if __name__ == "__main__":
    model = json.dumps(asdict(fit(list(map(load, SETS))))).replace("], ", "],\n ")
    (ROOT / "kg_thesaurus" / "terms" / "termhood.json").write_text(model + "\n")
    print(model)
