"""Time and memory at 100 MB and at 1 GB of text whose vocabulary grows as real text's does.

Each copy of en_simplewiki is disturbed in two ways. Words are swapped for others of like frequency,
so that its sentences are not repeats. And some rare words get a suffix that is that copy's own, so
that the vocabulary keeps growing, by about the square root of the text (Heaps' law).
A last run keeps every word, for a vocabulary of over 300,000.
"""

import gzip
import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from common import Row, corpus, kgt, report, server, warm_up

RUNS = {"100MB": (100,), "1GB": (1000,), "every-word": (170, "--min-count", 1)}
SWAPPED = 0.3
COMMON = 150  # the most frequent tokens, mostly function words, stay


def write(folder: str, megabytes: int) -> None:
    with gzip.open(corpus("en_simplewiki"), "rt", encoding="utf-8") as lines:
        text = "\0".join(json.loads(line)["text"] for line in lines)
    pieces = re.findall(r"[^\W\d]+ ?|[\W\d]+", text)
    types = np.array([piece for piece, _ in Counter(pieces).most_common()], object)
    numbers = {piece: number for number, piece in enumerate(types)}
    ids = np.array([numbers[piece] for piece in pieces], np.int32)
    # Only a word with its space is swapped, so that spacing and punctuation stay as they are.
    spaced = np.flatnonzero(
        [n >= COMMON and t[0].isalpha() and t[-1] == " " for n, t in enumerate(types)]
    )
    rank = np.full(len(types), -1)
    rank[spaced] = np.arange(len(spaced))
    random, left, copy = np.random.default_rng(0), megabytes * 10**6, 0
    while left > 0:
        own, tokens = types.copy(), ids.copy()
        if copy:
            at = np.flatnonzero((rank[ids] >= 0) & (random.random(len(ids)) < SWAPPED))
            tokens[at] = spaced[(rank[ids[at]] + random.integers(1, 4, len(at))) % len(spaced)]
            rare = [n for n in range(8000, len(types)) if types[n][0].isalpha()]
            for n in random.choice(rare, int(len(rare) * ((copy + 1) ** 0.5 - copy**0.5)), False):
                own[n] = re.sub(r"\w+", rf"\g<0>q{chr(97 + copy)}", types[n])
        documents = "".join(own[tokens])[:left].split("\0")
        left -= Path(folder, f"{copy}.jsonl").write_text("\n".join(map(json.dumps, documents)))
        copy += 1


def measure(label: str, *arguments: object) -> Row:
    run = kgt("sync", "corpus", *arguments, "-t", label, "--yes")
    summary = run.rows[0]
    report(f"Stages, {label}", [summary["seconds"]])
    sizes = {key: summary[key] for key in ("words", "edges")}
    return {"input": label, **sizes, "seconds": run.seconds, "peak MB": run.megabytes}


def main() -> None:
    rows = []
    with server():
        warm_up()
        for name in sys.argv[1:] or RUNS:
            megabytes, *options = RUNS[name]
            with tempfile.TemporaryDirectory() as folder:
                write(folder, megabytes)
                rows.append(measure(name, folder, *options))
    report("Scaling", rows)


if __name__ == "__main__":
    main()
