"""Fit the model of termhood to lists of terms, and write kg_thesaurus/terms/termhood.json.

    python scripts/fit_termhood.py

The lists are ACTER (Rigouts Terryn and others) and ACL RD-TEC 2.0 (QasemiZadeh and Schumann). Named
entities are fitted as non-terms. `benchmarks/terms.py` fits without each set to score that set.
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
from sklearn.linear_model import LogisticRegression

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.corpus import shards, stream, vocabulary
from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.sources.documents import Reading
from kg_thesaurus.sources.inputs import open_inputs
from kg_thesaurus.terms.termhood import FEATURES, Model
from kg_thesaurus.text.lookup import keys_of

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("KGT_DATA", ROOT.parent / "shared" / "data"))
SETS = ("en_acter_corp", "en_acter_equi", "en_acter_wind", "en_aclrdtec2")


class TermSet(NamedTuple):
    corpus: Corpus
    keys: list[str]  # of its words, made as the gold's are
    gold: set[str]
    names: set[str]  # the named entities among the gold


def analysed(path: Path, folder: Path, min_count: int | None = None) -> Corpus:
    """The corpus that a sync would make of a file. Its shards go in `folder`."""
    with open_inputs([path], Reading(), Progress()) as files:
        analysis = shards.analyse(files, Reading(), "words", folder, Workers(), Progress())
        text = stream.join(files, analysis.shards, folder)
    return vocabulary.build_corpus(text, WordSettings(min_count))


def comparable(terms: Iterable[str]) -> list[str]:
    """Lemmatised, and without case."""
    return [key.lower() for key in keys_of([term.lower() for term in terms])]


def load(name: str) -> TermSet:
    with tempfile.TemporaryDirectory() as folder:
        corpus = analysed(DATA / "terms" / name / "docs.jsonl.gz", Path(folder), 1)
    with (DATA / "terms" / name / "terms.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    gold = comparable(row["term"] for row in rows)
    names = {key for key, row in zip(gold, rows, strict=True) if row["label"] == "Named_Entity"}
    return TermSet(corpus, comparable(corpus.vocabulary.texts), set(gold), names)


def fit(sets: Sequence[TermSet]) -> Model:
    features = np.concatenate([each.corpus.term_features for each in sets]).astype(float)
    truth = [key in s.gold and key not in s.names for s in sets for key in s.keys]
    fitted = LogisticRegression(C=0.1, max_iter=5000).fit(features, truth)
    weights = dict(zip(FEATURES, fitted.coef_[0].round(3).tolist(), strict=True))
    return Model(weights, round(float(fitted.intercept_[0]), 3))


if __name__ == "__main__":
    model = json.dumps(asdict(fit(list(map(load, SETS)))), indent=2)
    (ROOT / "kg_thesaurus" / "terms" / "termhood.json").write_text(model + "\n")
    print(model)
