"""Choose and group a corpus's documents by their fields, and find the terms of each part."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.errors import InputError, RefusedError
from kg_thesaurus.lookups.corpus_view import CorpusView
from kg_thesaurus.lookups.terms import Term
from kg_thesaurus.sources.inputs import enumeration
from kg_thesaurus.sources.tables import heading
from kg_thesaurus.text.normalise import fold

Where = Mapping[str, str | Sequence[str]]  # by field: a value, or several of which any will do
MOST_GROUPS = 1000
PRIOR = 0.1  # the whole corpus counts towards each group with this weight, against chance findings


def groups_by(view: CorpusView, field: str) -> dict[str, list[int]]:
    """The documents that have each value of a field.

    Besides its own fields, each document has `file` and `folder`.
    """
    corpus, groups, wanted = view.corpus(), defaultdict(list), heading(field)
    if wanted in view.groups:
        return view.groups[wanted]
    names: dict[str, str] = {}
    places = [{"file": p.name, "folder": p.parent.name} for p in map(PurePath, corpus.files)]
    everyone = np.arange(len(corpus.documents))
    for number, (file, document) in enumerate(
        zip(corpus.documents["file"].tolist(), corpus.read(everyone), strict=True)
    ):
        own = {**places[file], "id": document.id, "category": document.category}
        own |= document.fields or {}
        for name, values in own.items():
            if values and name not in names:
                names[name] = heading(name)
            if values and names[name] == wanted:
                for value in dict.fromkeys(values if isinstance(values, list) else [values]):
                    groups[value].append(number)
    if not groups:
        raise InputError(f"No document has the field '{field}'. They have: {', '.join(names)}.")
    return view.groups.setdefault(wanted, dict(groups))


def chosen_documents(view: CorpusView, where: Where | None) -> np.ndarray:
    """A mask of the documents that meet every condition. Values match whatever their case."""
    chosen = ~view.changes.gone
    for field, values in (where or {}).items():
        groups, fits = groups_by(view, field), np.zeros(len(chosen), bool)
        wanted = {fold(str(v)) for v in (values if isinstance(values, list | tuple) else [values])}
        fits[
            [number for value, own in groups.items() if fold(value) in wanted for number in own]
        ] = True
        if not fits.any():
            known = enumeration(sorted(groups))
            raise InputError(
                f"No document has {field} = {' or '.join(sorted(wanted))}. Values: {known}"
            )
        chosen &= fits
    return chosen


def terms_where(view: CorpusView, terms: Sequence[Term], n: int, where: Where) -> list[Term]:
    """The best terms of some documents, with their counts there.

    A term's termhood is lowered in the proportion in which it is rarer there than in the corpus.
    """
    corpus, terms, rows = _rows(view, terms)
    chosen, counts = chosen_documents(view, where), corpus.in_documents[rows]
    here, everywhere = counts @ chosen, np.maximum(counts.sum(axis=1), 1)
    share = (corpus.in_documents @ chosen).sum() / corpus.in_documents.sum()
    termhood = np.array([term.termhood or 0 for term in terms])
    termhood *= np.minimum(1, here / everywhere / max(share, 1e-12))
    documents = counts.sign() @ chosen
    return [
        replace(
            terms[i],
            termhood=round(termhood[i].item(), 4),
            count=int(here[i]),
            documents=int(documents[i]),
        )
        for i in np.argsort(-termhood, kind="stable")[:n]
        if here[i]
    ]


def compared(
    view: CorpusView, terms: Sequence[Term], n: int, field: str, where: Where | None
) -> list[Term]:
    """For each value of a field, the `n` terms that best tell its documents from the others.

    Keyness is the z-score of the log odds ratio with an informative prior (Monroe, Colaresi and
    Quinn 2008), on damped counts. Terms are ranked by that times the root of their termhood.
    """
    corpus, terms, rows = _rows(view, terms)
    chosen, counts = chosen_documents(view, where), corpus.in_documents[rows].tocsc()
    groups = {
        v: own
        for v, all_ in groups_by(view, field).items()
        if (own := [d for d in all_ if chosen[d]])
    }
    if not 2 <= len(groups) <= MOST_GROUPS:
        raise RefusedError(
            f"A comparison takes 2 to {MOST_GROUPS:,} groups; '{field}' has {len(groups):,}."
        )
    damped = counts.log1p()  # so that one long document does not speak for its group
    whole = damped @ chosen
    prior, termhood = PRIOR * whole + 0.01, np.array([term.termhood or 0 for term in terms])
    found = []
    for value, own in sorted(groups.items()):
        inside = damped[:, own].sum(axis=1)
        a, b = inside + prior, np.maximum(whole - inside, 0) + prior
        keyness = np.log(a / a.sum() / (b / b.sum())) / np.sqrt(1 / a + 1 / b)
        uses, documents = counts[:, own].sum(axis=1), counts[:, own].sign().sum(axis=1)
        found += [
            replace(
                terms[i],
                count=int(uses[i]),
                documents=int(documents[i]),
                group=value,
                keyness=float(keyness[i]),
            )
            for i in np.argsort(-keyness * np.sqrt(termhood), kind="stable")[:n]
            if keyness[i] > 0 and uses[i]
        ]
    return found


def _rows(view: CorpusView, terms: Sequence[Term]) -> tuple[Corpus, list[Term], list[int]]:
    corpus = view.corpus()
    rows = [view.corpus_row(term.word) for term in terms]
    known = [term for term, row in zip(terms, rows, strict=True) if row >= 0]
    return corpus, known, [row for row in rows if row >= 0]
