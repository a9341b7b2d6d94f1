"""Fit the two models of termhood, and write them to kg_thesaurus/terms/.

    KGT_MANUALS=FOLDER python scripts/fit_termhood.py

The text's model is fitted on `term_labels.json`: model-labelled words of the texts in
`term_lists.py`, some taken whole and some as small samples of plain text. The authors' model is
fitted on the manuals' own indexes. `manual_words.json` gets the words that most of them use often.
"""

import json
import random
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import term_lists
from finder_inputs import analysed
from sklearn.linear_model import LogisticRegression
from term_lists import ROOT, TermList

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.sources.documents import Document, write_spool
from kg_thesaurus.terms import termhood
from kg_thesaurus.text.lookup import keys_of

SAMPLE_BYTES, SAMPLE_DOCUMENT = 330_000, 30_000
# Its bold words are functions, which its index of concepts leaves out.
UNEVEN_INDEX = "Octave"
UNLIKE_MANUALS = ("Python", "Octave", "R", "LilyPond", "LibreOffice shared en-US")
OFTEN = np.log(150)  # uses in a million words

Examples = tuple[np.ndarray, np.ndarray]  # words by features, and which of them are terms


def comparable(terms: Iterable[str]) -> list[str]:
    """Lemmatised, and without case."""
    return [key.lower() for key in keys_of([term.lower() for term in terms])]


def corpus_of(documents: Iterable[Document], min_count: int | None) -> Corpus:
    with tempfile.TemporaryDirectory() as folder:
        write_spool(path := Path(folder, "text.kgt-documents"), documents)
        return analysed(path, Path(folder, "shards"), min_count)


def plain_sample(text: TermList) -> Iterable[Document]:
    documents, size = list(text.documents), 0
    random.Random(0).shuffle(documents)
    for document in documents:
        yield Document(own := document.text[:SAMPLE_DOCUMENT])
        if (size := size + len(own.encode())) > SAMPLE_BYTES:
            return


def labelled(corpus: Corpus, labels: dict[str, list[str]]) -> Examples:
    terms, others = (np.isin(corpus.vocabulary.texts, labels[k]) for k in ("terms", "others"))
    return corpus.term_features[terms | others], terms[terms | others]


def indexed(corpus: Corpus, terms: set[str]) -> Examples:
    marked = termhood.is_marked(corpus.term_features)
    listed = np.isin(comparable(corpus.vocabulary.texts), comparable(terms))
    return corpus.term_features[marked], listed[marked]


def manual_words(manuals: Sequence[Corpus]) -> dict[str, float]:
    """By key: the median of its log frequencies in the manuals, if that is high."""
    column = termhood.FEATURES.index("frequency")
    tables = [
        dict(zip(c.vocabulary.keys, c.term_features[:, column], strict=True)) for c in manuals
    ]
    keys = sorted(set().union(*tables))
    medians = np.median([[table.get(key, 0) for key in keys] for table in tables], axis=0).tolist()
    return {key: round(own, 1) for key, own in zip(keys, medians, strict=True) if own >= OFTEN}


def examples() -> tuple[list[Examples], list[Examples], list[Corpus]]:
    """For the text's model and for the authors', and the manuals of unlike fields."""
    labels = json.loads((ROOT / "scripts" / "term_labels.json").read_text(encoding="utf-8"))
    of_text, of_authors, manuals = [], [], []
    for text in term_lists.all_texts():
        if text.name in labels:
            of_text.append(labelled(corpus_of(plain_sample(text), 1), labels[text.name]))
        if (whole := f"{text.name} (whole)") in labels or text.terms:
            corpus = corpus_of(text.documents, None)
            manuals += [corpus] if text.name in UNLIKE_MANUALS else []
            if whole in labels:
                of_text.append(labelled(corpus, labels[whole]))
            if text.terms and text.name != UNEVEN_INDEX:
                of_authors.append(indexed(corpus, text.terms))
    return of_text, of_authors, manuals


def fit(
    sets: Sequence[Examples], columns: Callable[[np.ndarray], termhood.Columns], weigh: str | None
) -> termhood.Logistic:
    features, truth = map(np.concatenate, zip(*sets, strict=True))
    names, values = zip(*columns(features), strict=True)
    fitted = LogisticRegression(C=0.3, solver="newton-cholesky", class_weight=weigh)
    fitted.fit(np.column_stack(values).astype(float), truth)
    weights = dict(zip(names, fitted.coef_[0].round(3).tolist(), strict=True))
    return termhood.Logistic(weights, round(float(fitted.intercept_[0]), 3))


if __name__ == "__main__":
    of_text, of_authors, manuals = examples()
    # An index lists only some of a manual's terms, so its few entries weigh as much as the rest.
    model = termhood.Model(
        fit(of_text, termhood.text_columns, None),
        fit(of_authors, termhood.author_columns, "balanced"),
    )
    folder = ROOT / "kg_thesaurus" / "terms"
    (folder / "termhood.json").write_text(json.dumps(asdict(model), indent=1) + "\n")
    (folder / "manual_words.json").write_text(json.dumps(manual_words(manuals)) + "\n")
