"""A corpus as the finders of relations see it, for fitting and benchmarks. It needs no Neo4j."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime import folders
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.cache.build import Build
from kg_thesaurus.cache.stage_keys import LISTS, TERMS, TOKENS
from kg_thesaurus.corpus import shards, stream, vocabulary
from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.encoders import models
from kg_thesaurus.encoders.vectors import cached_vectors
from kg_thesaurus.graph.draft import Draft
from kg_thesaurus.measures.evidence import Evidence
from kg_thesaurus.options import DEFAULT_ENCODER
from kg_thesaurus.relations.inputs import RelationInputs
from kg_thesaurus.relations.wordnet import index
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.inputs import open_inputs
from kg_thesaurus.sync import ranked_lists
from kg_thesaurus.sync.relation_inputs import relation_inputs as gathered

FOLDER = Path(os.environ.get("KGT_FINDER_INPUTS", folders.downloads() / "finder-inputs"))


def analysed(
    path: Path, folder: Path, min_count: int | None = None, exclude: Sequence[str] = ()
) -> Corpus:
    """The corpus that a sync would make of a file or a folder. Its shards go in `folder`."""
    reading = Reading(exclude=list(exclude))
    with open_inputs([path], reading, Progress()) as files:
        analysis = shards.analyse(files, reading, "words", folder, Workers(), Progress())
        text = stream.join(analysis.readable(files, Progress(), skip=True), analysis.shards, folder)
    return vocabulary.build_corpus(text, WordSettings(min_count))


class Material(NamedTuple):
    """A corpus whose evidence is the text's alone, and beside it the default encoder's vectors."""

    corpus: Corpus
    evidence: Evidence
    vectors: np.ndarray | None


def material(path: Path, *, encoder: bool = True) -> Material:
    """For experiments on the ranking."""
    build = _ranked(path, None, ())[0]
    return Material(
        build.corpus, build.evidence(), _vectors(build, DEFAULT_ENCODER if encoder else None)
    )


def relation_inputs(
    path: Path,
    *,
    encoder: str | None = DEFAULT_ENCODER,
    wordnet: bool = True,
    exclude: Sequence[str] = (),
) -> RelationInputs:
    """What a sync would give the finders of relations."""
    (build, draft), lexicon = (
        _ranked(path, encoder, exclude),
        index.load(Progress()) if wordnet else None,
    )
    return gathered(build, draft.lists, _vectors(build, encoder), lexicon, Workers())


def _ranked(path: Path, encoder: str | None, exclude: Sequence[str]) -> tuple[Build, Draft]:
    """Analyse and rank a file or folder as a sync does, once for each state of the code."""
    folder = FOLDER / TERMS.key(TOKENS.key(str(path.resolve()), list(exclude)))
    if not (folder / "names.json").exists():
        analysed(path, folders.private(folder) / "shards", exclude=exclude).save(folder)
    build = Build(folder, ranked := folders.private(folder / LISTS.key(encoder)))
    if not (ranked / "done").exists():
        vectors = _vectors(build, encoder)
        ranked_lists.from_corpus(build, "document", "score", Workers(), Progress(), vectors).save(
            ranked
        )
        (ranked / "done").touch()
    return build, Draft.load(ranked)


def _vectors(build: Build, encoder: str | None) -> np.ndarray | None:
    if not encoder:
        return None
    return cached_vectors(models.load(encoder, Progress()), build.texts, FOLDER / "vectors.sqlite")
