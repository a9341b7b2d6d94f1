"""Apply an editor's decisions to pairs, terms and communities, within one step."""

import uuid
from collections import defaultdict
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from kg_thesaurus.curation import merges
from kg_thesaurus.curation.resolved_rows import ResolvedRow
from kg_thesaurus.errors import InputError, RefusedError
from kg_thesaurus.graph.decisions import EQUIVALENCES, RELATED, Decision
from kg_thesaurus.graph.edit_step import EditStep
from kg_thesaurus.graph.edits import edit_of
from kg_thesaurus.sources.lists import checked_word
from kg_thesaurus.sources.reviews import ON_PAIRS
from kg_thesaurus.terms.identity import earlier_texts
from kg_thesaurus.text.languages import language_of
from kg_thesaurus.text.normalise import tidy


def apply(
    step: EditStep, rows: Sequence[ResolvedRow], language: str, sheet: str | None = None
) -> int:
    """Store all of the rows or none. Returns how many pairs, terms and names changed."""
    step.load(word for row in rows for word in row[1:] if word)
    _check_agreement(rows)
    for entry, a, b in rows:
        match entry.decision:
            case "add":
                _add(step, a, tidy(entry.word1), language)
            case "name":
                _name(step, a, checked_word(entry.word2, "The name"))
            case "remove":
                step.note(_live(step, a), "removed", retired=True)
            case "rename":
                _rename(step, _live(step, a), tidy(entry.word2))
            case "merge":
                merges.merge(step, _live(step, a), _live(step, b))
            case "split":
                merges.split(step, a)
            case label:
                _decide(step, _live(step, a), _live(step, b), label, sheet)
    changed = step.save()
    if any(
        row.entry.decision not in ("accept", "related", "reject", "clear", "name") for row in rows
    ):
        _check_hierarchy(step)
    return changed


def decision_of(a: str, b: str, label: str) -> Decision:
    """The decision that a label such as `accept` or `not narrower` stands for."""
    relation = RELATED if label in ("accept", "reject") else label.removeprefix("not ")
    if relation == "narrower":
        a, b, relation = b, a, "broader"
    return Decision(a, b, label != "reject" and not label.startswith("not "), relation)


def _check_agreement(rows: Sequence[ResolvedRow]) -> None:
    seen: dict[frozenset[str | None], ResolvedRow] = {}
    faults = []
    for row in rows:
        if row.entry.decision in ON_PAIRS and not row.entry.decision.startswith("not "):
            first = seen.setdefault(frozenset(row[1:]), row)
            if len({_meaning(each) for each in (first, row)}) > 1:
                lines = f"lines {first.entry.line} and {row.entry.line}: " if row.entry.line else ""
                faults.append(
                    f"{lines}two decisions for '{row.entry.word1}' and '{row.entry.word2}'."
                )
    if faults:
        raise InputError(
            "\n".join(["Nothing was stored. Keep one decision for each pair.", *faults])
        )


def _meaning(row: ResolvedRow) -> str:
    decision = decision_of(row.a, row.b or "", row.entry.decision)
    return decision.label(min(decision.pair))


def _live(step: EditStep, identity: str | None) -> str:
    """The word, or the one that it has just been merged into. It must not have been removed."""
    assert identity is not None
    if into := step.node(identity).get("kgt_into"):
        return _live(step, f"{step.name}/word/{into}")
    if not (node := step.node(identity)) or node.get("retired"):
        raise RefusedError(f"'{node.get('text', identity)}' has just left the thesaurus.")
    return identity


def _decide(step: EditStep, a: str, b: str, label: str, sheet: str | None) -> None:
    held = step.pairs.setdefault((min(a, b), max(a, b)), {})
    if label == "clear":
        held.clear()
    if label == "clear" or a == b:
        return
    new = decision_of(a, b, label)._replace(
        by=step.signature["by"], at=step.signature["at"], sheet=sheet
    )
    if (
        label == "accept"
        and any(d.accepted for d in held)
        and not any(d.denies(a, b, RELATED) for d in held)
    ):
        return
    same_way = new.relation not in ("abbreviation", "variant")
    if any(d.label(a) == new.label(a) and (same_way or d.a == a) for d in held):
        return
    if new.denies_one_relation and any(d.denies(new.a, new.b, new.relation) for d in held):
        return
    if new.accepted:
        replaced = [d for d in held if d.accepted or d.denies(new.a, new.b, new.relation)]
    else:
        replaced = [d for d in held if new.denies(d.a, d.b, d.relation)]
    held[new] = next(iter([held.pop(decision) for decision in replaced]), None)


def _add(step: EditStep, word: str, text: str, language: str) -> None:
    node = step.node(word)
    if node and not node.get("retired"):
        if "added" not in edit_of(node):
            step.note(word, "added")  # it now stays however rare it becomes
        return
    step.forget(word, "removed", thesaurus=step.name, retired=None)
    if "text" not in node:
        step.change(
            word, text=text, kgt_name=text, forms=[text], language=language_of(text, language)
        )
    step.note(word, "added", count=node.get("count", 0))


def _rename(step: EditStep, word: str, text: str) -> None:
    node = step.node(word)
    if text == node["text"]:
        return
    if step.run("internal/by_text", thesaurus=step.name, words=[text]):
        raise RefusedError(f"'{text}' is another word already. Merge the two instead.")
    olds = [*edit_of(node).get("renamed", {}).get("from", ()), node["text"]]
    forms = list(dict.fromkeys([text, *node["forms"]]))
    was = earlier_texts(node, text)
    step.note(word, "renamed", {"from": olds}, text=text, kgt_name=text, forms=forms, kgt_was=was)


def _name(step: EditStep, community: str, name: str) -> None:
    """Give a community a name. An empty one removes the name that it has."""
    identity = f"{step.name}/community/{community}"
    if not (node := step.node(identity)) or node.get("retired"):
        raise RefusedError(f"A sync has just changed the community {community}.")
    if node.get("name", "") == name:
        return
    rows = step.run("community_words", thesaurus=step.name, id=community)
    members = step.run("internal/by_text", thesaurus=step.name, words=rows[0]["words"])
    keys = sorted(row["identity"].split("/", 2)[2] for row in members)
    key = node.get("kgt_named") or uuid.uuid4().hex
    anchor = {"name": name, "members": keys, "retired": None if name else True}
    step.change(f"{step.name}/name/{key}", **anchor, **step.signature)
    step.change(identity, name=name or None, kgt_named=key if name else None)


def _check_hierarchy(step: EditStep) -> None:
    """Refuse a cycle of broader, also one that passes through equivalent terms."""
    rows = step.hierarchy()
    concepts: dict[str, set[str]] = {}
    for row in rows:
        if row["relation"] in EQUIVALENCES:
            joined = concepts.get(row["a"], {row["a"]}) | concepts.get(row["b"], {row["b"]})
            concepts.update(dict.fromkeys(joined, joined))
    parents = defaultdict(set)
    for row in rows:
        if row["relation"] == "broader":
            a, b = (" = ".join(sorted(concepts.get(row[end], [row[end]]))) for end in "ab")
            parents[a].add(b)
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        cycle = " → ".join(reversed(error.args[1]))
        raise RefusedError(f"Nothing was stored, as broader would form a cycle: {cycle}.") from None
