"""One-way rules, as `couch => furniture` is. graph/edits.py says how they are stored."""

from collections.abc import Mapping

from kg_thesaurus.graph.edit_step import EditStep
from kg_thesaurus.graph.edits import edit_of
from kg_thesaurus.graph.owned import key_of

Targets = Mapping[str, float | None]  # each word's identity, with its weight if it has one


def targets_of(step: EditStep, word: str) -> Targets:
    """The words that rules lead to from this one."""
    stored = edit_of(step.node(word)).get("mapped", {}).get("to", {})
    return {f"{step.name}/word/{key}": weight for key, weight in stored.items()}


def replace(step: EditStep, word: str, targets: Targets) -> None:
    """Make these the only ones. Each then carries a decision, and so stays however rare."""
    if targets == targets_of(step, word):
        return
    if not targets:
        step.forget(word, "mapped")
        return
    step.note(word, "mapped", {"to": {key_of(to): w for to, w in targets.items()}})
    for target in targets:
        if not edit_of(step.node(target)):
            step.note(target, "target")


def clear(step: EditStep, a: str, b: str) -> None:
    """Remove the rules between two words, whichever way they lead."""
    for word, other in ((a, b), (b, a)):
        replace(step, word, {to: w for to, w in targets_of(step, word).items() if to != other})
