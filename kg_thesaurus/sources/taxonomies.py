"""Taxonomies: WordNet's database files, SKOS, or a table of child and parent."""

import os
import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from kg_thesaurus.errors import InputError, import_extra
from kg_thesaurus.sources import files, tables
from kg_thesaurus.sources.lists import checked_word
from kg_thesaurus.text.normalise import fold, tidy

_WORDNET_HOME = "/usr/share/wordnet"  # where Debian's wordnet-base puts it
_RDF = {"ttl": "turtle", "n3": "n3", "nt": "nt", **dict.fromkeys(("rdf", "xml", "owl"), "xml")}
_LABELS = ("prefLabel", "altLabel", "hiddenLabel")
_COLUMNS = {
    "child": ("child", "narrower", "hyponym", "word", "term", "子", "下位語", "下位"),
    "parent": ("parent", "broader", "hypernym", "group", "category", "親", "上位語", "上位"),
}


class Concept(NamedTuple):
    """A node of a taxonomy: its labels, and the keys of its broader concepts."""

    labels: list[str]  # the preferred one first
    parents: list[str]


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
    else:
        concepts = _skos(path) if files.extension(path) in _RDF else _table(path, encoding)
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


def _skos(path: Path) -> dict[str, Concept]:
    rdflib = import_extra("rdflib", "skos")
    skos, graph = rdflib.SKOS, rdflib.Graph()
    files.check_size(path, whole=True)
    with files.open_bytes(path) as stream:
        try:
            graph.parse(data=stream.read(), format=_RDF[files.extension(path)], publicID="kgt:/")
        except Exception as error:  # each of rdflib's parsers has errors of its own
            raise InputError(f"{path}: it cannot be read as RDF ({error})") from error
    links = {*graph.subject_objects(skos.broader)}
    links.update((child, parent) for parent, child in graph.subject_objects(skos.narrower))
    nodes = {*graph.subjects(rdflib.RDF.type, skos.Concept), *(n for link in links for n in link)}
    extended = rdflib.Namespace("http://www.w3.org/2008/05/skos-xl#")
    concepts = {}
    for node in sorted(nodes):
        ways = (skos[name] | extended[name] / extended.literalForm for name in _LABELS)
        labels = (
            tidy(label) for way in ways for label in sorted(map(str, graph.objects(node, way)))
        )
        concepts[str(node)] = Concept(list(dict.fromkeys(filter(None, labels))), [])
    for child, parent in sorted(links):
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
