"""Lists, pair scores, communities and senses against gensim, Leiden and Chinese Whispers.

It uses the whole testing side of `scripts/data_split.py`. Words that the thesaurus lacks are
misses for every method.
"""

import random
import sys
from collections import defaultdict
from collections.abc import Iterable

import igraph
import numpy as np
import peers
from common import Row, corpus, gold, kgt, report, server
from data_split import TESTING
from scipy import sparse

from kg_thesaurus import Thesaurus
from kg_thesaurus.evaluation.own_gold import partners
from kg_thesaurus.evaluation.scores import score_clustering, spearman
from kg_thesaurus.graph.lists import Related
from kg_thesaurus.graph.words import resolve
from kg_thesaurus.sources.gold import Gold, read_gold
from kg_thesaurus.sources.taxonomies import read_taxonomy

RESOLUTIONS = (1, 2, 4, 8, 16, 32, 64)

Vectors = dict[str, np.ndarray]  # by model
Groups = dict[str, list[set[str]]]  # by word: the sets of words that are right for it
Lists = dict[str, list[Related]]


def load(source: Thesaurus, name: str) -> tuple[Gold, dict[str, str]]:
    standard = read_gold(gold(name))
    return standard, resolve(source.database, source.header, standard.words)


def lists_row(source: Thesaurus, name: str, vectors: Vectors) -> Row:
    return precision_row(source, name, partners(*load(source, name)), vectors)


def taxonomy_row(source: Thesaurus, name: str, vectors: Vectors) -> Row:
    """A word's gold is its synonyms, hypernyms, hyponyms and sisters, in any of its senses."""
    concepts = read_taxonomy(name)[1]
    known = resolve(
        source.database, source.header, {w for c in concepts.values() for w in c.labels}
    )
    words = {key: {known.get(w, w) for w in concept.labels} for key, concept in concepts.items()}
    below = defaultdict(set)
    for key, concept in concepts.items():
        for parent in concept.parents:
            below[parent] |= words[key]
    groups = defaultdict(list)
    for key, concept in concepts.items():
        related = [side[each] for side in (words, below) for each in (key, *concept.parents)]
        for word in words[key]:
            groups[word] += related
    return precision_row(source, name, groups, vectors)


def precision_row(source: Thesaurus, name: str, groups: Groups, vectors: Vectors) -> Row:
    numbers, texts = source.corpus_view().numbers, source.corpus_view().texts
    present = sorted(groups.keys() & numbers.keys())

    def precision(lists: Iterable[tuple[str, list[str]]]) -> float:
        hits = (any(w in group for group in groups[word]) for word, ws in lists for w in ws)
        return sum(hits) / (10 * len(groups))

    row = {"gold": name, "words": len(groups), "coverage": len(present) / len(groups)}
    for model, matrix in vectors.items():
        best = peers.nearest(matrix, np.array([numbers[word] for word in present]), 10)[0]
        row[model] = precision(zip(present, ([texts[i] for i in ids] for ids in best), strict=True))
    strongest = max(row[model] for model in vectors)
    for by in ("similarity", "score"):
        lists = source.related_many(present, 10, by)
        row[by] = precision((word, [r.word for r in items]) for word, items in lists.items())
        row[f"{by} times"] = row[by] / strongest
    return {
        key: round(100 * v, 2) if key in (*vectors, "similarity", "score") else v
        for key, v in row.items()
    }


def pairs_row(source: Thesaurus, name: str, vectors: Vectors) -> list[Row]:
    standard, known = load(source, name)
    view = source.corpus_view()
    rows = standard.scored
    a, b = np.array([[view.numbers.get(known.get(w), -1) for w in row[:2]] for row in rows]).T
    have, wanted = (a >= 0) & (b >= 0), np.array([row[2] for row in rows])
    scores = {
        model: (matrix[a[have]] * matrix[b[have]]).sum(1) for model, matrix in vectors.items()
    }
    scores |= {by: view.values(by, a[have], b[have]) for by in ("similarity", "score")}
    row, covered = (
        {"gold": name, "pairs": len(rows), "coverage": have.mean()},
        {"gold": "  covered only"},
    )
    for method, values in scores.items():
        every = np.full(len(rows), np.nan)
        every[have] = values
        row[method], covered[method] = spearman(every, wanted), spearman(values, wanted[have])
    return [row, covered]


