"""The experiments of Sakaki, Matsuo and Ishizuka: Tables 11 to 17, and time against size."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg_thesaurus.clustering import methods
from kg_thesaurus.clustering.greedy import newman
from kg_thesaurus.evaluation import word_groups
from kg_thesaurus.evaluation.scores import Row, score_clustering, score_list
from kg_thesaurus.evaluation.word_groups import GoldSet
from kg_thesaurus.graph.words import resolve
from kg_thesaurus.lookups.corpus_view import CorpusView
from kg_thesaurus.measures import registry
from kg_thesaurus.measures.counts import Counts
from kg_thesaurus.measures.evidence import Evidence
from kg_thesaurus.options import LINKAGES, ClusterOptions
from kg_thesaurus.sources.gold import Gold
from kg_thesaurus.text.parts_of_speech import PartOfSpeech

MEASURES = ("cosine", "pmi", "jaccard", "chi2", "score")
TOP, DENSITY = 9, 0.3
SIZES = (125, 250, 500, 1000, 2000, 4029)


class Rival(NamedTuple):
    """An existing thesaurus, which only says whether two words are related."""

    name: str
    words: set[int]
    related: Callable[[np.ndarray], np.ndarray]  # for some words, a square matrix of flags


def on_categories(source: CorpusView, measures: Sequence[str] = ()) -> list[Row]:
    """Tables 11, 12, 15 and 17, with gold drawn from the documents' categories."""
    corpus = source.whole_corpus()
    labels = [document.category for document in corpus.read(np.arange(len(corpus.documents)))]
    nouns = np.flatnonzero(corpus.pos[: corpus.size] <= PartOfSpeech.NAME)
    sets = word_groups.from_categories(source.evidence.documents_of, labels, nouns)
    return _tables(source, list(sets), measures or MEASURES, [], (11, 12, 15))


def on_thesaurus(
    source: CorpusView, gold: Gold, measures: Sequence[str] = (), flat: Gold | None = None
) -> list[Row]:
    """Tables 13, 14, 16 and 17, with gold from a thesaurus.

    A loaded taxonomy and the `flat` thesaurus compete. Words that either lacks are dropped.
    """
    source.whole_corpus()
    rivals = [_flat(_numbered(source, flat))] if flat else []
    groups = _numbered(source, gold)
    if source.header.concepts:
        rivals.append(_taxonomy(source, np.array(sorted(set().union(*groups)), np.int64)))
    groups = [[w for w in group if all(w in rival.words for rival in rivals)] for group in groups]
    sets = word_groups.from_groups(source.evidence.documents_of, groups)
    return _tables(source, list(sets), measures or MEASURES, rivals, (13, 14, 16))


def timing(source: CorpusView) -> list[Row]:
    """Newman's method on the χ² graph of the most frequent words, counted in documents."""
    size, rows = source.whole_corpus().size, []
    newman(np.ones((2, 2)))  # loads the kernels
    for n in sorted({min(n, size) for n in SIZES}):
        evidence = Evidence(Counts.from_incidence(source.evidence.documents_of[:n].T))
        graph = sparse.csr_array(_matrix(evidence, "chi2", np.arange(n)) > 0)
        start = time.perf_counter()
        clusters = int(newman(graph).labels.max()) + 1
        result = {
            "edges": graph.nnz // 2,
            "clusters": clusters,
            "seconds": time.perf_counter() - start,
        }
        rows.append({"table": "Time against size", "words": n, **result})
    return rows


def _matrix(evidence: Evidence, measure: str, words: np.ndarray) -> np.ndarray:
    """Closeness among words, with -inf on the diagonal and where the measure cannot score."""
    a, b = np.triu_indices(len(words), 1)
    values = registry.measure(measure).closeness(evidence, words[a], words[b])
    matrix = np.full((len(words), len(words)), -np.inf)
    matrix[a, b] = matrix[b, a] = np.nan_to_num(values, nan=-np.inf)
    return matrix


