"""Another thesaurus as decisions: a Solr synonyms file, or SKOS."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import files, taxonomies
from kg_thesaurus.sources.lists import checked_word
from kg_thesaurus.sources.reviews import SheetRow
from kg_thesaurus.text.normalise import fold

_PIECE = re.compile(r"\\(.)|(=>|,)|(.)", re.DOTALL)  # escaped, a separator, or plain


def read_vocabulary(path: Path, language: str, encoding: str | None = None) -> list[SheetRow]:
    """Its terms, each as `add`, then its relations, the firmest first."""
    is_rdf = files.extension(path) in taxonomies.RDF_FORMATS
    entries = list(_skos(path, language, encoding) if is_rdf else _solr(path, encoding))
    if not entries:
        raise InputError(f"{path}: it has no terms in the thesaurus's language.")
    terms = {word: None for entry in entries for word in entry[:2] if word}
    return [SheetRow(term, "", "add") for term in terms] + [
        entry for entry in entries if entry.word2
    ]


def _solr(path: Path, encoding: str | None) -> Iterator[SheetRow]:
    """`a, b` and `a => b` are synonyms. `a => a, b` only widens a query, so b is related."""
    files.check_size(path, whole=True)
    with files.open_text(path, encoding) as text:
        for number, line in enumerate(files.lines(text, path), 1):
            if line.lstrip().startswith(("#", "```")):
                continue
            sides = [[""]]
            for escaped, separator, plain in _PIECE.findall(line):
                if separator == "=>":
                    sides.append([""])
                elif separator:
                    sides[-1].append("")
                else:
                    sides[-1][-1] += escaped or plain
            place = f"{path}, line {number}"
            left, *rest = ([w for t in side if (w := checked_word(t, place))] for side in sides)
            if len(rest) > 1 or (rest and not (left and rest[0])):
                raise InputError(f"{place}: a rule is `a, b` or `a, b => c, d`.")
            if not rest:
                yield from (
                    SheetRow(word, left[0] if i else "", "synonym") for i, word in enumerate(left)
                )
            for word in left if rest else ():
                widens = len(left) == 1 and fold(word) in map(fold, rest[0])
                yield from (SheetRow(word, to, "accept" if widens else "synonym") for to in rest[0])


def _skos(path: Path, language: str, encoding: str | None) -> Iterator[SheetRow]:
    graph = taxonomies.SkosGraph(path, encoding)
    labels = {node: graph.terms(node, language) for node in graph.concepts()}
    named = {node: own[0] for node, own in labels.items() if own}
    yield from (SheetRow(term, "", "add") for term in named.values())

    def linked(links: Iterable[tuple[str, str]], label: str) -> Iterator[SheetRow]:
        return (SheetRow(named[a], named[b], label) for a, b in links if a in named and b in named)

    yield from linked(graph.broader(), "broader")
    yield from (SheetRow(word, own[0], "synonym") for own in labels.values() for word in own[1:])
    yield from linked(graph.related(), "accept")
