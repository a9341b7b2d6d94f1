"""Join shards into one stream of tokens.

Types are sorted and documents are in the order of their hashes, so the stream is the same
whatever the order of the files and however they were shared among workers.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus.corpus import shards
from kg_thesaurus.corpus.defined import Placed
from kg_thesaurus.sources.inputs import InputFile
from kg_thesaurus.text.definitions.model import Definition, Kind

DOCUMENT = np.dtype([*shards.DOCUMENT.descr, ("shard", "i4"), ("tokens", "i8")])


class Stream(NamedTuple):
    """All the tokens of a corpus, as numbers into `types`, before they become words."""

    types: list[str]
    tokens: np.ndarray
    sentences: np.ndarray  # where each starts in `tokens`, and the end
    documents: np.ndarray  # of DOCUMENT, whose `file` is into the input files
    files: list[str]
    shards: list[str]  # paths
    definitions: Sequence[Placed] = ()


def starts_of(lengths: np.ndarray) -> np.ndarray:
    """Where runs of these lengths start when laid end to end, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def join(files: Sequence[InputFile], index: Mapping[str, list[str]], folder: Path) -> Stream:
    """Make the stream for `files`. `index` names the shards in `folder` for each digest."""
    copies = defaultdict(list)
    for number, file in enumerate(files):
        copies[file.digest].append(number)
    stems = sorted({stem for digest in copies for stem in index[digest]})
    numbers: dict[str, int] = {}
    parts, places, tables = [], [], [np.empty(0, DOCUMENT)]
    defined = defaultdict(list)  # by shard and offset
    for number, stem in enumerate(stems):
        shard = shards.load_shard(folder / stem)
        offsets = shard.documents["offset"].tolist()
        for row, place, checksum, short, long, kind in shard.definitions:
            definition = Definition(short, long, Kind(kind))
            defined[number, offsets[row]].append((place, checksum, definition))
        sentence_at = starts_of(shard.documents["sentences"])
        token_at = starts_of(shard.lengths)[sentence_at]
        # A shard may also hold files that have left the corpus, or that were analysed again.
        owners = [copies[d] if d in copies and stem in index[d] else [] for d in shard.digests]
        pairs = [(i, f) for i, d in enumerate(shard.documents["file"].tolist()) for f in owners[d]]
        rows, owner = np.array(pairs, np.int64).reshape(-1, 2).T
        table = np.empty(len(rows), DOCUMENT)
        for name in shards.DOCUMENT.names or ():
            table[name] = shard.documents[name][rows]
        table["file"], table["shard"], table["tokens"] = owner, number, np.diff(token_at)[rows]
        tables.append(table)
        local = np.array([numbers.setdefault(t, len(numbers)) for t in shard.types], np.int32)
        parts.append((local, shard.lengths))
        places.append((sentence_at[rows], token_at[rows]))

    documents = np.concatenate(tables)
    order = np.lexsort((documents["number"], documents["file"], documents["hash"]))
    position = np.argsort(order)
    documents = documents[order]
    sentence_to, token_to = starts_of(documents["sentences"]), starts_of(documents["tokens"])
    lengths = np.empty(sentence_to[-1], np.int32)
    tokens = np.empty(token_to[-1], np.int32)
    used = np.zeros(len(numbers), bool)
    split = np.split(position, np.cumsum([len(table) for table in tables[1:]]))
    for stem, (local, sizes), (sentence_from, token_from), to in zip(
        stems, parts, places, split, strict=False
    ):
        _copy(sizes, sentence_from, lengths, sentence_to[to], sentence_to[to + 1])
        ids = local[shards.load_tokens(folder / stem)]
        _copy(ids, token_from, tokens, token_to[to], token_to[to + 1])

    blocks = [tokens[i : i + (1 << 22)] for i in range(0, len(tokens), 1 << 22)]
    for block in blocks:
        used[block] = True
    types = sorted(t for t, present in zip(numbers, used.tolist(), strict=True) if present)
    renumber = np.zeros(len(numbers), np.int32)
    renumber[[numbers[t] for t in types]] = np.arange(len(types))
    for block in blocks:
        block[:] = renumber[block]
    names, paths = [file.name for file in files], [str(folder / stem) for stem in stems]
    homes = zip(documents["shard"].tolist(), documents["offset"].tolist(), strict=True)
    definitions = [
        (first + place, checksum, definition)
        for home, first in zip(homes, sentence_to.tolist(), strict=False)
        for place, checksum, definition in defined.get(home, ())
    ]
    return Stream(types, tokens, starts_of(lengths), documents, names, paths, definitions)


@kernel
def _copy(
    source: np.ndarray,
    origins: np.ndarray,
    target: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
) -> None:
    for i in range(len(origins)):
        for j in range(ends[i] - starts[i]):
            target[starts[i] + j] = source[origins[i] + j]