def _tables(
    source: CorpusView,
    sets: Sequence[GoldSet],
    measures: Sequence[str],
    rivals: Sequence[Rival],
    numbers: tuple[int, int, int],
) -> list[Row]:
    lists: dict[str, list[np.ndarray]] = {}
    clusterings: dict[tuple[str, str], list[Row]] = {}
    with source.progress.stage("Running the experiments", len(sets)) as advance:
        for gold in sets:
            for name in (registry.measure(measure).name for measure in measures):
                own = name in registry.ON_COUNTS + registry.ON_DOCUMENTS
                where = (
                    (gold.evidence, np.arange(len(gold.words)))
                    if own
                    else (source.evidence, gold.words)
                )
                matrix = _matrix(where[0], name, where[1])
                best = np.argsort(-matrix, axis=1, kind="stable")[:, : min(TOP, len(matrix) - 1)]
                lists.setdefault(name, []).append(_score_lists(best, gold.groups))
                for method, result in _clusterings(name, matrix, gold.groups):
                    clusterings.setdefault((name, method), []).append(result)
            for rival in rivals:
                flags = rival.related(gold.words) & ~np.eye(len(gold.words), dtype=bool)
                scored = _score_lists(map(np.flatnonzero, flags), gold.groups)
                lists.setdefault(rival.name, []).append(scored)
            advance(1)

    ranked = {name: runs for name, runs in lists.items() if name in registry.MEASURES}
    rows = _by_set(f"Table {numbers[0]}: precision of the top nine", _column(lists, 0))
    rows += _by_set("Recall of the top nine", _column(lists, 1))
    rows += _by_set(f"Table {numbers[1]}: inverse rank", _column(ranked, 2))
    means = [
        {
            "measure": name,
            "method": method,
            **{k: float(np.mean([r[k] for r in runs])) for k in runs[0]},
        }
        for (name, method), runs in clusterings.items()
    ]
    fixed = [row for row in means if row["method"] in (*LINKAGES, "newman")]
    rows += [
        {"table": f"Table {numbers[2]}: clustering, to the number of groups", **r} for r in fixed
    ]
    stopping = [
        r for r in means if r["measure"] in ("chi2", "score") and r["method"] not in LINKAGES
    ]
    rows += [
        {"table": "Table 17: with the number of groups, or stopping by itself", **r}
        for r in stopping
    ]
    counts = {
        f"{name}, {method}": [run["clusters"] for run in runs]
        for (name, method), runs in clusterings.items()
        if method not in (*LINKAGES, "newman")
    }
    return rows + _by_set("Clusters found", {"gold": [len(set(g.groups)) for g in sets], **counts})


def _clusterings(name: str, matrix: np.ndarray, groups: np.ndarray) -> Iterator[tuple[str, Row]]:
    k = len(set(groups))
    ways = {
        linkage: ClusterOptions(clusters=k, linkage=linkage, density=DENSITY)
        for linkage in LINKAGES
    }
    ways["newman"] = ClusterOptions(clusters=k, plain=True, density=DENSITY)
    ways["newman by itself"] = ClusterOptions(plain=True, density=DENSITY)
    if name == "score":
        ways = {"default": ClusterOptions()}
    graph = sparse.csr_array(np.maximum(matrix, 0))
    for method, options in ways.items():
        labels = np.array(
            [path[0] for path in methods.cluster(methods.prepare(graph, options), options)]
        )
        yield method, {"clusters": len(set(labels)), **score_clustering(labels, groups)}


def _score_lists(lists: Iterable[np.ndarray], groups: np.ndarray) -> np.ndarray:
    scores = [
        score_list(ranked.tolist(), set(np.flatnonzero(groups == groups[word])) - {word})
        for word, ranked in enumerate(lists)
    ]
    return np.mean(scores, axis=0)


def _column(results: Mapping[str, list[np.ndarray]], place: int) -> dict[str, list[float]]:
    return {name: [float(run[place]) for run in runs] for name, runs in results.items()}


def _by_set(table: str, columns: Mapping[str, Sequence[float]]) -> list[Row]:
    lines = zip(*columns.values(), strict=True)
    rows = [
        {"set": str(n), **dict(zip(columns, line, strict=True))} for n, line in enumerate(lines, 1)
    ]
    for label, summary in (("mean", np.mean), ("deviation", np.std)):
        rows.append({"set": label, **{name: float(summary(v)) for name, v in columns.items()}})
    return [{"table": table, **row} for row in rows]


def _numbered(source: CorpusView, gold: Gold) -> list[list[int]]:
    known = resolve(source.database, source.header, gold.words)
    return [
        sorted({source.numbers[known[w]] for w in ws if w in known}) for ws in gold.groups.values()
    ]


def _flat(groups: list[list[int]]) -> Rival:
    """Words under one headword are related."""
    words = np.concatenate([[], *groups]).astype(int)
    heads = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    under = sparse.csr_array(
        (np.ones(len(words)), (words, heads)), (words.max(initial=0) + 1, len(groups))
    )
    return Rival("flat", set(words.tolist()), lambda ws: (under[ws] @ under[ws].T).toarray() > 0)


def _taxonomy(source: CorpusView, words: np.ndarray) -> Rival:
    """Synonyms, hypernyms, hyponyms and sisters are related: a concept or a parent is shared."""
    close = source.evidence.load_ancestry(words).links
    close.data[close.data > 2] = 0
    known = set(np.flatnonzero(np.diff(close.indptr)).tolist())
    return Rival("taxonomy", known, lambda ws: (close[ws] @ close[ws].T).toarray() > 0)
