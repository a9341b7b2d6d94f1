"""Fit the weights of `similarity` and `score` to gold sets, and write them as JSON.

    python scripts/fit_ranking.py
    python scripts/fit_ranking.py --encoder
    python scripts/fit_ranking.py --corpus TEXT --gold GROUPS.tsv PAIRS.tsv --output weights.json

By default it reads the tuning side of `data_split.py` and replaces the shipped weights. It refuses
the testing side. A coordinate search from the weights in START raises the geometric mean of the
figures: discounted precision at 10 for groups of words, and Spearman's ρ for scored pairs.
"""

import argparse
import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import product
from pathlib import Path

import data_split
import numpy as np
from finder_inputs import material

from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.evaluation.own_gold import partners
from kg_thesaurus.evaluation.scores import spearman
from kg_thesaurus.measures import cooccurrence
from kg_thesaurus.measures.evidence import Evidence
from kg_thesaurus.measures.space import Cooccurrence
from kg_thesaurus.measures.weights import FILES, Features, Weights, shipped_weights
from kg_thesaurus.sources.gold import read_gold
from kg_thesaurus.sync import ranked_lists
from kg_thesaurus.text.lookup import by_form
from kg_thesaurus.text.normalise import fold

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("KGT_DATA", ROOT.parent / "shared" / "data"))

MOST_WORDS = 1500  # sampled from each gold set of groups, for each corpus
FEWEST_ITEMS = 10  # words or pairs of a gold set that a corpus must have
LEAST_COUNT = 2  # sentences that a word shares with a candidate found by χ²
TOP = 10
STEPS = (0.4, 0.4, 0.2, 0.1)  # one round each, as a share of a weight's size
MOST_MOVES = 12  # of one weight in one direction, in a round
LEAST_SIZE = 0.02  # lets a weight of 0 move
LEAST_GAIN = 2e-4  # in the objective; less is taken for noise
LEAST_FIGURE = 1e-6  # keeps the logarithm finite
# Ranks do not depend on the scale of the values, but the thresholds for edges and senses do.
SCALE_PENALTY = 1.0
# The gold is mostly groups of single, similar words, and groups Japanese ones by shared kanji. Left
# free, the search would drop phrases and associations from the lists, and rank by spelling.
BOUNDS = {
    "spelling": (-1.0, 1.2),
    "compound_mismatch": (-0.5, 0.0),
    "log_chi2": (0.1, 1.0),
    "strength": (0.2, 1.0),
    "pmi": (0.0, 1.0),
    "prior": (0.0, 1.0),
}
# Where every search begins: each feature has the sign that it should, and no more than that.
START = Weights(
    dict.fromkeys(("profile", "topic", "spelling", "coordination"), 0.5) | {"hubness": -0.5},
    {"log_frequency": 0.0}
    | dict.fromkeys(("frame_distance", "pos_mismatch", "name_mismatch", "compound_mismatch"), -0.5),
    {"log_chi2": 0.1, "strength": 0.2, "pmi": 0.0, "prior": 0.0},
)
ENCODER_START = {
    "encoder": 0.5,
    "encoder_on_rare": 0.0,
    "encoder_hubness": -0.5,
    "same_letters": -0.5,
}


@dataclass(frozen=True)
class Task:
    """One gold set on one corpus: the features of some pairs, and the right answers."""

    name: str
    features: Features
    truth: np.ndarray  # by pair: its gold score, or whether its words share a group
    slots: np.ndarray | None = None  # for groups, words by candidates: where the pairs belong

    def values(self, weights: Weights) -> tuple[np.ndarray, np.ndarray]:
        """Each pair's similarity and score."""
        similarity = weights.similarity(self.features)
        return similarity, weights.score(similarity, self.features)

    def figure(self, values: np.ndarray) -> float:
        """How well the values rank the pairs. 1 is perfect."""
        if self.slots is None:
            return spearman(values, self.truth) or 0.0
        table, hits = np.full(self.slots.shape, -np.inf), np.zeros(self.slots.shape)
        table[self.slots], hits[self.slots] = values, self.truth
        best = np.take_along_axis(hits, np.argsort(-table, axis=1)[:, :TOP], 1)
        return float(np.average(best.mean(axis=0), weights=1 / np.log2(2 + np.arange(TOP))))


def features_of(evidence: Evidence, a: np.ndarray, b: np.ndarray, both: np.ndarray) -> Features:
    """Every feature of the pairs (a[i], b[i]), which share `both` sentences."""
    together = Cooccurrence(both, evidence.expectation(a, b), evidence.sums.sum())
    space = evidence.space
    return {**space.similarity_features(a, b), **space.association_features(a, b, together)}


