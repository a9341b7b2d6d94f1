"""Lists with and without the encoder, against the encoder alone; jargon; and senses.

Gold for the lists is WordNet's synonyms, hypernyms, hyponyms and sisters. The weights were fitted
on other corpora and on Roget. It needs no Neo4j. The argument is a corpus, by default the test one.
"""

import gzip
import json
import random
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from common import Row, corpus, report
from finder_inputs import Material
from finder_inputs import material as material_of

from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.measures import cooccurrence, registry, selection
from kg_thesaurus.sources.taxonomies import read_taxonomy
from kg_thesaurus.sync import ranked_lists

SAMPLE = 4000
# Model-labelled, for Simple English Wikipedia. The rules were chosen on the first line of each.
AMBIGUOUS = """bank bass python mercury apple spring mouse organ cell rock java pitch seal bat virus
crane jaguar plant star turkey palm match bow mole mint port bar court wave root scale cricket
amazon
pole tank"""
PLAIN = """violin oxygen copper elephant volcano poem railway tennis senator wheat hurricane
guitar airport piano nitrogen giraffe glacier novelist bishop potato earthquake cathedral basketball
molecule
parliament lung symphony dinosaur telescope cheese submarine vaccine"""


def lists(material: Material, *, encoder: bool) -> np.ndarray:
    """Each word's best ten by `score`."""
    evidence, workers = material.evidence, Workers()
    wanted = ranked_lists.candidates(evidence, material.vectors if encoder else None, workers)
    others, both = cooccurrence.partners(evidence.corpus, evidence.sums, 0, wanted, 2)
    return selection.rank(evidence, others, both, 2, registry.measure("score"), workers).others[
        :, :10
    ]


def nearest(vectors: np.ndarray, words: np.ndarray) -> np.ndarray:
    products = vectors[words] @ vectors.T
    products[np.arange(len(words)), words] = -2
    return np.argpartition(products, -10, axis=1)[:, -10:]


def wordnet_groups(numbers: dict[str, int]) -> dict[int, list[set[int]]]:
    concepts = read_taxonomy("wordnet")[1]
    words = {
        k: {numbers[w.lower()] for w in c.labels if w.lower() in numbers}
        for k, c in concepts.items()
    }
    below, groups = defaultdict(set), defaultdict(list)
    for key, concept in concepts.items():
        for parent in concept.parents:
            below[parent] |= words[key]
    for key, concept in concepts.items():
        for word in words[key]:
            groups[word] += [
                side[each] for side in (words, below) for each in (key, *concept.parents)
            ]
    return groups


def precision_rows(material: Material) -> list[Row]:
    words = material.corpus.vocabulary
    groups = wordnet_groups({text.lower(): n for n, text in reversed(list(enumerate(words.texts)))})
    chosen = np.random.default_rng(0).permutation(
        [w for w in sorted(groups) if len(set().union(*groups[w])) > 1]
    )[:SAMPLE]
    single = np.array([not parts for parts in words.parts])
    single[chosen] = True
    found = {
        "encoder alone": nearest(material.vectors, chosen),
        "the same, single words": nearest(material.vectors * single[:, None], chosen),
        "text alone": lists(material, encoder=False)[chosen],
        "kgt": lists(material, encoder=True)[chosen],
    }
    hits = {
        method: np.array(
            [
                sum(any(o in g for g in groups[w]) for o in row)
                for w, row in zip(chosen, rows, strict=True)
            ]
        )
        / 10
        for method, rows in found.items()
    }
    counts = np.array(words.counts)[chosen]
    bands = {"all": counts > 0, "50 times or more": counts >= 50, "under 20 times": counts < 20}
    rows = [
        {"words seen": band, **{m: h[own].mean() for m, h in hits.items()}}
        for band, own in bands.items()
    ]
    return [row | {"times": row["kgt"] / row["encoder alone"]} for row in rows]


def sense_rows(material: Material) -> list[Row]:
    found, _ = ranked_lists.find_senses(material.corpus, material.evidence, Workers())
    numbers = {
        text.lower(): n for n, text in reversed(list(enumerate(material.corpus.vocabulary.texts)))
    }
    rows = []
    for kind, words in (("ambiguous", AMBIGUOUS), ("plain", PLAIN)):
        for part, line in zip(("tuning", "testing"), words.split("\n", 1), strict=True):
            known = [word for word in line.split() if word in numbers]
            split = [word for word in known if found.clues[numbers[word], 0, 0] >= 0]
            rows.append(
                {
                    "words": f"{kind}, {part}",
                    "number": len(known),
                    "split": len(split),
                    "which": split,
                }
            )
    return rows


def jargon_rows() -> list[Row]:
    """BBC news, in which 40 frequent nouns get made-up names and 40 swap theirs in pairs."""
    plain = material_of(corpus("en_bbc"))
    words = plain.corpus.vocabulary
    nouns = [
        t
        for t, pos in zip(words.texts[:1200], plain.corpus.pos, strict=False)
        if not pos and t.isalpha() and t.islower()
    ]
    chance = random.Random(0)
    chosen = chance.sample(nouns, 80)
    made_up = {
        word: "".join(chance.choice("bdgkvz") + chance.choice("aiou") for _ in range(3)) + "t"
        for word in chosen[:40]
    }
    swapped = dict(zip(chosen[40:], chosen[40:][::-1], strict=True))
    new = made_up | swapped
    pattern = re.compile(rf"\b({'|'.join(new)})(s?)\b", re.IGNORECASE)
    path = Path(tempfile.gettempdir(), "kgt-jargon.jsonl")
    with gzip.open(corpus("en_bbc"), "rt", encoding="utf-8") as lines:
        texts = (
            pattern.sub(lambda m: new[m[1].lower()] + m[2], json.loads(line)["text"])
            for line in lines
        )
        path.write_text("\n".join(map(json.dumps, texts)))
    changed = material_of(path)
    texts_now, before = changed.corpus.vocabulary.texts, lists(plain, encoder=True)
    numbers = {text: number for number, text in enumerate(texts_now)}
    found = {"encoder alone": nearest(changed.vectors, np.arange(2000))}
    found |= {"text alone": lists(changed, encoder=False), "kgt": lists(changed, encoder=True)}

    def kept(word: str, after: np.ndarray) -> float:
        own = {
            new.get(words.texts[other], words.texts[other])
            for other in before[words.texts.index(word)]
        }
        return len(own & {texts_now[other] for other in after[numbers[new[word]]]}) / 10

    return [
        {
            "words": kind,
            **{
                m: np.mean([kept(w, after) for w in own if numbers.get(new[w], 2000) < 2000])
                for m, after in found.items()
            },
        }
        for kind, own in (("made up", made_up), ("swapped", swapped))
    ]


def main() -> None:
    material = material_of(corpus(sys.argv[1] if sys.argv[1:] else "en_simplewiki"))
    report("Precision at 10 against WordNet", precision_rows(material))
    report("Senses", sense_rows(material))
    report("The share of a word's own top ten that it keeps under another name", jargon_rows())


if __name__ == "__main__":
    main()
