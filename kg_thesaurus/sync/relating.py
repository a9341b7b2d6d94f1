"""The steps of a corpus's sync that use the encoder and find typed relations."""

from __future__ import annotations

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.encoders import model_files
from kg_thesaurus.errors import EncoderError
from kg_thesaurus.graph import draft as drafts
from kg_thesaurus.options import DEFAULT_ENCODER
from kg_thesaurus.relations.relation import Relation, renamed
from kg_thesaurus.sync import run

if TYPE_CHECKING:
    from kg_thesaurus.cache import build as builds
    from kg_thesaurus.corpus import model

NONE = "none"
ENGLISH_SHARE = 0.5  # of the words, for the default encoder to be used


def chosen_encoder(sync: run.Run, given: str | None) -> str:
    """What the user named, now or earlier; or else KGT_ENCODER, or the default."""
    if not (given or sync.header.encoder or "encoder" in sync.memory.values):
        given = os.environ.get("KGT_ENCODER")
    if given:
        given = (
            NONE
            if given.lower() == NONE
            else str(Path(given).resolve())
            if Path(given).is_dir()
            else given
        )
    return sync.memory.value("encoder", given or None) or DEFAULT_ENCODER


def encoder_version(name: str) -> str | None:
    """A digest of a folder's model, so that one that is trained again gives a new build."""
    files = model_files.in_folder(Path(name)) if Path(name).is_absolute() else None
    return files.digest if files else None


def encode_words(
    sync: run.Run, corpus: model.Corpus, name: str, workers: Workers
) -> np.ndarray | None:
    """A vector for each word that the encoder serves, and zeros for the others; or None.

    The default one serves English. If it cannot be had, only a thesaurus that never had it goes on.
    """
    from kg_thesaurus.encoders import models, vectors

    words, earlier = corpus.vocabulary, sync.header.encoder
    served = np.array([name != DEFAULT_ENCODER or tag.startswith("en") for tag in words.languages])
    sync.header = replace(sync.header, encoder="")
    if name == NONE or words.terms or served.mean() < ENGLISH_SHARE:
        return None
    try:
        encoder = models.load(name, sync.progress)
    except EncoderError as error:
        if earlier or name != DEFAULT_ENCODER:
            raise EncoderError(
                f"{error} Nothing was changed. `--encoder none` goes without."
            ) from error
        sync.progress.note(
            f"{error} This thesaurus is made from the text alone. To try again: kgt sync --replace"
        )
        return None
    texts = [text for text, own in zip(words.texts, served, strict=True) if own]
    with sync.progress.stage("Encoding terms", len(texts)) as advance:
        found = vectors.cached_vectors(encoder, texts, sync.cache.vectors, workers, advance)
    encoded = np.zeros((corpus.size, found.shape[1]), np.float32)
    encoded[served] = found
    sync.header = replace(sync.header, encoder=name)
    return encoded


def find_relations(
    build: builds.Build, draft: drafts.Draft, encoded: np.ndarray | None, workers: Workers
) -> list[Relation]:
    """The suggested relations of a whole corpus, between the draft's keys.

    It changes nothing but its file in `build`, so it can run while the draft is being stored.
    """
    import threadpoolctl

    from kg_thesaurus.cache import build as builds
    from kg_thesaurus.measures import pairs
    from kg_thesaurus.relations import all_finders, inputs

    if (corpus := build.corpus) is None or corpus.vocabulary.terms:
        return []
    evidence = build.evidence()
    a, b, similarity = draft.lists.sources, draft.lists.targets, draft.lists.values["similarity"]
    with threadpoolctl.threadpool_limits(1):
        if encoded is None:
            encoded = np.zeros((corpus.size, 0), np.float32)
        else:  # the finders weigh the text's evidence and the encoder's apart
            evidence.space = replace(evidence.space, meanings=None)
            *distinct, places = pairs.unordered(a, b, corpus.size)
            similarity = pairs.by_pairs(evidence.space.similarity, workers, *distinct)[places]
        streams = partial(builds.load_streams, build.folder, corpus.size)
        given = inputs.RelationInputs(corpus, evidence, a, b, similarity, encoded, workers, streams)
        build.save_relations(links := all_finders.find_relations(given))
    return renamed(links, dict(zip(draft.texts, draft.keys, strict=True)))
