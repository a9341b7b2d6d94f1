"""Get WordNet for a sync, or go on without it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kg_thesaurus.errors import DownloadError
from kg_thesaurus.sync.session import Session

if TYPE_CHECKING:
    from kg_thesaurus.relations.wordnet.index import WordNet

WORDNET = "WordNet 3.1"


def load(session: Session) -> WordNet | None:
    """WordNet, which is downloaded once. Only a thesaurus that never had it goes on without."""
    from kg_thesaurus.relations.wordnet import index

    try:
        return index.load(session.progress)
    except DownloadError as error:
        if session.header.lexicon:
            raise DownloadError(
                f"{error} Nothing was changed. `--no-wordnet` goes without."
            ) from error
        session.progress.note(f"{error} Relations are found without WordNet until it can be had.")
        return None
