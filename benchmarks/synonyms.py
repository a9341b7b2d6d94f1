"""Synonyms and opposites, on text and gold that their weights were not fitted on.

Average precision is over one pool for both rankings: the listed and candidate pairs whose two terms
the gold has. A pair that kgt does not judge comes last in its ranking. Sudachi's groups are off
wherever they are the gold. `--sure` prints the sure relations.
"""

import sys
from collections import defaultdict

import numpy as np
from common import DATA, MANUAL, Row, corpus, report, timed
from finder_inputs import relation_inputs
from fit_synonyms import (
    Pairs,
    english_gold,
    groups_of,
    labelled,
    plain,
    table,
    with_nearest,
    within,
)
from sklearn.metrics import average_precision_score

from kg_thesaurus.measures.rows import dots
from kg_thesaurus.relations.inputs import RelationInputs
from kg_thesaurus.relations.relation import Relation
from kg_thesaurus.relations.synonyms.features import candidates
from kg_thesaurus.relations.synonyms.finder import find
from kg_thesaurus.relations.synonyms.model import chances
from kg_thesaurus.relations.synonyms.pairs import Parts, decode, distinct, encode, look_up, of_list
from kg_thesaurus.relations.synonyms.variants import variants

OPPOSITES = ("en_nguyen_antsyn", "en_evalution", "ja_wlsp_antonyms")


def hpo_groups() -> list[set[str]]:
    groups = defaultdict(set)
    for row in table("domain/en_hpo.tsv.gz"):
        groups[plain(row["word2"])].add(plain(row["word2"]))
        if row["relation"] == "hypernym":
            groups[plain(row["word1"])].add(plain(row["word1"]))
        elif row["relation"] in ("synonym", "lay_synonym", "uk_spelling", "plural"):
            groups[plain(row["word2"])].add(plain(row["word1"]))
    return list(groups.values())


def names(inputs: RelationInputs, words: set[str]) -> list[str]:
    """Each word as the gold writes it, or empty."""
    vocabulary = inputs.corpus.vocabulary
    ways = zip(vocabulary.texts, vocabulary.keys, strict=True)
    return [next((way for way in map(plain, each) if way in words), "") for each in ways]


def ranking(name: str, inputs: RelationInputs, groups: list[set[str]]) -> Row:
    known, right = names(inputs, set().union(*groups)), within(groups)
    parts = Parts(inputs.corpus.vocabulary)
    found = candidates(inputs, parts, np.zeros(0, np.int64))
    spelt = {(each.word2, each.word1): each.confidence for each in variants(inputs, parts)}
    pool = distinct(encode(inputs.a, inputs.b), found.pairs, of_list(list(spelt)))
    has = np.array([bool(word) for word in known])
    pool = pool[np.logical_and(*(has[side] for side in decode(pool)))]
    a, b = decode(pool)
    pairs = list(zip(a.tolist(), b.tolist(), strict=True))
    truth = [known[x] == known[y] or frozenset((known[x], known[y])) in right for x, y in pairs]
    judged = look_up(found.pairs, chances(found)[0], pool, 0)
    ours = average_precision_score(truth, list(map(spelt.get, pairs, judged)))
    encoder = inputs.vectors.shape[1] > 0
    rival = dots(inputs.vectors, a, b) if encoder else inputs.evidence.space.similarity(a, b)
    theirs = average_precision_score(truth, rival)
    return {
        "gold": name,
        "pairs": len(pool),
        "right": sum(truth),
        "kgt": ours,
        "rival": "encoder" if encoder else "similarity",
        "rival's": theirs,
        "ratio": ours / theirs,
    }


def precision(found: list[Relation], known: list[str], right: Pairs) -> str:
    pairs = [
        frozenset((known[s.word1], known[s.word2]))
        for s in found
        if known[s.word1] and known[s.word2]
    ]
    return f"{sum(len(pair) == 1 or pair in right for pair in pairs)} of {len(pairs)}"


def main() -> None:
    opposites = set().union(*(labelled(f"relations/{name}.tsv", "antonym") for name in OPPOSITES))
    hpo, sudachi = hpo_groups(), groups_of("gold/ja_sudachi_synonyms.tsv")
    wordnet, wlsp = english_gold(), groups_of("gold/ja_wlsp_paragraphs.tsv")
    ohsumed = with_nearest(relation_inputs(DATA / "domain" / "en_ohsumed.jsonl.gz"))
    livedoor = relation_inputs(corpus("ja_livedoor"), encoder=False)
    ranked = [ranking("HPO", ohsumed, hpo), ranking("Sudachi", livedoor, sudachi)]
    report("Average precision of synonyms", ranked)
    rows = []
    for name, inputs, right, read_groups in (
        ("OHSUMED, HPO", ohsumed, within(hpo), False),
        ("PostgreSQL, WordNet", with_nearest(relation_inputs(MANUAL)), wordnet.synonyms, False),
        ("livedoor, Sudachi", livedoor, within(sudachi), False),
        ("livedoor with groups, WLSP", livedoor, within(wlsp), True),
    ):
        found, seconds = timed(lambda m=inputs, on=read_groups: find(m, dictionaries=on))
        same = [each for each in found if each.relation != "opposite"]
        sure = [each for each in same if each.sure]
        contrary = [each for each in found if each.relation == "opposite" and each.sure]
        known = names(inputs, set().union(*right))
        contrasted = names(inputs, set().union(*opposites, *wordnet.opposites))
        rows.append(
            {
                "text, gold": name,
                "seconds": seconds,
                "same": len(same),
                "mean confidence": np.mean(
                    [s.confidence for s in same if known[s.word1] and known[s.word2]]
                ),
                "right": precision(same, known, right),
                "sure": len(sure),
                "sure right": precision(sure, known, right),
                "sure but opposite": sum(
                    frozenset((contrasted[s.word1], contrasted[s.word2])) in opposites for s in sure
                ),
                "sure opposites": len(contrary),
                "of them right": precision(contrary, contrasted, opposites | wordnet.opposites),
            }
        )
        if "--sure" in sys.argv:
            texts = inputs.corpus.vocabulary.texts
            for each in (*sure, *contrary):
                print(name, each.relation, texts[each.word1], texts[each.word2], sep="\t")
    report("Suggestions, and those right among the ones whose two terms the gold has", rows)


if __name__ == "__main__":
    main()
