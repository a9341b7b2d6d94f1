"""The whole record of a concept, and the definitions of words. These need only the graph."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from kg_thesaurus.graph import concepts as stored
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.definitions import definition_of
from kg_thesaurus.graph.header import Header
from kg_thesaurus.graph.taxonomy import implied_links
from kg_thesaurus.relations.concepts import Concept, Concepts
from kg_thesaurus.relations.definition import Definition
from kg_thesaurus.sources import descriptions as facts
from kg_thesaurus.sources.descriptions import Statement
from kg_thesaurus.sources.skos import primary

_KINDS = dict(zip(facts.LABELS, ("preferred", "alternative", "hidden"), strict=True))


@dataclass(frozen=True)
class ConceptLabel:
    """One name of a concept."""

    text: str
    language: str
    kind: str  # preferred, alternative or hidden


@dataclass(frozen=True)
class Remark:
    """A note, a definition in another language, or a match in another vocabulary."""

    kind: str  # as SKOS calls it, such as scopeNote or exactMatch
    value: str
    language: str | None = None


@dataclass(frozen=True)
class ConceptRecord:
    """All that is known of a concept. Other concepts are given by their preferred labels."""

    word: str  # its preferred label
    uri: str
    terms: list[str]  # its labels that are words of the thesaurus
    labels: list[ConceptLabel]
    definition: str | None
    confidence: float | None  # of the definition
    notes: list[Remark]
    matches: list[Remark]
    broader: list[str]
    narrower: list[str]
    deprecated: bool
    replaced_by: list[str]


def records_of(database: Database, header: Header, word: str) -> list[ConceptRecord]:
    """The concepts that a word is a term of."""
    name, near = header.name, stored.around(database, header.name, [word])
    terms = {term for concept in near.concepts.of.get(word, ()) for term in concept.terms}
    linked = [r.words for r in near.relations if r.relation == "broader" and r.sure]
    others = {end for pair in linked if not terms.isdisjoint(pair) for end in pair}
    if header.concepts:
        others.update(
            database.read("internal/words_above", thesaurus=name, words=[*terms])[0]["words"]
        )
    nearby = stored.read_descriptions(database, name, terms, near=True)
    if others := others.union(*(filter(None, one.terms[:1]) for one in nearby)) - terms:
        near = stored.around(database, name, [word, *others])
    concepts = near.concepts
    parents = concepts.parents(implied_links(database, header, near.words, near.decisions))
    found = near.definitions
    languages = {text: node.get("language", header.language) for text, node in near.words.items()}

    def record(concept: Concept) -> ConceptRecord:
        definition = concept_definition(concept, concepts, found, header.language)
        heirs = [one.value for one in concept.statements(facts.REPLACED_BY)]
        labels = [
            ConceptLabel(s.value, s.language, _KINDS[s.predicate])
            for s in labels_of(concept, languages)
        ]
        notes = concept.statements(*facts.NOTES, facts.DEFINITION)
        return ConceptRecord(
            concept.label,
            stored.uri_of(name, concept.name),
            concept.terms,
            labels,
            definition.definition if definition else None,
            definition.confidence if definition else None,
            _remarks(s for s in notes if s.value not in ("", definition and definition.definition)),
            _remarks(concept.statements(*facts.MATCHES.values())),
            sorted(parent.label for parent in parents.get(concept, ())),
            sorted(child.label for child, own in parents.items() if concept in own),
            concept.is_deprecated,
            [stored.uri_of(name, heir) for heir in heirs],
        )

    return list(map(record, concepts.of.get(word, ())))


def labels_of(concept: Concept, languages: Mapping[str, str]) -> list[Statement]:
    """Those that are stated, and its other terms. The first in each language is preferred.

    `languages` has each term's.
    """
    labels = concept.statements(*facts.LABELS)
    written = {one.value for one in labels}
    covered = {term for one in concept.descriptions if one.is_imported for term in one.terms}
    preferred = {one.kind for one in labels if one.predicate == facts.PREFERRED}
    for term in concept.terms:
        if term not in covered and term not in written:
            tag = f"@{languages[term]}"
            is_second = tag in preferred or "" in preferred
            labels.append(Statement(facts.LABELS[is_second], term, tag))
            preferred.add(tag)
    return sorted(
        labels, key=lambda s: (facts.LABELS.index(s.predicate), s.value not in concept.terms)
    )


def concept_definition(
    concept: Concept, concepts: Concepts, found: Mapping[str, Definition], language: str
) -> Definition | None:
    """A stated one, or else the text's best for a term that has no other meaning."""
    stated = concept.statements(facts.DEFINITION)
    if own := [
        one for one in stated if one.kind != facts.LINK and primary(one.language) in ("", language)
    ]:
        text = max(own, key=lambda one: one.at or "").value
        return Definition(concept.label, text, 1.0, True) if text else None
    candidates = [found[t] for t in concept.terms if t in found and len(concepts.of[t]) == 1]
    return max(candidates, key=lambda one: one.confidence, default=None)


def definitions(database: Database, header: Header, word: str | None) -> list[Definition]:
    """Those of a word's concepts; or every word's, the decided first and then the best terms'."""
    if word is not None:
        near = stored.around(database, header.name, [word])
        found, own = near.definitions, near.concepts.of.get(word, ())
        each = [concept_definition(c, near.concepts, found, header.language) for c in own]
        if word in found and not any(c.statements(facts.DEFINITION) for c in own):
            return [found[word]]
        return [replace(one, word=word) for one in each if one]
    [rows] = database.read("internal/definitions", prefix=f"{header.name}/word/")
    every = stored.read_descriptions(database, header.name)
    defined = {
        t
        for one in every
        if any(True for _ in one.values(facts.DEFINITION))
        for t in one.terms
        if t
    }
    concepts = stored.around(database, header.name, defined).concepts
    own_concepts = list(dict.fromkeys(c for term in sorted(defined) for c in concepts.of[term]))
    decided = [concept_definition(c, concepts, {}, header.language) for c in own_concepts]
    settled = {
        term
        for concept in own_concepts
        if any(
            primary(s.language) in ("", header.language)
            for s in concept.statements(facts.DEFINITION)
        )
        for term in concept.terms
    }
    return [
        *filter(None, decided),
        *(definition_of(*row) for row in rows["rows"] if row[0] not in settled),
    ]


def _remarks(statements: Iterable[Statement]) -> list[Remark]:
    return [
        Remark(s.predicate.removeprefix(facts.SKOS), s.value, s.language or None)
        for s in statements
    ]
