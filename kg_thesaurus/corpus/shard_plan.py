"""Decide which shards stay as they are, and which are packed into new ones.

Afterwards each text of the corpus is in one shard, and those shards hold nothing else.
"""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from kg_thesaurus._runtime.workers import sized_runs
from kg_thesaurus.corpus.listings import Text

SHARD_BYTES = 24_000_000  # of text
SMALL_BYTES = SHARD_BYTES // 8
MOST_SMALL = 8  # more small shards than this are merged

Part = tuple[str, np.ndarray]  # a shard's name, and a mask of the texts to take from it


def plan(
    tables: Mapping[str, np.ndarray], wanted: set[bytes]
) -> tuple[list[str], list[list[Part]]]:
    """The shards to keep, and the parts of each new one. `tables` are of a shard's DOCUMENT."""
    sizes = {stem: int(table["size"].sum()) for stem, table in tables.items()}
    missing, whole, others = set(wanted), [], []
    for stem in sorted(tables, key=sizes.__getitem__, reverse=True):
        if missing.issuperset(keys := tables[stem]["key"].tolist()):
            missing.difference_update(keys)
            whole.append(stem)
        else:
            others.append(stem)
    small = [stem for stem in whole if sizes[stem] < SMALL_BYTES]
    merged = small if len(small) > MOST_SMALL else []
    parts = [(stem, np.ones(len(tables[stem]), bool)) for stem in merged]
    for stem in others:
        keys = tables[stem]["key"].tolist()
        if (taken := np.array([key in missing for key in keys])).any():
            missing.difference_update(keys)
            parts.append((stem, taken))
    sized = ((part, int(tables[part[0]]["size"][part[1]].sum())) for part in parts)
    return [stem for stem in whole if stem not in merged], list(sized_runs(sized, SHARD_BYTES // 2))


def text_batches(texts: Iterable[Text], least: int) -> Iterator[list[Text]]:
    """The texts in runs of about `least` bytes."""
    return sized_runs(((text, len(text[1])) for text in texts), least)
