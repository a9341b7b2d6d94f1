"""What a sync prints when it ends."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from kg_thesaurus.cli import output

if TYPE_CHECKING:
    from kg_thesaurus.sync.summary import Summary

_PHRASES = {
    "abbreviation": "is short for",
    "variant": "is a variant of",
    "synonym": "is a synonym of",
    "broader": "is narrower than",
    "opposite": "is the opposite of",
}


def summarise(summary: Summary, as_json: bool) -> None:
    """Print what a sync made, and what it changed."""
    if summary.kept:
        output.note(
            f"{summary.kept:,} words that left are kept, hidden, for your own data on them."
        )
    if as_json:
        output.show([summary], as_json)
        return
    output.say(
        f"'{summary.thesaurus}' has {summary.words:,} words, {summary.edges:,} edges and "
        f"{summary.communities:,} communities (Q = {summary.modularity:.3f})."
    )
    suggestions = [f"{r.word1} {_PHRASES[r.relation]} {r.word2}" for r in summary.new_suggestions]
    _changes("New terms", summary.new_terms, 6, ", ")
    _changes("New suggestions", suggestions, 3, "; ")
    _changes("Terms gone", summary.gone, 6, ", ")
    output.note(
        f"It took {summary.total_seconds:.1f} s." if summary.seconds else "Nothing has changed."
    )
    if suggestions:
        output.say(f"Review: {_command(summary, 'export', 'review', '-o', 'review.csv')}")
    if summary.kind == "corpus" and (summary.example or not summary.seconds):
        lookup = ["terms"]
    else:  # a word group has no termhood, and a sync that only clusters has no example
        lookup = ["related", summary.example] if summary.example else ["communities"]
    output.say(f"Try: {_command(summary, *lookup)}")


def _changes(title: str, items: Sequence[str], shown: int, separator: str) -> None:
    if items:
        more = ["…"] if len(items) > shown else []
        output.say(f"{title} ({len(items):,}): {separator.join([*items[:shown], *more])}")


def _command(summary: Summary, *words: str) -> str:
    choice = [] if summary.thesaurus == "default" else ["--thesaurus", summary.thesaurus]
    return shlex.join(["kgt", *words, *choice])
