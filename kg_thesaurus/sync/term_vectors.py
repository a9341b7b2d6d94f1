"""Choose a thesaurus's encoder, and encode its words."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.encoders import model_files
from kg_thesaurus.errors import EncoderError
from kg_thesaurus.options import DEFAULT_ENCODER, DEFAULT_ENCODER_LANGUAGE
from kg_thesaurus.sync.saved_settings import SavedSettings
from kg_thesaurus.sync.session import Session

if TYPE_CHECKING:
    from kg_thesaurus.corpus.model import Vocabulary

NONE = "none"
LEAST_SERVED = 0.5  # the share of the words that must be in its language for it to be used


def chosen_encoder(session: Session, settings: SavedSettings, given: str | None) -> str:
    """What the user named, now or earlier; or else KGT_ENCODER, or the default."""
    if not (given or session.header.encoder or "encoder" in settings.values):
        given = os.environ.get("KGT_ENCODER")
    if given and given.lower() == NONE:
        given = NONE
    elif given and Path(given).is_dir():
        given = str(Path(given).resolve())
    return settings.value("encoder", given or None) or DEFAULT_ENCODER


def encoder_version(name: str) -> str | None:
    """A digest of a folder's model, so that one that is trained again gives new lists."""
    files = model_files.in_folder(Path(name)) if Path(name).is_absolute() else None
    return files.digest if files else None


def served_words(words: Vocabulary, language: str) -> np.ndarray | None:
    """A mask of the words in a language; or None, if they are few or were given as a list."""
    served = np.array([tag.startswith(language) for tag in words.languages])
    return None if words.terms or served.mean() < LEAST_SERVED else served


def encode_words(
    session: Session, words: Vocabulary, name: str, workers: Workers
) -> np.ndarray | None:
    """A vector for each word that the encoder serves, and zeros for the others; or None.

    If the default encoder cannot be had, only a thesaurus that never had it goes on without.
    """
    from kg_thesaurus.encoders import models, vectors

    served = served_words(words, DEFAULT_ENCODER_LANGUAGE if name == DEFAULT_ENCODER else "")
    if name in (NONE, "") or served is None:
        return None
    try:
        encoder = models.load(name, session.progress)
    except EncoderError as error:
        if session.header.encoder or name != DEFAULT_ENCODER:
            raise EncoderError(
                f"{error} Nothing was changed. `--encoder none` goes without."
            ) from error
        session.progress.note(
            f"{error} This thesaurus is made from the text alone. To try again: kgt sync --replace"
        )
        return None
    texts = [encoder.query_prompt + t for t, own in zip(words.texts, served, strict=True) if own]
    with session.progress.stage("Encoding terms", len(texts)) as advance:
        found = vectors.cached_vectors(encoder, texts, session.cache.vectors, workers, advance)
    encoded = np.zeros((len(served), found.shape[1]), np.float32)
    encoded[served] = found
    return encoded