def tasks_of(corpus: Path, golds: Sequence[Path], *, encoder: bool) -> Iterator[Task]:
    """A task for each gold set that the corpus covers."""
    inputs = material(corpus, encoder=encoder)
    evidence, words = inputs.evidence, inputs.corpus.vocabulary
    wanted = ranked_lists.candidates(evidence, inputs.vectors, Workers())
    candidates, counts = cooccurrence.partners(
        evidence.corpus, evidence.sums, 0, wanted, LEAST_COUNT
    )
    texts, numbers = words.texts, {text: number for number, text in enumerate(words.texts)}
    forms = by_form(zip(texts, words.forms, strict=True))
    for path in golds:
        gold, title = read_gold(path), f"{stem(path)} on {stem(corpus)}"
        known = {word: forms[fold(word)] for word in gold.words if fold(word) in forms}
        scored = [row for row in gold.scored if row[0] in known and row[1] in known]
        if len(scored) >= FEWEST_ITEMS:
            a, b = np.array([[numbers[known[word]] for word in row[:2]] for row in scored]).T
            features = features_of(evidence, a, b, evidence.both(a, b))
            yield Task(title, features, np.array([row[2] for row in scored]))
        groups = partners(gold, known)
        chosen = np.array(sorted(numbers[word] for word in groups.keys() & known.values()))
        if len(chosen) >= FEWEST_ITEMS:
            chosen = np.random.default_rng(0).permutation(chosen)[:MOST_WORDS]
            order = np.argsort(candidates[chosen], axis=1)
            others = np.take_along_axis(candidates[chosen], order, 1)
            slots = np.diff(others, prepend=-1) > 0  # neither a gap nor a repeat
            a, b = chosen[np.nonzero(slots)[0]], others[slots]
            both = np.take_along_axis(counts[chosen], order, 1)[slots]
            related = {word: set().union(*groups[texts[word]]) for word in chosen}
            truth = np.array([texts[j] in related[i] for i, j in zip(a, b, strict=True)])
            yield Task(title, features_of(evidence, a, b, both), truth, slots)


def fit(tasks: Sequence[Task], start: Weights) -> Weights:
    """Move one weight at a time, in shrinking steps, for as long as that helps."""
    scales = [[values.mean() for values in task.values(start)] for task in tasks]

    def objective(weights: Weights) -> float:
        terms = [
            np.log(max(task.figure(values), LEAST_FIGURE))
            - SCALE_PENALTY * np.log(values.mean() / scale) ** 2
            for task, own in zip(tasks, scales, strict=True)
            for values, scale in zip(task.values(weights), own, strict=True)
        ]
        return float(np.mean(terms))

    best, highest = start, objective(start)
    names = [(part, name) for part, weights in asdict(start).items() for name in weights]
    for step, (part, name), sign in product(STEPS, names, (1, -1)):
        for _ in range(MOST_MOVES):
            trial = moved(best, part, name, sign * step)
            if not (value := objective(trial)) > highest + LEAST_GAIN:
                break
            best, highest = trial, value
    return best


def moved(weights: Weights, part: str, name: str, step: float) -> Weights:
    """The weights with one of them changed by `step` times its size."""
    own = getattr(weights, part)
    weight = round(own[name] + step * max(abs(own[name]), LEAST_SIZE), 4)
    weight = float(np.clip(weight, *BOUNDS.get(name, (-np.inf, np.inf))))
    return replace(weights, **{part: own | {name: weight}})


def stem(path: Path) -> str:
    """A file's name without any extension."""
    return path.name.partition(".")[0]


def tuning_files(only_english: bool) -> dict[Path, list[Path]]:
    """Each tuning corpus, with the tuning gold of its language."""
    return {
        DATA / "corpora" / f"{corpus}.jsonl.gz": [
            DATA / "gold" / f"{name}.tsv" for name in (*data.groups, *data.pairs)
        ]
        for language, data in data_split.TUNING.items()
        if language == "en" or not only_english
        for corpus in data.corpora
    }


def main(arguments: Sequence[str] | None = None) -> None:
    """Fit the weights, write them, and print each figure before and after."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--corpus", type=Path, nargs="+", default=[], help="files or folders")
    parser.add_argument("--gold", type=Path, nargs="+", default=[], help="groups or scored pairs")
    parser.add_argument("--output", type=Path, help="the JSON file to write")
    parser.add_argument("--encoder", action="store_true", help="fit the weights that go with it")
    options = parser.parse_args(arguments)
    if bool(options.corpus) != bool(options.gold):
        parser.error("Give --corpus and --gold together, or neither.")
    if kept := data_split.names(data_split.TESTING) & set(map(stem, options.corpus + options.gold)):
        parser.error(f"These are kept for testing: {', '.join(sorted(kept))}.")
    files = dict.fromkeys(options.corpus, options.gold) or tuning_files(options.encoder)
    output = options.output or ROOT / "kg_thesaurus" / "measures" / FILES[options.encoder]
    shipped = shipped_weights(encoder=options.encoder)
    for path in {output.parent, *files}.union(*files.values()):
        if not path.exists():
            parser.error(f"{path} does not exist.")
    tasks = [
        t
        for corpus, golds in files.items()
        for t in tasks_of(corpus, golds, encoder=options.encoder)
    ]
    if not tasks:
        parser.error(f"No corpus has {FEWEST_ITEMS} words or pairs of any gold set.")
    more = ENCODER_START if options.encoder else {}
    fitted = fit(tasks, replace(START, evidence=START.evidence | more))
    output.write_text(fitted.to_json(), encoding="utf-8")
    for task in tasks:
        before, after = (task.figure(task.values(w)[1]) for w in (shipped, fitted))
        print(f"{task.name}: {before:.4f} → {after:.4f}")
    print(f"Wrote {output}.")


if __name__ == "__main__":
    main()
