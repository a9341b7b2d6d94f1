"""Score any pair, or rank the whole vocabulary, by any measure."""

from dataclasses import dataclass

import numpy as np

from kg_thesaurus.graph.fields import Related
from kg_thesaurus.lookups.corpus_view import CorpusView
from kg_thesaurus.measures import registry
from kg_thesaurus.measures.evidence import UnavailableError


@dataclass(frozen=True)
class Similarity:
    """One measure's value for a pair."""

    measure: str
    value: float | None
    note: str | None = None  # why there is no value


def similarity(view: CorpusView, word: str, other: str, measure: str | None) -> list[Similarity]:
    """A pair's value by one measure, by `all`, or by the three that edges carry."""
    if measure not in (None, "all"):
        return [_value(view, registry.measure(measure).name, word, other)]
    found = []
    for name in registry.MEASURES if measure else ("score", "similarity", "chi2"):
        try:
            found.append(_value(view, name, word, other))
        except UnavailableError as error:
            found.append(Similarity(name, None, str(error.__cause__)))
    return found


def related(
    view: CorpusView, word: str, n: int, by: str, among: list[str] | None = None
) -> list[Related]:
    """The `n` words nearest to `word` by the measure `by`: of all words, or of those `among`."""
    measure, own = registry.measure(by), view.rows([word])[0]
    others = np.delete(np.arange(len(view.texts)), own)
    values = view.values(by, np.full(len(others), own), others)
    scored = np.flatnonzero(values >= 0 if measure.is_distance else values > 0)
    if among is not None:
        scored = scored[np.isin(others[scored], [view.numbers.get(text, -1) for text in among])]
    order = scored[np.argsort(values[scored] * (1 if measure.is_distance else -1), kind="stable")]
    decided = view.decisions_on(word)
    accepted = [
        text
        for text, decision in decided.items()
        if decision != "reject" and text in view.numbers and (among is None or text in among)
    ]
    texts = (view.texts[other] for other in others[order[: n + len(decided)]])
    chosen = [*accepted, *(text for text in texts if text not in decided)][:n]
    b = np.array([view.numbers[text] for text in chosen], np.int64)
    a = np.full(len(b), own)
    columns = (values[b - (b > own)], view.values("chi2", a, b), view.evidence.both(a, b))
    alike = view.values("similarity", a, b) if view.evidence.text else np.full(len(b), np.nan)
    return [
        Related(
            text,
            or_none(value) or 0,
            or_none(chi2),
            int(both),
            or_none(similarity),
            None,
            decided.get(text),
        )
        for text, value, chi2, both, similarity in zip(chosen, *columns, alike, strict=True)
    ]


def _value(view: CorpusView, measure: str, word: str, other: str) -> Similarity:
    a, b = (view.rows([text]) for text in (word, other))
    value = or_none(view.values(measure, a, b)[0])
    return Similarity(measure, value, "cannot score this pair" if value is None else None)


def or_none(value: float) -> float | None:
    """A plain float, or None for NaN."""
    return None if np.isnan(value) else float(value)
