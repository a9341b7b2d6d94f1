"""A first sync against later ones. Downloads and compiled kernels are in place for all of them."""

import os
import sys
import tempfile

from common import corpus, kgt, report

from kg_thesaurus.server import local


def timings(name: str, *, started: bool, syncs: int) -> list[float]:
    """The seconds of each sync of a corpus into a new home, each as a new thesaurus."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["KGT_HOME"] = home
        try:
            if started:
                kgt("db", "start")
            return [
                kgt("sync", "corpus", corpus(name), "-t", f"t{n}").seconds for n in range(syncs)
            ]
        finally:
            local.stop()


def main() -> None:
    rows = []
    for name in sys.argv[1:] or ("en_bbc", "en_20newsgroups"):
        first, *_, warm = timings(name, started=True, syncs=4)
        (whole,) = timings(name, started=False, syncs=1)
        rows.append(
            {
                "corpus": name,
                "warm s": warm,
                "after db start s": first,
                "times": first / warm,
                "with the start s": whole,
                "times, with it": whole / warm,
            }
        )
    report("First syncs", rows)


if __name__ == "__main__":
    main()
