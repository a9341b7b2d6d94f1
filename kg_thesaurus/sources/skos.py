"""Read a SKOS file whole, in any of RDF's syntaxes."""

import hashlib
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from kg_thesaurus.errors import InputError, import_extra
from kg_thesaurus.sources import files
from kg_thesaurus.sources.descriptions import (
    BROADER,
    LABELS,
    LINK,
    NARROWER,
    SKOS,
    TYPE,
    Description,
    Statement,
)
from kg_thesaurus.text.normalise import tidy

RDF_FORMATS = {
    "ttl": "turtle",
    "n3": "n3",
    "nt": "nt",
    "nq": "nquads",
    "trig": "trig",
    **dict.fromkeys(("jsonld", "json"), "json-ld"),
    **dict.fromkeys(("rdf", "rdfs", "skos", "xml", "owl"), "xml"),
}
_XL = "http://www.w3.org/2008/05/skos-xl#"
_FROM_XL = {label.replace(SKOS, _XL): label for label in LABELS}
_BLANK_DEPTH = 3  # a blank node is named by what lies this near it


def read_skos(path: Path, encoding: str | None = None) -> list[Description]:
    """Every subject with its statements, but as yet with no words.

    A narrower link becomes the other concept's broader one, and a SKOS-XL label a plain one too.
    """
    triples, about = _triples(path, encoding), defaultdict[str, set[Statement]](set)
    forms = {subject: one for subject, one in triples if one.predicate == _XL + "literalForm"}
    concepts = set()
    for subject, one in triples:
        if one.predicate in (BROADER, NARROWER) and one.kind == LINK:
            child, parent = (subject, one.value)[:: 1 if one.predicate == BROADER else -1]
            about[child].add(Statement(BROADER, parent, LINK))
            concepts.add(child)
            continue
        about[subject].add(one)
        if one.predicate in _FROM_XL and one.value in forms:
            about[subject].add(forms[one.value]._replace(predicate=_FROM_XL[one.predicate]))
        if one[:2] == (TYPE, SKOS + "Concept"):
            concepts.add(subject)
    for key, own in about.items():
        if all(one.predicate != TYPE for one in own) and any(o.predicate in LABELS for o in own):
            concepts.add(key)
    concepts.update(o.value for own in about.values() for o in own if o.predicate == BROADER)
    return [
        Description(key, [], sorted(own), key in concepts) for key, own in sorted(about.items())
    ]


def labels_of(description: Description, *, hidden: bool = True) -> list[tuple[str, str]]:
    """Its labels, each with its language's main tag: the preferred first, then without a region."""
    own = (one for one in description.statements if one.predicate in LABELS[: 2 + hidden])
    ranked = sorted(
        own, key=lambda one: (LABELS.index(one.predicate), "-" in one.language, one[:3])
    )
    found = ((tidy(one.value), primary(one.language)) for one in ranked if one.kind != LINK)
    return [label for label in dict.fromkeys(found) if label[0]]


def primary(tag: str) -> str:
    """A language's tag without its region or script."""
    return tag.lower().split("-")[0]


def _triples(path: Path, encoding: str | None) -> list[tuple[str, Statement]]:
    rdflib = import_extra("rdflib", "skos")
    files.check_size(path, whole=True)
    with files.open_text(path, encoding) as text:
        data, format_, graph = text.read(), RDF_FORMATS[files.extension(path)], rdflib.Graph()
    try:
        if format_ == "json-ld":
            json.loads(data, object_hook=_refuse_linked_context)
        graph.parse(data=data, format=format_, publicID="kgt:/")
    except Exception as error:  # each of rdflib's parsers has errors of its own
        raise InputError(f"{path}: it cannot be read as RDF ({error})") from error
    triples = [
        triple for triple, _ in graph.store.triples((None, None, None))
    ]  # of named graphs too
    names = _blank_names(triples, rdflib.BNode)

    def statement(predicate: Any, node: Any) -> Statement:
        if not isinstance(node, rdflib.Literal):
            return Statement(str(predicate), names.get(node) or str(node), LINK)
        kind = f"@{node.language}" if node.language else str(node.datatype or "")
        return Statement(str(predicate), str(node), kind)

    return [(names.get(s) or str(s), statement(p, o)) for s, p, o in triples]


def _blank_names(triples: list[Any], blank: type) -> dict[Any, str]:
    """Names that are the same at each reading, so that a second import changes nothing."""
    names = {node: "" for triple in triples for node in triple if isinstance(node, blank)}
    touching = [triple for triple in triples if triple[0] in names or triple[2] in names]
    for _ in range(_BLANK_DEPTH):
        around = defaultdict(list)
        for triple in touching:
            for end in (0, 2):
                around[triple[end]].append((end, *(str(names.get(n, n)) for n in triple)))
        names = {n: hashlib.sha1(repr(sorted(around[n])).encode()).hexdigest()[:16] for n in names}
    alike: defaultdict[str, int] = defaultdict(int)
    for node, name in names.items():
        alike[name] += 1
        names[node] = f"_:b{name}n{alike[name]}"
    return names


def _refuse_linked_context(node: dict[str, Any]) -> None:
    """Keep the JSON-LD parser from fetching an address that a file names."""
    pending = [node.get("@context"), node.get("@import")]
    for link in pending:
        if isinstance(link, str):
            raise ValueError(f"its context is at {link}, which is not fetched. Copy it in.")
        pending += link if isinstance(link, list) else []
