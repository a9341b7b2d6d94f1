"""What a language model may not change: anything that a person has decided or imported."""

from collections.abc import Iterable

from kg_thesaurus.errors import RefusedError
from kg_thesaurus.graph.connection import Row
from kg_thesaurus.graph.decisions import Decision, is_model
from kg_thesaurus.graph.edits import edit_of
from kg_thesaurus.sources.descriptions import Description


def check_pairs(stored: Iterable[Decision]) -> None:
    """`stored` has the decisions on the pairs that a model's step would change."""
    if theirs := next((one for one in stored if not is_model(one.by)), None):
        raise _refusal(theirs.by)


def check_node(before: Row, now: Row) -> None:
    """`before` has the earlier values of the properties that a model's step would change."""
    notes = edit_of(now)
    for kind, note in edit_of(before).items():
        if notes.get(kind) != note and not is_model(note["by"]):
            raise _refusal(note["by"])
    if before.get("kgt_description"):
        old, new = (Description.from_json(own["kgt_description"]) for own in (before, now))
        for lost in set(old.statements).difference(() if now.get("retired") else new.statements):
            if not is_model(lost.by):
                raise _refusal(lost.by)
        if not {label.word for label in old.labels} <= {label.word for label in new.labels}:
            raise _refusal(None)


def _refusal(person: str | None) -> RefusedError:
    return RefusedError(
        f"Nothing was stored: a model may not change what {person or 'a person'} has decided."
    )
