"""Communities over twenty updates that each add 1% more documents, against fresh builds.

    python benchmarks/communities.py [CORPUS ...]

It needs no Neo4j. The settings were chosen on en_bbc; ja_wikinews was held out. The ranked words
of each step are kept under KGT_FINDER_INPUTS, so a second run only clusters.
"""

import gzip
import pickle
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from common import Row, corpus, report
from finder_inputs import FOLDER, analysed
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from kg_thesaurus._runtime import folders
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.cache.build import Build
from kg_thesaurus.clustering.greedy import modularity
from kg_thesaurus.clustering.refinement import within
from kg_thesaurus.graph.communities import Paths, Tree
from kg_thesaurus.graph.draft import Draft
from kg_thesaurus.options import ClusterOptions
from kg_thesaurus.sync import communities, ranked_lists

UPDATES = 20


def drafts(name: str) -> Iterator[Draft]:
    """The corpus's words and lists before the first update, and after each."""
    with gzip.open(corpus(name)) as file:
        lines = file.readlines()
    random.Random(0).shuffle(lines)
    for step in range(UPDATES + 1):
        saved = folders.private(FOLDER / name) / f"{step}.pickle"
        if not saved.exists():
            with tempfile.TemporaryDirectory() as scratch:
                folder, size = Path(scratch), round(len(lines) / 1.01 ** (UPDATES - step))
                (folder / "text.jsonl").write_bytes(b"".join(lines[:size]))
                analysed(folder / "text.jsonl", folder / "shards").save(folder)
                made = ranked_lists.from_corpus(
                    Build(folder), "document", "score", Workers(), Progress()
                )
                saved.write_bytes(pickle.dumps(made))
        yield pickle.loads(saved.read_bytes())


def clustered(draft: Draft, last: Paths) -> tuple[Tree, float]:
    """The tree, and the processor's seconds."""
    start = time.process_time()
    tree = communities.of_draft(draft, ClusterOptions()).cluster({}, Progress(), last)
    return tree, time.process_time() - start


def paths_of(tree: Tree) -> Paths:
    paths: dict[str, tuple[str, ...]] = {}
    for community in tree.communities:
        path = (*paths.get(community.members[0], ()), community.id)
        paths.update(dict.fromkeys(community.members, path))
    return paths


def kept(old: Paths, new: Paths) -> Row:
    """The shares of the words in both trees that are still in their community of each level."""
    pairs = [(old[key], new[key]) for key in old.keys() & new.keys()]
    return {
        "smallest kept": np.mean([a[-1] == b[-1] for a, b in pairs]),
        "top kept": np.mean([a[0] == b[0] for a, b in pairs]),
        **{
            f"level {level} kept": np.mean([a[:level][-1] in b for a, b in pairs])
            for level in (2, 3)
        },
    }


def quality(draft: Draft, tree: Tree) -> Row:
    lists, paths, size = draft.lists, paths_of(tree), len(draft.keys)
    edges = sparse.csr_array((lists.values["score"], (lists.sources, lists.targets)), (size, size))
    edges = edges.maximum(edges.T)
    second, leaves = (
        np.unique([paths[key][:depth][-1] for key in draft.keys], return_inverse=True)[1]
        for depth in (2, None)
    )
    sizes = np.bincount(leaves)
    pieces = connected_components(within(edges, leaves), directed=False)[0]
    return {
        "Q": tree.modularity,
        "Q, level 2": modularity(edges, second),
        "Q, smallest": modularity(edges, leaves),
        "top": sum(c.level == 1 for c in tree.communities),
        "level 2": int(second.max() + 1),
        "smallest": len(sizes),
        "a word's size": sizes[leaves].mean(),
        "largest": int(sizes.max()),
        "loose pieces": pieces - len(sizes),
        "labels twice": len(tree.communities) - len({c.label for c in tree.communities}),
    }


def main(name: str) -> None:
    rows: list[Row] = []
    first: Paths = {}
    last: Paths = {}
    for step, draft in enumerate(drafts(name)):
        (tree, seconds), (fresh, fresh_seconds) = clustered(draft, last), clustered(draft, {})
        paths = paths_of(tree)
        if last:
            times = {"seconds": seconds, "fresh seconds": fresh_seconds}
            ratio = {"Q / fresh": tree.modularity / fresh.modularity}
            rows.append({"update": step, **kept(last, paths), **ratio, **times})
        first, last = first or paths, paths
    report(f"{name}: each update", rows)
    report(f"{name}: from the first tree to the last", [kept(first, last)])
    trees = {"updated": tree, "fresh": fresh}
    report(f"{name}: the last tree", [{"tree": k, **quality(draft, t)} for k, t in trees.items()])


if __name__ == "__main__":
    for corpus_name in sys.argv[1:] or ("en_bbc", "ja_wikinews"):
        main(corpus_name)
