"""The stored descriptions of concepts, and the concepts of a whole thesaurus or of a few words.

A description is a Concept node. Its property `kgt_description` is the truth. Its other properties,
and its MEANS and BROADER links, follow from that, and are there for Cypher.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from kg_thesaurus.graph import owned
from kg_thesaurus.graph.connection import Reader, Row
from kg_thesaurus.graph.decisions import Decision
from kg_thesaurus.graph.definitions import definition_of
from kg_thesaurus.graph.lease import Writer
from kg_thesaurus.graph.relations import read_suggestions, standing
from kg_thesaurus.relations.concepts import Concepts
from kg_thesaurus.relations.definition import Definition
from kg_thesaurus.relations.relation import EQUIVALENCES, Relation
from kg_thesaurus.sources import descriptions as facts
from kg_thesaurus.sources.descriptions import Description


class Neighbourhood(NamedTuple):
    """The concepts of some words, and what they were made from."""

    concepts: Concepts
    words: dict[str, Row]  # each one's properties, by its text
    relations: list[Relation]
    decisions: list[Decision]

    @property
    def definitions(self) -> dict[str, Definition]:
        """The text's, by word."""
        stored = {text: node.get("kgt_definition") for text, node in self.words.items()}
        return {text: definition_of(text, own) for text, own in stored.items() if own}


def identity_of(name: str, key: str) -> str:
    """The `kgt` of a description's node."""
    return f"{name}/{owned.DESCRIPTION.name}/{key}"


def uri_of(name: str, concept: str, base: str | None = None) -> str:
    """The URI for the name of a concept, or for the key of a description."""
    return concept if ":" in concept else (base or f"urn:kgt:{quote(name, safe='')}:") + concept


def keys_of_uri(uri: str) -> list[str]:
    """The keys that the description of the concept with this URI may have."""
    return [uri, re.split("[:/#]", uri)[-1]]


def properties_of(name: str, description: Description, language: str) -> Row:
    """Those of its node. A label or a definition in the `language` comes first."""
    stated = sorted(description.statements, key=lambda one: one.language not in ("", language))
    labels = dict.fromkeys(
        (one.value, one.language) for one in stated if one.predicate in facts.LABELS
    )
    texts = {text for text, _ in labels}
    labels = {(one.text, ""): None for one in description.labels if one.text not in texts} | labels
    definitions = [one for one in stated if one.predicate == facts.DEFINITION]
    shown = [label.text for label in description.labels] or [text for text, _ in labels]
    return {
        "thesaurus": name,
        "source": description.key,
        "label": next(iter(shown), None),
        "labels": [text for text, _ in labels],
        "languages": [tag for _, tag in labels] if any(tag for _, tag in labels) else None,
        "definition": next((d.value for d in definitions if d.language in ("", language)), None),
        "notes": list(description.values(*facts.NOTES)) or None,
        "matches": list(description.values(*facts.MATCHES.values())) or None,
        "deprecated": description.is_deprecated or None,
        "kgt_words": [label.word for label in description.labels],
        "kgt_broader": list(description.values(facts.BROADER)) or None,
        "kgt_is_concept": description.is_concept,
        "kgt_description": description.to_json(),
    }


def read_descriptions(
    reader: Reader, name: str, words: Iterable[str] | None = None, *, near: bool = False
) -> list[Description]:
    """All of them, or those of some words. `near` adds the ones just above and below those."""
    if words is None:
        rows = reader.read("internal/descriptions", prefix=identity_of(name, ""))
    else:
        rows = reader.read("internal/descriptions_of", thesaurus=name, words=[*words], near=near)
    return sorted((_description(*row) for row in rows[0]["rows"]), key=lambda one: one.key)


def _description(stored: str, links: list[list[Any]]) -> Description:
    one = Description.from_json(stored)
    one.terms, one.removed = [None] * len(one.labels), [False] * len(one.labels)
    for place, text, removed in links:
        one.terms[place], one.removed[place] = text, removed
    return one


def write_missing(writer: Writer, descriptions: Sequence[Description], language: str) -> None:
    """Store those of a backup that are not stored. Their words must be."""
    stored = owned.Nodes(writer.database, writer.name, owned.DESCRIPTION).live()
    rows = [
        [
            identity_of(writer.name, one.key),
            properties_of(writer.name, one, language) | {"retired": None},
        ]
        for one in descriptions
        if one.key not in stored
    ]
    owned.write_rows(writer, "internal/edit_set", rows, at_once=1)
    for page in owned.batches([identity for identity, _ in rows]):
        writer.write("internal/descriptions_link", thesaurus=writer.name, identities=page)


def concepts_from(
    words: dict[str, tuple[str, int | None]],
    relations: Sequence[Relation],
    decisions: Iterable[Decision],
    descriptions: Iterable[Description],
) -> Concepts:
    """As Concepts takes them, but with all the decisions and not only the denied pairs."""
    denied = (d.pair for d in decisions if d.denies(d.a, d.b, "synonym"))
    return Concepts(words, relations, denied, descriptions)


def around(reader: Reader, name: str, words: Collection[str]) -> Neighbourhood:
    """Read only as far as these words' concepts reach. Other words' concepts may be incomplete."""
    links: set[Relation] = set()
    decisions: dict[Decision, None] = {}
    descriptions: dict[str, Description] = {}
    seen, frontier = set[str](), set(words)
    while frontier:
        seen |= frontier
        own_links, own_decisions = read_suggestions(reader, name, frontier)
        links.update(own_links)
        decisions.update(dict.fromkeys(own_decisions))
        homes: dict[str | None, list[Description]] = {}
        for one in read_descriptions(reader, name, frontier):
            descriptions[one.key] = one
            for term in one.terms if one.is_stated else ():
                homes.setdefault(term, []).append(one)
        # Nothing chains through a word that several vocabularies' concepts share.
        open_ = {term for term in frontier if term in words or len(homes.get(term, ())) < 2}
        reached = {other for term in open_ for one in homes.get(term, ()) for other in one.terms}
        for r in standing(own_links, own_decisions):
            if r.sure and r.relation in EQUIVALENCES and not open_.isdisjoint(r.words):
                reached.update(r.words)
        frontier = {term for term in reached if term} - seen
    rows = reader.read("internal/words_by_text", thesaurus=name, words=sorted(seen))
    nodes = {node["text"]: node for node in rows[0]["words"]}
    known = {text: (owned.key_of(node["kgt"]), node.get("count")) for text, node in nodes.items()}
    relations = standing(sorted(links), list(decisions))
    concepts = concepts_from(known, relations, decisions, descriptions.values())
    return Neighbourhood(concepts, nodes, relations, list(decisions))
