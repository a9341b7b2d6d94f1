"""Dependency triples between content words, from treebanks or from parsing a sample."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from kg_thesaurus._runtime import folders
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import parsers
from kg_thesaurus.sources.treebanks import Token, read_treebanks
from kg_thesaurus.text import languages
from kg_thesaurus.text.languages import language_of
from kg_thesaurus.text.lookup import keys_of

Counted = Counter[tuple[str, str, str]]  # (head's key, relation, dependent's key)
_CONTENT = {"NOUN", "PROPN", "VERB", "ADJ", "ADV"}


def from_treebanks(
    paths: Sequence[Path], progress: Progress, language: str = languages.DEFAULT
) -> Counted:
    """Count the triples in CoNLL-U files. `language` is the tag of the corpus they are for."""
    with progress.stage("Reading treebanks"):
        return _count(read_treebanks(paths), language)


def from_sample(corpus: Corpus, size: int, progress: Progress) -> Counted:
    """Parse up to `size` sentences of the corpus, and count their triples."""
    by_language: dict[str, list[str]] = {}
    for sentence in _sample(corpus, size):
        by_language.setdefault(language_of(sentence), []).append(sentence)
    total = sum(map(len, by_language.values()))
    parsed = []
    with progress.stage("Parsing a sample", total) as advance:
        for language, sentences in by_language.items():
            if len(sentences) >= 0.1 * total:  # a few foreign lines do not call for a parser
                for tokens in parsers.parse(sentences, language):
                    parsed.append(tokens)
                    advance(1)
    return _count(parsed, corpus.vocabulary.language)


def _sample(corpus: Corpus, size: int) -> Iterator[str]:
    """Sentences spread evenly over those of five tokens or more that are not repeats."""
    fit = np.flatnonzero(np.diff(corpus.sentences) >= 5)
    chosen = np.unique(
        fit[np.linspace(0, len(fit), min(size, len(fit)), endpoint=False, dtype=int)]
    )
    return (sentence for sentence, _, _ in corpus.quote(chosen))


def _count(sentences: Iterable[list[Token]], language: str) -> Counted:
    lemmas: Counted = Counter()
    for tokens in sentences:
        # "cup of tea" and お茶のカップ are told from other modifiers by their particle.
        cases = {t.head: t.lemma.lower() for t in tokens if t.relation == "case"}
        for place, token in enumerate(tokens):
            head = tokens[token.head] if token.head >= 0 else None
            if head and head.tag in _CONTENT and token.tag in _CONTENT:
                relation = f"{token.relation.partition(':')[0]}:{cases.get(place, '')}"
                lemmas[head.lemma, relation, token.lemma] += 1
    if not lemmas:
        raise InputError("No dependency between two content words was found.")
    words = list({word for head, _, dependent in lemmas for word in (head, dependent)})
    keys = dict(zip(words, keys_of(words, language), strict=True))
    triples: Counted = Counter()
    for (head_lemma, relation, dependent), count in lemmas.items():
        triples[keys[head_lemma], relation, keys[dependent]] += count
    return triples


def save(triples: Counted, path: Path, sources: list[str] | None) -> None:
    """Write the triples. Give `sources` if they hold for that corpus only, as a sample's do."""
    rows = sorted((*triple, count) for triple, count in triples.items())
    with folders.replacing(path) as scratch:
        scratch.write_text(json.dumps({"sources": sources, "triples": rows}))


def load(path: Path, sources: list[str]) -> Counted | None:
    """The saved triples, or None if there are none or they were made from other `sources`."""
    stored = json.loads(path.read_text()) if path.exists() else None
    if not stored or stored["sources"] not in (None, sources):
        return None
    return Counter({(head, relation, other): n for head, relation, other, n in stored["triples"]})


def numbered(triples: Counted, numbers: Mapping[str, int]) -> np.ndarray:
    """Four rows (head, relation, dependent, count), for the triples with words in `numbers`."""
    relations: dict[str, int] = {}
    rows = [
        (numbers[head], relations.setdefault(relation, len(relations)), numbers[dependent], count)
        for (head, relation, dependent), count in triples.items()
        if head in numbers and dependent in numbers
    ]
    return np.array(rows, np.int64).reshape(-1, 4).T
