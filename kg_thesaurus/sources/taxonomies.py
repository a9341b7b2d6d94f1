"""Taxonomies: WordNet's database files, SKOS, or a table of child and parent."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from kg_thesaurus.errors import InputError, import_extra
from kg_thesaurus.sources import files, tables
from kg_thesaurus.sources.lists import checked_word
from kg_thesaurus.text.languages import SEGMENTED
from kg_thesaurus.text.normalise import fold, tidy

_WORDNET_HOME = "/usr/share/wordnet"  # where Debian's wordnet-base puts it
RDF_FORMATS = {
    "ttl": "turtle",
    "n3": "n3",
    "nt": "nt",
    "nq": "nquads",
    "trig": "trig",
    **dict.fromkeys(("jsonld", "json"), "json-ld"),
    **dict.fromkeys(("rdf", "rdfs", "skos", "xml", "owl"), "xml"),
}
_LABELS = ("prefLabel", "altLabel", "hiddenLabel")
_COLUMNS = {
    "child": ("child", "narrower", "hyponym", "word", "term", "子", "下位語", "下位"),
    "parent": ("parent", "broader", "hypernym", "group", "category", "親", "上位語", "上位"),
}


class Concept(NamedTuple):
    """A node of a taxonomy: its labels, and the keys of its broader concepts."""

    labels: list[str]  # the preferred one first
    parents: list[str]
    languages: Sequence[str] = ()  # each label's tag, if any has one; empty means every language

    def labels_in(self, language: str) -> list[str]:
        """The labels that a word of this language may be linked to."""
        tagged = zip_longest(self.labels, self.languages)
        return [label for label, tag in tagged if not tag or tag == _primary(language)]


def read_taxonomy(
    source: str | Path, encoding: str | None = None
) -> tuple[str, dict[str, Concept]]:
    """The source's full path, and its concepts by key. `wordnet` means the installed one."""
    path = Path(source)
    if str(source).lower() == "wordnet" and not path.exists():
        path = Path(os.environ.get("WNSEARCHDIR", _WORDNET_HOME))
        if not path.is_dir():
            raise InputError(f"WordNet is not in {path}. Install wordnet-base, or give its folder.")
    if path.is_dir():
        concepts = dict(_wordnet(path))
    elif files.extension(path) in RDF_FORMATS:
        concepts = _skos(path, encoding)
    else:
        concepts = _table(path, encoding)
    if not concepts:
        raise InputError(f"{path}: it has no concepts.")
    _check_acyclic(path, concepts)
    return str(path.resolve()), concepts


def _check_acyclic(path: Path, concepts: dict[str, Concept]) -> None:
    try:
        TopologicalSorter({key: concept.parents for key, concept in concepts.items()}).prepare()
    except CycleError as error:
        names = ((concepts[key].labels or [key])[0] for key in reversed(error.args[1]))
        raise InputError(f"{path}: its parents form a cycle: {' → '.join(names)}.") from error


def _wordnet(folder: Path) -> Iterator[tuple[str, Concept]]:
    parents: dict[str, list[str]] = {}
    for name, letter in (("noun", "n"), ("verb", "v"), ("adj", "a"), ("adv", "r")):
        with files.open_text(folder / f"data.{name}", "utf-8") as text:
            for line in text:
                if line.startswith(" "):  # the licence
                    continue
                fields = line.partition(" | ")[0].split()
                key, end = f"{fields[0]}-{letter}", 4 + 2 * int(fields[3], 16)
                labels = [
                    re.sub(r"\(\w+\)$", "", word).replace("_", " ") for word in fields[4:end:2]
                ]
                pointers = (fields[end + 1 + 4 * i :][:3] for i in range(int(fields[end])))
                above = [f"{to}-{pos}" for symbol, to, pos in pointers if symbol in ("@", "@i")]
                # WordNet 3.0 itself has two verbs that are each other's hypernym.
                parents[key] = [up for up in dict.fromkeys(above) if key not in parents.get(up, ())]
                yield key, Concept(labels, parents[key])


