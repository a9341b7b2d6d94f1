"""Apply an editor's decisions to pairs, terms and communities, within one step."""

import uuid
from collections import defaultdict
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from kg_thesaurus.curation import mappings, merges, resolved_rows
from kg_thesaurus.curation.concept_changes import ConceptChanges
from kg_thesaurus.curation.resolved_rows import ResolvedRow
from kg_thesaurus.errors import InputError, RefusedError
from kg_thesaurus.graph.concepts import concepts_from, read_descriptions
from kg_thesaurus.graph.decisions import RELATED, Decision, pair_of
from kg_thesaurus.graph.edit_step import EditStep
from kg_thesaurus.graph.edits import edit_of
from kg_thesaurus.graph.header import Header
from kg_thesaurus.graph.owned import key_of
from kg_thesaurus.graph.relations import standing
from kg_thesaurus.sources.inputs import enumeration
from kg_thesaurus.sources.lists import checked_word
from kg_thesaurus.sources.reviews import ON_CONCEPTS, ON_PAIRS
from kg_thesaurus.terms.identity import earlier_texts
from kg_thesaurus.text.languages import language_of
from kg_thesaurus.text.normalise import tidy

# These would reach the decisions that people have made on a term.
_ONLY_PEOPLE = {"remove", "rename", "merge", "split", "name", "deprecate"}
_NEVER_A_CYCLE = ("accept", "related", "reject", "clear", "name", *ON_CONCEPTS)


def apply(
    step: EditStep, rows: Sequence[ResolvedRow], header: Header, sheet: str | None = None
) -> int:
    """Store all of the rows or none. Returns how many pairs, terms, concepts and names changed."""
    words = {word for row in rows for word in row[1:] if word}
    step.load(words)
    _check_agreement(rows)
    if step.is_models and (barred := {row.entry.decision for row in rows} & _ONLY_PEOPLE):
        raise RefusedError(f"Nothing was stored: only a person may {min(barred)}.")
    described = ConceptChanges(step, words, header.language)

    def on_pair(a: str, b: str, label: str) -> None:
        decide(step, a, b, label, sheet)
        if a != b:
            described.follow_pair(a, b, label, step.pairs[pair_of(a, b)])

    for entry, a, b in rows:
        match entry.decision:
            case "add":
                add(step, a, tidy(entry.word1), header.lemma_language)
            case "name":
                _name(step, a, checked_word(entry.word2, "The name"))
            case resolved_rows.NO_GAP:
                step.change(a, refused=sorted({*step.node(a).get("refused", ()), entry.word2}))
            case "remove":
                step.note(_live(step, a), "removed", retired=True)
            case "rename":
                _rename(step, _live(step, a), tidy(entry.word2), described)
            case "merge":
                merges.merge(step, _live(step, a), _live(step, b))
            case "split" if step.node(a).get("kgt_into") and not b:
                merges.split(step, a)
            case "split":
                for other in [b] if b else described.others(a) or _nothing_to_split(step, a):
                    on_pair(other, a, "not synonym")
            case label if label in ON_CONCEPTS:
                described.state(_live(step, a), label, entry.word2, b and _live(step, b))
            case "clear" if b and any("removed" in edit_of(step.node(word)) for word in (a, b)):
                on_pair(a, b, "clear")
            case label:
                on_pair(_live(step, a), _live(step, b), label)
    changed = step.save()
    if any(row.entry.decision not in _NEVER_A_CYCLE for row in rows):
        check_hierarchy(step)
    return changed


def _nothing_to_split(step: EditStep, word: str) -> list[str]:
    text = step.node(word)["text"]
    inside = [
        row["text"]
        for row in step.run("internal/edits", thesaurus=step.name)
        if row["into"] == text
    ]
    hint = f" Name a term that was merged into it: {enumeration(inside)}" if inside else ""
    raise InputError(f"'{text}' has not been merged into another term, and has no synonym.{hint}")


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


def decide(step: EditStep, a: str, b: str, label: str, sheet: str | None = None) -> None:
    """Store a decision on two words, in place of those that it overrules."""
    held = step.pairs.setdefault(pair_of(a, b), {})
    if label == "clear":
        held.clear()
        mappings.clear(step, a, b)
    if label == "clear" or a == b:
        return
    new = decision_of(a, b, label)._replace(
        by=step.signature["by"], at=step.signature["at"], sheet=sheet
    )
    # A person who agrees with another editor signs too, so that the other's undo cannot take it.
    for same in [d for d in held if d.by not in (None, new.by) and d[:4] == new[:4]]:
        if not step.is_models:
            held[new] = held.pop(same)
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


def add(step: EditStep, word: str, text: str, language: str) -> None:
    """Make a word, bring one back, or keep one however rare it becomes."""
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


def _rename(step: EditStep, word: str, text: str, described: ConceptChanges) -> None:
    node = step.node(word)
    if text == node["text"]:
        return
    if step.run("internal/by_text", thesaurus=step.name, words=[text]):
        raise RefusedError(f"'{text}' is another word already. Merge the two instead.")
    described.follow_renaming(node["text"], text)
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
    keys = sorted(key_of(row["identity"]) for row in members)
    key = node.get("kgt_named") or uuid.uuid4().hex
    anchor = {"name": name, "members": keys, "retired": None if name else True}
    step.change(f"{step.name}/name/{key}", **anchor, **step.signature)
    step.change(identity, name=name or None, kgt_named=key if name else None)


def check_hierarchy(step: EditStep) -> None:
    """Refuse a cycle of broader between concepts, in what the step has saved."""
    [found] = step.run("internal/edit_hierarchy", prefix=f"{step.name}/word/")
    if not (decisions := [Decision.stored(*row) for row in found["rows"]]):
        return
    descriptions = read_descriptions(step, step.name)
    texts = {word for d in decisions for word in d.pair}.union(*(d.terms for d in descriptions))
    words: dict[str, tuple[str, int | None]] = {
        text: (text, None) for text in sorted(filter(None, texts))
    }
    parents = defaultdict(list)
    for low, high in concepts_from(
        words, standing([], decisions), decisions, descriptions
    ).decided_links:
        parents[low].append(high)
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        cycle = " → ".join(" = ".join(sorted(c.terms)) or c.name for c in reversed(error.args[1]))
        raise RefusedError(f"Nothing was stored, as broader would form a cycle: {cycle}.") from None
