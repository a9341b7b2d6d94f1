"""A sync after one document in a hundred is appended to a corpus's file, against the first sync."""

import gzip
import sys
import tempfile
from pathlib import Path

from common import Row, corpus, kgt, report, server, warm_up

CORPORA = ("en_20newsgroups", "en_simplewiki")


def measure(name: str, thesaurus: str, *options: str) -> Row:
    with tempfile.TemporaryDirectory() as folder, gzip.open(corpus(name), "rb") as source:
        lines, path = source.readlines(), Path(folder, "corpus.jsonl")
        new = lines[50::100]
        del lines[50::100]
        path.write_bytes(b"".join(lines))
        fresh = kgt("sync", "corpus", path, "-t", thesaurus, *options)
        path.write_bytes(b"".join(lines + new))
        update, same = (kgt("sync", "-t", thesaurus) for _ in range(2))
    stages = [run.rows[0]["seconds"] for run in (fresh, update)]
    report(
        f"{thesaurus}, by stage",
        [{"stage": s, "fresh": stages[0].get(s), "update": n} for s, n in stages[1].items()],
    )
    return {
        "thesaurus": thesaurus,
        "fresh s": fresh.seconds,
        "update s": update.seconds,
        "share": update.seconds / fresh.seconds,
        "nothing new s": same.seconds,
    }


def main() -> None:
    with server():
        warm_up()
        measure("en_bbc", "warm-update", "--encoder", "none")
        rows = []
        for name in sys.argv[1:] or CORPORA:
            rows += [measure(name, f"{name}-none", "--encoder", "none"), measure(name, name)]
    report("Updates", rows)


if __name__ == "__main__":
    main()