class SkosGraph:
    """A SKOS file. Concepts are named by their URIs."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self._rdflib = rdflib = import_extra("rdflib", "skos")
        self._skos, self._graph = rdflib.SKOS, rdflib.Graph()
        files.check_size(path, whole=True)
        with files.open_text(path, encoding) as text:
            data, format_ = text.read(), RDF_FORMATS[files.extension(path)]
        try:
            if format_ == "json-ld":
                json.loads(data, object_hook=_refuse_linked_context)
            self._graph.parse(data=data, format=format_, publicID="kgt:/")
        except Exception as error:  # each of rdflib's parsers has errors of its own
            raise InputError(f"{path}: it cannot be read as RDF ({error})") from error
        if format_ in ("json-ld", "trig", "nquads"):  # these may hold named graphs
            self._graph += [triple for triple, _ in self._graph.store.triples((None, None, None))]

    def concepts(self) -> list[Any]:
        """Every node that is typed as a concept, or has a broader or narrower one."""
        typed = self._graph.subjects(self._rdflib.RDF.type, self._skos.Concept)
        return sorted({*typed, *(node for link in self.broader() for node in link)})

    def broader(self) -> list[tuple[Any, Any]]:
        """Pairs of (narrower, broader), whichever way they were stated."""
        return sorted(set(self._graph.subject_objects(self._skos.broader | ~self._skos.narrower)))

    def related(self) -> list[tuple[Any, Any]]:
        """Pairs of related concepts."""
        return sorted(self._graph.subject_objects(self._skos.related))

    def labels(self, node: Any, *, hidden: bool = True) -> list[tuple[str, str]]:
        """A concept's labels, each with its language's tag, the preferred first."""
        xl = self._rdflib.Namespace("http://www.w3.org/2008/05/skos-xl#")
        ways = (self._skos[kind] | xl[kind] / xl.literalForm for kind in _LABELS[: 2 + hidden])
        found = (
            label
            for way in ways
            for label in sorted(
                (tidy(str(literal)), _primary(getattr(literal, "language", None) or ""))
                for literal in self._graph.objects(node, way)
            )
        )
        return [label for label in dict.fromkeys(found) if label[0]]

    def terms(self, node: Any, language: str) -> list[str]:
        """A concept's shown labels in the `language` or in none, and then its unspaced ones."""
        labels = self.labels(node, hidden=False)
        own = [text for text, tag in labels if tag in ("", _primary(language))]
        return list(dict.fromkeys([*own, *(text for text, tag in labels if tag == SEGMENTED)]))


def _primary(tag: str) -> str:
    return tag.lower().split("-")[0]


def _refuse_linked_context(node: dict[str, Any]) -> None:
    """Keep the JSON-LD parser from fetching an address that a file names."""
    pending = [node.get("@context"), node.get("@import")]
    for link in pending:
        if isinstance(link, str):
            raise ValueError(f"its context is at {link}, which is not fetched. Copy it in.")
        pending += link if isinstance(link, list) else []


def _skos(path: Path, encoding: str | None) -> dict[str, Concept]:
    graph = SkosGraph(path, encoding)
    concepts = {}
    for node in graph.concepts():
        labels = graph.labels(node)
        concepts[str(node)] = Concept([text for text, _ in labels], [], [tag for _, tag in labels])
    for child, parent in graph.broader():
        concepts[str(child)].parents.append(str(parent))
    return concepts


def _table(path: Path, encoding: str | None) -> dict[str, Concept]:
    concepts: dict[str, Concept] = {}
    for line, row in tables.records(path, _COLUMNS, list(_COLUMNS), encoding):
        child, parent = (checked_word(cell, f"{path}, line {line}") for cell in row.values())
        for label in filter(None, (child, parent)):
            concepts.setdefault(fold(label), Concept([label], []))
        if child and parent and fold(parent) not in concepts[fold(child)].parents:
            concepts[fold(child)].parents.append(fold(parent))
    return concepts
