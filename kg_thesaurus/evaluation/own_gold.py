"""Score a thesaurus against a user's gold. A word that it lacks counts as a miss."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from kg_thesaurus.evaluation.scores import Row, score_clustering, score_list, spearman
from kg_thesaurus.graph.owned import batches
from kg_thesaurus.graph.words import resolve
from kg_thesaurus.measures import registry
from kg_thesaurus.sources.gold import Gold
from kg_thesaurus.thesaurus import STORED_MEASURES, Thesaurus


def evaluate(source: Thesaurus, gold: Gold, measures: Sequence[str] = (), n: int = 10) -> list[Row]:
    """Rows of scores: correlation for scored pairs, and lists and communities for groups."""
    known = resolve(source.database, source.header, gold.words)
    measures = measures or [
        m for m in STORED_MEASURES if source.header.has_text or m != "similarity"
    ]
    rows = [_pairs(source, gold, known, measure) for measure in measures if gold.scored]
    if gold.groups:
        rows += [_lists(source, gold, known, measure, n) for measure in measures]
        rows += _levels(source, gold, known)
    return rows


def _pairs(source: Thesaurus, gold: Gold, known: Mapping[str, str], measure: str) -> Row:
    view = source.corpus_view()
    numbers = {word: view.numbers[text] for word, text in known.items()}
    a, b = np.array([[numbers.get(word, -1) for word in row[:2]] for row in gold.scored]).T
    have, values = (a >= 0) & (b >= 0), np.full(len(a), np.nan)
    values[have] = registry.measure(measure).closeness(view.evidence, a[have], b[have])
    wanted, scored = np.array([row[2] for row in gold.scored]), ~np.isnan(values)
    return {
        "table": "Scored pairs",
        "measure": measure,
        "pairs": len(a),
        "coverage": float(scored.mean()),
        "spearman": spearman(values, wanted),
        "spearman where scored": spearman(values[scored], wanted[scored]),
    }


def partners(gold: Gold, known: Mapping[str, str]) -> dict[str, list[set[str]]]:
    """For each gold word, by its text in the thesaurus if it has one: the groups that it is in."""
    groups = defaultdict(list)
    for words in gold.groups.values():
        if len(members := {known.get(word, word) for word in words}) > 1:
            for word in members:
                groups[word].append(members)
    return groups


def _lists(source: Thesaurus, gold: Gold, known: Mapping[str, str], measure: str, n: int) -> Row:
    groups = partners(gold, known)
    present = sorted(groups.keys() & known.values())
    totals = np.zeros(3)
    for page in batches(present, 1000):
        stored = source.related_many(page, n, measure) if measure in STORED_MEASURES else {}
        for word in page:
            items = stored[word] if stored else source.related(word, n, measure)
            ranked = [item.word for item in items] + [None] * (n - len(items))
            totals += score_list(ranked, set().union(*groups[word]) - {word})
    precision, recall, inverse_rank = (totals / max(1, len(groups))).tolist()
    return {
        "table": f"Lists of {n}",
        "measure": measure,
        "words": len(groups),
        "coverage": len(present) / max(1, len(groups)),
        "precision": precision,
        "recall": recall,
        "inverse rank": inverse_rank,
        "precision where covered": float(totals[0]) / max(1, len(present)),
    }


def _levels(source: Thesaurus, gold: Gold, known: Mapping[str, str]) -> list[Row]:
    """Each level of the tree, on the covered words that are in just one group."""
    paths: dict[str | None, tuple[str, ...]] = {None: ()}
    homes = {}
    for community in source.communities():
        paths[community.id] = (*paths[community.parent], community.id)
        homes.update(dict.fromkeys(community.words, paths[community.id]))
    single = {
        w: id(own[0]) for w, own in partners(gold, known).items() if len(own) == 1 and w in homes
    }
    wanted = np.unique(list(single.values()), return_inverse=True)[1]
    rows = []
    for level in range(1, max((len(homes[word]) for word in single), default=0) + 1):
        labels = np.unique([homes[word][:level][-1] for word in single], return_inverse=True)[1]
        rows.append({"table": "Communities", "level": level, **score_clustering(labels, wanted)})
    return rows
