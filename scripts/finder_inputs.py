"""A corpus as the finders of relations see it, for fitting and benchmarks. It needs no Neo4j."""

import os
from pathlib import Path

import numpy as np

from kg_thesaurus._runtime import folders
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.cache.build import Build
from kg_thesaurus.cache.stage_keys import digest
from kg_thesaurus.corpus import shards, stream, vocabulary
from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.encoders import models
from kg_thesaurus.encoders.vectors import cached_vectors
from kg_thesaurus.options import DEFAULT_ENCODER
from kg_thesaurus.relations.inputs import RelationInputs
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.inputs import open_inputs
from kg_thesaurus.sync import ranked_lists

# Delete this folder after a change to how words are found or ranked.
FOLDER = Path(os.environ.get("KGT_FINDER_INPUTS", folders.downloads() / "finder-inputs"))


def analysed(path: Path, folder: Path, min_count: int | None = None) -> Corpus:
    """The corpus that a sync would make of a file. Its shards go in `folder`."""
    with open_inputs([path], Reading(), Progress()) as files:
        analysis = shards.analyse(files, Reading(), "words", folder, Workers(), Progress())
        text = stream.join(files, analysis.shards, folder)
    return vocabulary.build_corpus(text, WordSettings(min_count))


def relation_inputs(path: Path, *, encoder: bool = True) -> RelationInputs:
    """Analyse and rank a file or folder, once. The encoder is for English text."""
    folder = folders.private(FOLDER / digest(str(path.resolve())))
    if not (folder / "lists.npz").exists():
        analysed(path, folder / "shards").save(folder)
        lists = ranked_lists.from_corpus(
            Build(folder), "document", "score", Workers(), Progress()
        ).lists
        np.savez(
            folder / "lists",
            a=lists.sources,
            b=lists.targets,
            similarity=lists.values["similarity"],
        )
    build = Build(folder)
    vectors = np.zeros((build.corpus.size, 0), np.float32)
    if encoder:
        model = models.load(DEFAULT_ENCODER, Progress())
        vectors = cached_vectors(model, build.texts, FOLDER / "vectors.sqlite")
    return RelationInputs(
        build.corpus, build.evidence(), **np.load(folder / "lists.npz"), vectors=vectors
    )
