"""What an editor's note, label, match or definition states, and which statements it replaces."""

import re
from collections.abc import Iterable

from kg_thesaurus._runtime import limits
from kg_thesaurus.errors import InputError
from kg_thesaurus.relations.concepts import Concept
from kg_thesaurus.sources import descriptions as facts
from kg_thesaurus.sources.descriptions import Statement
from kg_thesaurus.sources.lists import checked_word
from kg_thesaurus.sources.reviews import without_tag
from kg_thesaurus.text.normalise import visible

_URI = re.compile(r'[a-zA-Z][\w+.-]*:[^\s<>"{}|\\^`]+')


def statement_of(concept: Concept, kind: str, value: str, language: str) -> Statement:
    """From a decision's kind and its cell. Text without a tag is in the `language`."""
    if kind == "match":
        how, _, uri = value.strip().rpartition(" ")
        if not _URI.fullmatch(uri := uri.strip("<>")) or (how or "exact") not in facts.MATCHES:
            raise InputError(
                f"A match is a URI, perhaps after one of {', '.join(facts.MATCHES)}; not '{value}'."
            )
        return Statement(facts.MATCHES[how or "exact"], uri, facts.LINK)
    text, tag = without_tag(visible(value))
    tagged = f"@{tag or language}"
    if len(text) > limits.NOTE_CHARACTERS or not (text or kind == "define"):
        raise InputError(f"A {kind} has from 1 to {limits.NOTE_CHARACTERS:,} characters.")
    if kind != "label":
        return Statement(facts.DEFINITION if kind == "define" else facts.NOTES[0], text, tagged)
    text, own = checked_word(text, "The label"), concept.statements(*facts.LABELS)
    is_second = any(one.kind == tagged and one.predicate == facts.PREFERRED for one in own)
    same = [one for one in own if one[1:3] == (text, tagged)]
    return same[0] if same else Statement(facts.LABELS[is_second], text, tagged)


def is_among(new: Statement, stated: Iterable[Statement]) -> bool:
    """Whether it is stated already, by whichever author."""
    return any(new[:3] == old[:3] for old in stated)


def gives_way(old: Statement, new: Statement, kind: str, decision: str) -> bool:
    """Whether a decision removes an earlier statement. A concept has one definition a language."""
    if kind == "define":
        return old.predicate == new.predicate and old.kind in ("", new.kind)
    if kind == "deprecate":
        return old.predicate in (facts.DEPRECATED, facts.REPLACED_BY)
    family = {"note": facts.NOTES, "label": facts.LABELS, "match": facts.MATCHES.values()}[kind]
    is_same = old.predicate in family and old.value == new.value and old.kind in ("", new.kind)
    return is_same and (kind != decision or kind == "match")
