"""kgt demo: a sync, and then a tour of what it found."""

from __future__ import annotations

import shlex
import textwrap
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from typer import Typer

import kg_thesaurus as kgt
from kg_thesaurus.cli import output
from kg_thesaurus.cli.output import Terminal
from kg_thesaurus.cli.shared import Json, Name, opened
from kg_thesaurus.cli.summary import summarise
from kg_thesaurus.options import Target

if TYPE_CHECKING:
    from kg_thesaurus.thesaurus import Thesaurus

app = Typer()
# What the tour asks about. The text differs between releases, so it takes those that have answers.
ABBREVIATIONS = ("FFT", "SVD", "FIR", "IQR", "DFT")
BROADER = ("distribution", "filter", "polynomial", "matrix")
RELATED = ("variance", "spline", "eigenvalue", "median")
QUERY, QUESTION = "SVD of a sparse matrix", "find where a function crosses zero"


class _Stop(NamedTuple):
    title: str
    command: list[str]  # which shows this in full
    lines: list[str]


@app.command()
def demo(thesaurus: Name = None, json: Json = False) -> None:
    """Build the thesaurus `demo` from numpy's and scipy's docstrings, and show what it found."""
    from kg_thesaurus.sources import demo as text

    progress, name = Terminal(), text.NAME if thesaurus is None else thesaurus
    with progress.stage("Collecting docstrings"):
        path = text.write_corpus()
    summary = kgt.sync.corpus([path], target=Target(name), progress=progress)
    if not json:
        with opened(name) as source:
            for title, command, lines in _tour(source):
                if lines:
                    choice = [] if thesaurus is None else ["-t", name]
                    output.say(f"\n{title}   $ {shlex.join(['kgt', *command, *choice])}")
                    output.say("\n".join(f"  {line}" for line in lines))
        output.say("")
    summarise(summary, json)


def _tour(source: Thesaurus) -> Iterator[_Stop]:
    terms = [term.word for term in source.terms(12, "noun")]
    yield _Stop(
        "Terms of the field",
        ["terms", "--pos", "noun"],
        [", ".join(terms[start : start + 6]) for start in range(0, len(terms), 6)],
    )
    sure = source.relations(sure=True)
    short = [r for r in sure if r.relation == "abbreviation"]
    short.sort(key=lambda r: r.word1.upper() not in ABBREVIATIONS)
    yield _Stop(
        "Abbreviations that the text defines",
        ["relations", "--as", "abbreviation", "--sure"],
        [f"{r.word1} = {r.word2}" for r in short[:3]],
    )
    ranks = {term.word: rank for rank, term in enumerate(source.terms(2**31))}
    same = [r for r in sure if r.relation == "synonym"]
    same.sort(key=lambda r: ranks[r.word1] + ranks[r.word2])
    yield _Stop(
        "Synonyms",
        ["relations", "--as", "synonym", "--sure"],
        [f"{r.word1} = {r.word2}" for r in same[:3]],
    )
    yield _Stop(
        "Definitions, in the text's own words",
        ["definitions", "--sure"],
        [f"{one.word}: {_short(one.definition)}" for one in source.definitions(sure=True)[:1]],
    )
    tree = source.hierarchy(sure=True)
    narrower = {word: [row.word for row in tree if row.parent == word][:4] for word in BROADER}
    yield _Stop(
        "Branches of the tree",
        ["hierarchy", next((word for word in BROADER if narrower[word]), "")],
        _listed(narrower.items()),
    )
    lists = source.related_many(RELATED, 5)
    yield _Stop(
        "Related words",
        ["related", next(iter(lists), "")],
        _listed((word, [item.word for item in items]) for word, items in lists.items()),
    )
    added = [e for e in source.expand(QUERY) if e.origin in ("abbreviation", "related")]
    yield _Stop(
        "What to add to a search",
        ["expand", QUERY],
        [f"{e.term} ({e.origin}, weight {e.weight:.2f})" for e in added[:3]],
    )
    yield _Stop(
        "A question in everyday words",
        ["retrieve", QUESTION],
        [f"{row.document}: {_short(row.passage)}" for row in source.retrieve(QUESTION, n=2)],
    )


def _short(text: str) -> str:
    return textwrap.shorten(text, 110, placeholder=" …")


def _listed(lists: Iterable[tuple[str, list[str]]]) -> list[str]:
    """A line for each of the first two lists that have anything."""
    return [f"{head}: {', '.join(words)}" for head, words in lists if words][:2]
