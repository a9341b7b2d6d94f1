"""What a sync prints when it ends."""

import shlex

from kg_thesaurus.cli import output
from kg_thesaurus.options import Summary
from kg_thesaurus.sources.inputs import enumeration


def summarise(summary: Summary, as_json: bool) -> None:
    """Print what a sync made."""
    if summary.gone:
        output.note(f"Words that left; --json names them all: {enumeration(summary.gone)}")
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
    stages = [
        f"{name[0].lower()}{name[1:]} {s:.1f} s" for name, s in summary.seconds.items() if s >= 0.05
    ]
    if stages or not summary.seconds:
        output.note(f"Time: {'; '.join(stages)}." if stages else "Nothing has changed.")
    command = ["kgt", "related", summary.example] if summary.example else ["kgt", "communities"]
    choice = [] if summary.thesaurus == "default" else ["--thesaurus", summary.thesaurus]
    output.say(f"Try: {shlex.join(command + choice)}")
