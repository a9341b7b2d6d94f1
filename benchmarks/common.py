"""What the benchmarks share. Each runs alone, as `python benchmarks/NAME.py`."""

import csv
import gzip
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.cli.output import show
from kg_thesaurus.server import local

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("KGT_DATA", ROOT.parent / "shared" / "data"))
# From Debian's postgresql-doc-15, installed or unpacked.
MANUAL = Path(os.environ.get("KGT_MANUALS", "/"), "usr/share/doc/postgresql-doc-15/html")
sys.path.append(str(ROOT / "scripts"))
KGT = [sys.executable, "-m", "kg_thesaurus"]

Row = dict[str, Any]


class Run(NamedTuple):
    rows: list[Row]
    seconds: float
    megabytes: float  # the peak of kgt and its workers together, without Neo4j


def corpus(name: str) -> Path:
    return DATA / "corpora" / f"{name}.jsonl.gz"


def gold(name: str) -> Path:
    return DATA / "gold" / f"{name}.tsv"


def table(name: str | Path) -> list[dict[str, str]]:
    """The rows of a TSV file, given by its path or by its place in DATA."""
    path = DATA / name
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@contextmanager
def server() -> Iterator[None]:
    """A new, empty local Neo4j; or, with KGT_HOME set, the one there."""
    if "KGT_HOME" in os.environ:
        local.start(Progress())
        yield
        return
    with tempfile.TemporaryDirectory() as home:
        os.environ["KGT_HOME"] = home
        try:
            local.start(Progress())
            yield
        finally:
            local.stop()


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def kgt(*arguments: object) -> Run:
    return measured(*KGT, *arguments, "--json")


def warm_up() -> None:
    """Compile kgt's kernels, and let Java compile the server's code for writing."""
    for number, encoder in enumerate([(), *[("--encoder", "none")] * 2]):
        kgt("sync", "corpus", corpus("en_bbc"), "-t", f"warm{number}", *encoder)


def measured(*command: object) -> Run:
    """Run a program that prints JSON."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(list(map(str, command)), stdout=out, stderr=errors)
        while True:
            try:
                status = process.wait(0.25)
                break
            except subprocess.TimeoutExpired:
                peak = max(peak, _memory(process.pid))
        seconds = time.perf_counter() - start
        out.seek(0)
        errors.seek(0)
        if status:
            raise SystemExit(errors.read().decode())
        return Run(json.load(out), seconds, peak / 1e6)


def _memory(pid: int) -> int:
    try:
        process = psutil.Process(pid)
        return sum(p.memory_info().rss for p in [process, *process.children(recursive=True)])
    except psutil.Error:
        return 0


def medians(rows: list[Row]) -> Row:
    return {column: statistics.median(row[column] for row in rows) for column in rows[0]}


def report(title: str, rows: list[Row]) -> None:
    print(f"\n{title}")
    show(rows, False)
    sys.stdout.flush()
