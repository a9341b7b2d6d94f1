"""All that a vocabulary or an editor states about one concept, as RDF would state it."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from kg_thesaurus.text.normalise import tidy

PREFIXES = {
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "dct": "http://purl.org/dc/terms/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
SKOS, LINK = PREFIXES["skos"], "link"
PREFERRED, ALTERNATIVE, HIDDEN = LABELS = tuple(
    f"{SKOS}{k}Label" for k in ("pref", "alt", "hidden")
)
DEFINITION, BROADER, RELATED = (SKOS + name for name in ("definition", "broader", "related"))
_KINDS_OF_NOTE = "scopeNote note editorialNote historyNote changeNote example"
NOTES = tuple(SKOS + name for name in _KINDS_OF_NOTE.split())
MATCHES = {kind: f"{SKOS}{kind}Match" for kind in ("exact", "close", "broad", "narrow", "related")}
DEPRECATED, REPLACED_BY = PREFIXES["owl"] + "deprecated", PREFIXES["dct"] + "isReplacedBy"
TYPE, NARROWER = PREFIXES["rdf"] + "type", SKOS + "narrower"
BOOLEAN = PREFIXES["xsd"] + "boolean"


class Statement(NamedTuple):
    """One fact about a concept."""

    predicate: str  # a URI
    value: str  # for a LINK, a URI or the key of a Description
    kind: str = (
        ""  # LINK; @ and a language's tag; the URI of a datatype; or nothing, for plain text
    )
    by: str | None = None  # the editor, unless it was imported
    at: str | None = None

    @property
    def language(self) -> str:
        """The tag of its text, such as en-GB, if it has one."""
        return self.kind[1:] if self.kind.startswith("@") else ""


class Label(NamedTuple):
    """A label that is a word of the thesaurus."""

    word: str  # its key. A reader, which cannot know that, leaves it empty
    text: str  # as the vocabulary writes it


@dataclass
class Description:
    """An imported SKOS resource, a line of synonyms, or what editors have said of a concept.

    The `key` of the first is its URI. That of the others is the end of the URI that kgt gives it.
    """

    key: str
    labels: list[Label]  # the preferred first
    statements: list[Statement] = field(default_factory=list)
    is_concept: bool = True  # or else a scheme, a collection or the like, which is only kept
    # Read from the graph, by label: the text of its word now, if that is live; and whether an
    # editor has removed it.
    terms: list[str | None] = field(default_factory=list)
    removed: list[bool] = field(default_factory=list)

    @property
    def is_imported(self) -> bool:
        """Whether it has a URI of its own."""
        return ":" in self.key

    @property
    def is_stated(self) -> bool:
        """Whether a vocabulary has said which labels it has."""
        return self.is_imported or len(self.labels) > 1

    @property
    def is_deprecated(self) -> bool:
        """Whether it is no longer to be used."""
        return any(value.lower() in ("true", "1") for value in self.values(DEPRECATED))

    def values(self, *predicates: str) -> Iterator[str]:
        """What it has for any of these."""
        return (one.value for one in self.statements if one.predicate in predicates)

    def drop_labels(self, texts: Collection[str]) -> None:
        """Take away the statements of these labels, in any language."""
        self.statements = [
            s for s in self.statements if not (s.predicate in LABELS and tidy(s.value) in texts)
        ]

    def drop_links(self, predicates: Collection[str], targets: Collection[str]) -> bool:
        """Take away such links to these descriptions. Whether it had any."""
        before = self.statements
        self.statements = [
            s for s in before if s.predicate not in predicates or s.value not in targets
        ]
        return len(self.statements) < len(before)

    def to_json(self) -> str:
        """As it is stored."""
        statements = [one if one.by else one[:3] for one in self.statements]
        return json.dumps([self.key, self.labels, statements, self.is_concept], ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """From what `to_json` gave."""
        key, labels, statements, is_concept = json.loads(text)
        own = [Statement(*one) for one in statements]
        return cls(key, [Label(*label) for label in labels], own, is_concept)
