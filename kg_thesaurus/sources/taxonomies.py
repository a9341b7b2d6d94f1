"""Taxonomies: WordNet's database files, SKOS, or a table of child and parent."""

import os
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import files, skos, tables, wordnet
from kg_thesaurus.sources.descriptions import BROADER
from kg_thesaurus.sources.lists import checked_word
from kg_thesaurus.text.normalise import fold

_WORDNET_HOME = "/usr/share/wordnet"  # where Debian's wordnet-base puts it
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
        return [label for label, tag in tagged if not tag or tag == skos.primary(language)]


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
    elif files.extension(path) in skos.RDF_FORMATS:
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
    def lines_of(name: str) -> Iterator[str]:
        with files.open_text(folder / name, "utf-8") as text:
            yield from text

    parents: dict[str, list[str]] = {}
    for key, words, pointers, _ in wordnet.read_synsets(lines_of):
        above = dict.fromkeys(to for symbol, to in pointers if symbol in wordnet.HYPERNYMS)
        # WordNet 3.0 itself has two verbs that are each other's hypernym.
        parents[key] = [up for up in above if key not in parents.get(up, ())]
        yield key, Concept(words, parents[key])


def _skos(path: Path, encoding: str | None) -> dict[str, Concept]:
    concepts = {}
    for one in (one for one in skos.read_skos(path, encoding) if one.is_concept):
        labels, parents = skos.labels_of(one), list(one.values(BROADER))
        concepts[one.key] = Concept([text for text, _ in labels], parents, [t for _, t in labels])
    undescribed = {up for concept in concepts.values() for up in concept.parents} - concepts.keys()
    return concepts | {key: Concept([], []) for key in sorted(undescribed)}


def _table(path: Path, encoding: str | None) -> dict[str, Concept]:
    concepts: dict[str, Concept] = {}
    for line, row in tables.records(path, _COLUMNS, list(_COLUMNS), encoding):
        child, parent = (checked_word(cell, f"{path}, line {line}") for cell in row.values())
        for label in filter(None, (child, parent)):
            concepts.setdefault(fold(label), Concept([label], []))
        if child and parent and fold(parent) not in concepts[fold(child)].parents:
            concepts[fold(child)].parents.append(fold(parent))
    return concepts
