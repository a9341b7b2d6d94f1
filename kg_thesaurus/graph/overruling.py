"""The earlier decisions that a step would take away, and who may take them away."""

from collections.abc import Collection, Iterator, Sequence

from kg_thesaurus.errors import ConflictError, RefusedError
from kg_thesaurus.graph.connection import Row
from kg_thesaurus.graph.decisions import Decided, is_model
from kg_thesaurus.graph.edits import edit_of
from kg_thesaurus.sources.descriptions import Description
from kg_thesaurus.sources.reviews import row_of

Signature = tuple[str | None, str | None]  # the author and the time of a decision
_OF_NOTES = {"added": "add", "removed": "remove", "renamed": "rename", "merged": "merge"}


def lost_on_node(before: Row, now: Row, language: str) -> Iterator[Decided]:
    """On a term, a concept or a name. `before` has the earlier values of what changes."""
    notes = edit_of(now)
    for kind, note in edit_of(before).items():
        if notes.get(kind) != note:
            text = before.get("text") or now["text"]
            yield Decided(text, None, _OF_NOTES.get(kind, "map"), note["by"], note["at"])
    if before.get("name") and "members" in now:
        by, at = (before.get(key, now[key]) for key in ("by", "at"))
        yield Decided("", before["name"], "name", by, at)
    if before.get("kgt_description"):
        old, new = (Description.from_json(own["kgt_description"]) for own in (before, now))
        label, left = now.get("label") or old.key, () if now.get("retired") else new.statements
        for lost in (statement for statement in old.statements if statement not in left):
            yield Decided(label, *row_of(lost, language) or (lost.value, "note"), lost.by, lost.at)
        if not {own.word for own in old.labels} <= {own.word for own in new.labels}:
            yield Decided(label, None, "label", None, None)


def check_model(reached: Sequence[Decided]) -> None:
    """A language model may change nothing that a person has decided or imported."""
    if theirs := next((one for one in reached if not is_model(one.by)), None):
        person = theirs.by or "a person"
        raise RefusedError(f"Nothing was stored: a model may not change what {person} decided.")


def check_seen(lost: Sequence[Decided], seen: Collection[Signature]) -> None:
    """A person may overrule another only knowingly."""
    if unseen := [one for one in lost if (one.by, one.at) not in seen]:
        raise ConflictError(f"Nothing was stored. It would overrule {described(unseen)}.", unseen)


def described(decisions: Sequence[Decided]) -> str:
    """For a message: who decided what, and when."""
    shown = [
        f"{one.by}'s '{one.decision}' on {' / '.join(filter(None, (one.word1, one.word2)))}, "
        f"of {one.at}"
        for one in decisions[:10]
    ]
    return "; ".join(shown) + (f"; and {len(decisions) - 10:,} more" if decisions[10:] else "")