def communities_rows(source: Thesaurus, lists: Lists) -> list[Row]:
    numbers = source.corpus_view().numbers
    edges = np.array(
        [(numbers[w], numbers[r.word], r.score) for w, rs in lists.items() for r in rs]
    )
    matrix = sparse.csr_array((edges[:, 2], edges[:, :2].T.astype(int)), (len(numbers),) * 2)
    upper = sparse.triu(matrix.maximum(matrix.T)).tocoo()
    graph, weights = igraph.Graph(len(numbers), np.column_stack(upper.coords)), upper.data.tolist()
    paths, homes = {None: ()}, {}
    for community in source.communities():
        paths[community.id] = (*paths[community.parent], community.id)
        homes.update((numbers[word], paths[community.id]) for word in community.words)
    levels = [
        np.unique([homes[word][:level][-1] for word in range(len(numbers))], return_inverse=True)[1]
        for level in range(1, max(map(len, homes.values())) + 1)
    ]
    random.seed(0)
    leiden = [
        np.array(graph.community_leiden("modularity", weights, r, n_iterations=-1).membership)
        for r in RESOLUTIONS
    ]
    sizes = np.bincount(levels[-1])[levels[-1]]
    ours, theirs = (graph.modularity(labels[0].tolist(), weights) for labels in (levels, leiden))
    rows = [
        {"figure": "top-level modularity", "kgt": ours, "Leiden": theirs},
        {"figure": "words in a leaf of 3 to 60", "kgt": ((sizes >= 3) & (sizes <= 60)).mean()},
    ]
    for name in TESTING["en"].groups if source.name == "en" else ():
        standard, known = load(source, name)
        single = {w: id(own[0]) for w, own in partners(standard, known).items() if len(own) == 1}
        words = [word for word in single if word in numbers]
        ids, truth = (
            [numbers[w] for w in words],
            np.unique([single[w] for w in words], return_inverse=True)[1],
        )
        best = [
            max(score_clustering(x[ids], truth)["word F"] for x in xs) for xs in (levels, leiden)
        ]
        rows.append({"figure": f"{name} F", "kgt": best[0], "Leiden": best[1]})
    return rows


def chinese_whispers(words: list[str], lists: Lists) -> np.ndarray:
    place, ties = {word: i for i, word in enumerate(words)}, np.zeros((len(words), len(words)))
    for word in words:
        for item in lists[word]:
            if item.word in place:
                ties[place[word], place[item.word]] = ties[place[item.word], place[word]] = (
                    item.score
                )
    labels, order = np.arange(len(words)), np.random.default_rng(0)
    for _ in range(20):
        for i in order.permutation(len(words)):
            labels[i] = np.bincount(labels, ties[i]).argmax() if ties[i].any() else labels[i]
    return labels


def senses_rows(source: Thesaurus, name: str, lists: Lists) -> list[Row]:
    """B-cubed F over the words of a list, if three, that are substitutes in just one sense."""
    standard, known = load(source, name)
    inventory = defaultdict(lambda: defaultdict(set))
    for group, words in standard.groups.items():
        target, sense = group.split("@@")
        for word in words:
            inventory[target][known.get(word)].add(sense)
    scores = defaultdict(list)
    for target, senses in inventory.items():
        items = lists.get(target, [])
        judged = [i for i, item in enumerate(items) if len(senses.get(item.word, ())) == 1]
        if len(judged) >= 3:
            truth = np.array([int(min(senses[items[i].word])) for i in judged])
            methods = {
                "kgt": np.array([item.sense for item in items]),
                "one sense": np.zeros(len(items), int),
                "Chinese Whispers": chinese_whispers([item.word for item in items], lists),
            }
            for method, labels in methods.items():
                scores[method].append(score_clustering(labels[judged], truth)["word F"])
    return [
        {"words": len(scores["kgt"]), **{m: round(100 * np.mean(v), 2) for m, v in scores.items()}}
    ]


def main() -> None:
    with server():
        for language in sys.argv[1:] or TESTING:
            data = TESTING[language]
            kgt("sync", "corpus", *map(corpus, data.corpora), "-t", language)
            with Thesaurus.open(language) as source:
                text = source.corpus_view().whole_corpus()
                lists = source.related_many(text.vocabulary.texts, 1000)
                report(f"Communities, {language}", communities_rows(source, lists))
                for name in data.senses:
                    report(f"Senses on {name}, B-cubed F in %", senses_rows(source, name, lists))
                vectors = {model: peers.train(text, model) for model in peers.MODELS}
                rows = [lists_row(source, name, vectors) for name in data.groups]
                rows += [taxonomy_row(source, name, vectors) for name in data.taxonomies]
                report("Precision at 10, in %", rows)
                rows = [row for name in data.pairs for row in pairs_row(source, name, vectors)]
                report("Spearman", rows)


if __name__ == "__main__":
    main()
