"""Another thesaurus, to import: a Solr synonyms file, or SKOS."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import files, skos
from kg_thesaurus.sources.descriptions import Description, Label
from kg_thesaurus.sources.lists import checked_word
from kg_thesaurus.text.languages import SEGMENTED

# A term up to its separator. A backslash escapes the next character.
_TERM = re.compile(r"((?:[^\\,=]|\\.|\\$|=(?!>))*)(,|=>|$)", re.DOTALL)
_WEIGHT = re.compile(r"(?<!\\)\|\s*(\d*\.?\d+)\s*$")
_ESCAPE = re.compile(r"\\(.)")
Weighted = dict[str, float | None]


class Vocabulary(NamedTuple):
    """What a file says. A line of synonyms is a Description that has no key yet."""

    descriptions: list[Description]
    mappings: dict[str, Weighted]  # from a term to those that a search for it should find too
    lost: list[str]  # what kgt cannot keep, for the user

    @property
    def terms(self) -> list[str]:
        """All that must be words."""
        labels = (label.text for one in self.descriptions for label in one.labels)
        mapped = (term for source, own in self.mappings.items() for term in (source, *own))
        return list(dict.fromkeys([*labels, *mapped]))


def read_vocabulary(path: Path, language: str, encoding: str | None = None) -> Vocabulary:
    """Only labels in the `language`, in none or in Japanese become words. The rest are kept too."""
    if files.extension(path) in skos.RDF_FORMATS:
        found = Vocabulary(_skos(path, language, encoding), {}, [])
    else:
        found = _solr(path, encoding)
    if not found.terms:
        raise InputError(f"{path}: it has no terms in the thesaurus's language.")
    return found


def _solr(path: Path, encoding: str | None) -> Vocabulary:
    """`a, b` is one set of synonyms, and `a => b` leads one way."""
    sets, mappings, weighted = [], defaultdict[str, Weighted](dict), []
    files.check_size(path, whole=True)
    with files.open_text(path, encoding) as text:
        for number, line in enumerate(files.lines(text, path), 1):
            if line.lstrip().startswith(("#", "```")):
                continue
            left, *rest = _sides(line.rstrip("\r\n"), place := f"{path}, line {number}")
            if len(rest) > 1 or (rest and not (left and rest[0])):
                raise InputError(f"{place}: a rule is `a, b` or `a, b => c, d`.")
            for term in left if rest else ():
                mappings[term] |= rest[0]
            if left and not rest:
                sets.append(Description("", [Label("", term) for term in left]))
            weighted += [number] if any(weight is not None for weight in left.values()) else []
    lines = ", ".join(map(str, weighted[:10])) + (" and more" if weighted[10:] else "")
    lost = [f"the weights that are not after a `=>`, on lines {lines}"] if weighted else []
    return Vocabulary(sets, dict(mappings), lost)


def _sides(line: str, place: str) -> Iterator[Weighted]:
    side: Weighted = {}
    for written, separator in _TERM.findall(line):
        weight = _WEIGHT.search(written)
        plain = _ESCAPE.sub(r"\1", written[: weight.start()] if weight else written)
        if term := checked_word(plain, place):
            side.setdefault(term, float(weight[1]) if weight else None)
        if separator == "=>":
            yield side
            side = {}
    yield side


def _skos(path: Path, language: str, encoding: str | None) -> list[Description]:
    """Without the scheme and the collections of kgt's own export, which each export makes anew."""
    found = skos.read_skos(path, encoding)
    for one in (one for one in found if one.is_concept):
        labels = skos.labels_of(one, hidden=False)
        own = [text for text, tag in labels if tag in ("", skos.primary(language))]
        texts = dict.fromkeys([*own, *(text for text, tag in labels if tag == SEGMENTED)])
        one.labels = [Label("", checked_word(text, f"{path}, {one.key}")) for text in texts]
    return [one for one in found if one.is_concept or not one.key.startswith("urn:kgt:")]
