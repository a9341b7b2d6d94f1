"""Both papers' experiments on the public data, through `kgt evaluate`. docs/papers.md has them."""

import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np
from common import Run, corpus, gold, kgt, report, server, timed

from kg_thesaurus import Thesaurus
from kg_thesaurus.evaluation.own_gold import partners
from kg_thesaurus.graph.words import resolve
from kg_thesaurus.measures.registry import MEASURES
from kg_thesaurus.sources.gold import read_gold

# ja_kyoto_wiki's category codes, translated into Japanese (model-labelled).
KYOTO = {
    "buddhism": "仏教",
    "building": "建造物",
    "culture": "文化",
    "emperor": "天皇",
    "family": "家系",
    "geographical_name": "地名",
    "history": "歴史",
    "literature": "文学",
    "person_name": "人名",
    "railway": "鉄道",
    "road": "道路",
    "school": "学校",
    "shinto": "神道",
    "shrines_temples": "寺社",
    "title": "役職",
}


def synced(name: str) -> Run:
    return kgt("sync", "corpus", corpus(name), "-t", name)


def first_paper(name: str, *experiment: object) -> None:
    rows = kgt("evaluate", *experiment, "-t", name).rows
    report(
        f"{name}: lists",
        [row for row in rows if row.get("set") == "mean" and "Table" in row["table"]],
    )
    shown = ("measure", "method", "clusters", "pair F", "word F")
    clusterings = [row for row in rows if row.get("method") not in (None, "single", "complete")]
    report(f"{name}: clustering", [{key: row[key] for key in shown} for row in clusterings])


def second_paper(name: str, *experiment: object) -> None:
    rows = kgt("evaluate", *experiment, "-t", name).rows
    report(
        f"{name}: {rows[0]['table']}",
        [{k: v for k, v in r.items() if k not in ("table", "curve")} for r in rows],
    )


def categories() -> None:
    for name in ("ja_livedoor", "en_bbc", "en_20newsgroups"):
        synced(name)
        first_paper(name, "categories")
    report("Time", kgt("evaluate", "timing", "-t", "en_20newsgroups").rows)


def english() -> None:
    for name in ("en_bbc", "en_simplewiki"):
        synced(name)
        kgt("sync", "dependencies", "--sample", 10_000, "-t", name)
        kgt("sync", "taxonomy", "wordnet", "-t", name)
    second_paper("en_bbc", "classification")
    first_paper("en_simplewiki", "thesaurus", gold("en_roget1911"))
    with Thesaurus.open("en_simplewiki") as source, tempfile.TemporaryDirectory() as folder:
        synsets = "MATCH (c:Concept {thesaurus: $thesaurus}) UNWIND c.labels AS word "
        synsets += "RETURN c.source AS key, word"
        rows = "".join(f"{row['key']}\t{row['word']}\n" for row in source.cypher(synsets))
        Path(folder, "synsets.tsv").write_text(f"group\tword\n{rows}")
        # WordNet's own measures are left out, since it is the gold here.
        chosen = [
            part
            for m in ("cooccur1", "cooccur2", "ck", "similarity", "score")
            for part in ("--measure", m)
        ]
        second_paper("en_simplewiki", "coverage", Path(folder, "synsets.tsv"), *chosen)


def japanese() -> None:
    name = "ja_kyoto_wiki"
    synced(name)
    kgt("sync", "dependencies", "-t", name)
    with tempfile.TemporaryDirectory() as folder:
        rows = [
            line.split("\t")
            for line in gold("ja_wlsp_paragraphs").read_text("utf-8").splitlines()[1:]
        ]
        links = {(word, group) for group, word in rows}
        for group in {group for group, _ in rows}:  # 1.1000-01, 1.1000, 1.10, 1.1, 1
            chain = [group, group[:6], group[:4], group[:3], group[:1], "WLSP"]
            links.update(pairwise(chain))
        Path(folder, "wlsp.tsv").write_text(
            "child\tparent\n" + "".join(f"{a}\t{b}\n" for a, b in links), "utf-8"
        )
        kgt("sync", "taxonomy", Path(folder, "wlsp.tsv"), "--replace", "-t", name)
        Path(folder, "names.csv").write_text(
            "category,name\n" + "".join(f"{a},{b}\n" for a, b in KYOTO.items()), "utf-8"
        )
        second_paper(name, "classification", "--names", Path(folder, "names.csv"))
    second_paper(name, "coverage", gold("ja_sudachi_synonyms"))


def dependency_contexts() -> None:
    """Would dependencies improve the lists? Each is reordered with some `lin-triples` added."""
    rows = []
    for name, standard in (
        ("en_bbc", "en_battig"),
        ("en_simplewiki", "en_battig"),
        ("ja_kyoto_wiki", "ja_wlsp_paragraphs"),
    ):
        with Thesaurus.open(name) as source:
            wanted, view = read_gold(gold(standard)), source.corpus_view()
            groups = partners(wanted, resolve(source.database, source.header, wanted.words))
            lists = source.related_many(groups.keys() & view.numbers.keys(), 99)
            edges = [(word, item) for word, items in lists.items() for item in items]
            a, b = np.array([(view.numbers[w], view.numbers[r.word]) for w, r in edges]).T
            lin = np.nan_to_num(view.values("lin-triples", a, b))
        scores = np.array([item.score for _, item in edges])
        hits = np.array([any(item.word in group for group in groups[w]) for w, item in edges])
        row = {"corpus": name}
        for weight in (0, 0.1, 0.3, 1):
            order = np.lexsort((-scores - weight * lin, a))
            top = np.arange(len(a)) - np.searchsorted(a[order], a[order]) < 10
            row[f"+{weight}"] = 10 * hits[order][top].sum() / len(lists)
        rows.append(row)
    report("Precision at 10 in %, with lin-triples added", rows)


def speed() -> None:
    """Each measure from a cold start, on the thesaurus that `english` leaves."""
    rows = []
    for name in MEASURES:
        with Thesaurus.open("en_simplewiki") as source:
            pairs = np.random.default_rng(0).integers(source.header.words, size=(2, 100_000))
            values, seconds = timed(lambda n=name, p=pairs, s=source: s.corpus_view().values(n, *p))
        rows.append({"measure": name, "seconds": seconds, "scored": int((~np.isnan(values)).sum())})
    report("100,000 pairs on en_simplewiki", rows)


if __name__ == "__main__":
    with server():
        for part in sys.argv[1:] or (
            "categories",
            "english",
            "speed",
            "japanese",
            "dependency_contexts",
        ):
            globals()[part]()
