"""Join shards into one stream of tokens.

Types are sorted and documents are in the order of their hashes, so the stream is the same
whatever the order of the files and however they were shared among workers.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus.corpus import shard_files
from kg_thesaurus.corpus.defined_pairs import LocatedPair
from kg_thesaurus.corpus.listings import ShardIndex
from kg_thesaurus.sources.batches import KEY_BYTES
from kg_thesaurus.sources.inputs import InputFile
from kg_thesaurus.text.abbreviations.model import FormPair, Kind
from kg_thesaurus.text.defining import Defining
from kg_thesaurus.text.string_numbers import Numbers, in_order

DOCUMENT = np.dtype(
    [
        ("file", "i4"),  # into the input files
        ("number", "i4"),  # within the file
        ("sentences", "i4"),
        ("shard", "i4"),
        ("hash", "u8"),
        ("offset", "i8"),  # of its line in the shard's text file
        ("tokens", "i8"),
        ("label", "i8", 2),  # where its id, category and fields start and end in `labels`
    ]
)


class Stream(NamedTuple):
    """All the tokens of a corpus, as numbers into `types`, before they become words."""

    types: list[str]
    tokens: np.ndarray
    sentences: np.ndarray  # where each starts in `tokens`, and the end
    documents: np.ndarray  # of DOCUMENT
    files: list[str]
    shards: list[str]  # paths
    form_pairs: Sequence[LocatedPair] = ()
    labels: np.ndarray = np.empty(0, np.uint8)  # those of the files' listings, end to end
    layout: np.ndarray = np.empty(0, np.int32)  # by sentence, as marks.layout_code gives it
    marks: Mapping[tuple[int, str], int] = MappingProxyType({})  # uses, by Mark and phrase
    defining: Sequence[Defining] = ()


def starts_of(lengths: np.ndarray) -> np.ndarray:
    """Where runs of these lengths start when laid end to end, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def join(
    files: Sequence[InputFile], index: ShardIndex, folder: Path, left_out: Sequence[int] = ()
) -> Stream:
    """Make the stream for the `files` that were analysed into `folder`.

    `left_out` has places among the documents of all the files, end to end.
    """
    stems = [folder / stem for stem in index.stems]
    numbers, shards, local = Numbers(), [], []
    for shard in map(shard_files.load_shard, stems):
        local.append(numbers.of(shard.types))
        shards.append(shard._replace(types=[]))
    types, places = in_order(list(numbers))
    documents, rows, labels = _documents(files, index, shards, left_out)

    sentence_to, token_to = starts_of(documents["sentences"]), starts_of(documents["tokens"])
    lengths, layout = np.empty((2, sentence_to[-1]), np.int32)
    marks: Counter[tuple[int, str]] = Counter()
    tokens = np.empty(token_to[-1], np.int32)
    form_pairs: list[LocatedPair] = []
    defining: list[Defining] = []
    for number, (stem, shard) in enumerate(zip(stems, shards, strict=True)):
        to = np.flatnonzero(documents["shard"] == number)
        sentence_from, token_from = (starts[rows[to]] for starts in _starts(shard))
        _copy(shard.lengths, sentence_from, lengths, sentence_to[to], sentence_to[to + 1])
        structure = shard_files.load_structure(stem)
        _copy(structure.layout, sentence_from, layout, sentence_to[to], sentence_to[to + 1])
        # A copy of a document adds no marks.
        counted = dict(zip(rows[to][::-1].tolist(), sentence_to[to][::-1].tolist(), strict=True))
        defining += [
            Defining(counted[one[0]] + one[1], *one[2:])
            for one in structure.defining
            if one[0] in counted
        ]
        for row, mark, phrase, uses in structure.marks:
            marks[mark, phrase] += uses if row in counted else 0
        ids = places[local[number]].take(shard_files.load_tokens(stem))
        _copy(ids, token_from, tokens, token_to[to], token_to[to + 1])
        form_pairs += _placed(shard, rows[to], sentence_to[to])
    form_pairs.sort(key=lambda placed: placed[0])
    names, paths = [file.name for file in files], list(map(str, stems))
    text = types, tokens, starts_of(lengths), documents
    return Stream(*text, names, paths, form_pairs, labels, layout, +marks, sorted(defining))


def _starts(shard: shard_files.Shard) -> tuple[np.ndarray, np.ndarray]:
    """Each document's first sentence and first token in its shard, and the ends."""
    sentences = starts_of(shard.documents["sentences"])
    return sentences, starts_of(shard.lengths)[sentences]


def _documents(
    files: Sequence[InputFile],
    index: ShardIndex,
    shards: list[shard_files.Shard],
    left_out: Sequence[int],
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The documents with text in their final order, each one's row in its shard, and the labels."""
    listings = [index.listings[file.digest] for file in files]
    shelf = shard_files.Shelf(shard.documents for shard in shards)
    rows = shelf.rows(b"".join(listing.keys for listing in listings))
    documents = np.empty(len(rows), DOCUMENT)
    for name in ("sentences", "hash", "offset"):
        documents[name] = shelf.documents[name][rows]
    documents["tokens"] = np.concatenate([np.diff(_starts(shard)[1]) for shard in shards])[rows]
    sizes = np.array([len(listing.keys) // KEY_BYTES for listing in listings])
    documents["file"] = np.repeat(np.arange(len(files)), sizes)
    documents["number"] = np.arange(len(rows)) - starts_of(sizes)[documents["file"]]
    firsts = starts_of(np.array([len(shard.documents) for shard in shards]))
    documents["shard"] = np.searchsorted(firsts, rows, "right") - 1
    labels = np.frombuffer(b"".join(listing.labels for listing in listings), np.uint8)
    ends = np.flatnonzero(labels == ord("\n")) + 1
    documents["label"] = np.column_stack([np.append(0, ends[:-1]), ends])
    if len(left_out):  # a removed document's fields must not stay in the cache
        labels = labels.copy()
        labels[np.repeat(np.isin(np.arange(len(rows)), left_out), np.diff(ends, prepend=0))] = 0
    order = np.argsort(documents["hash"], kind="stable")
    order = order[(documents["sentences"][order] > 0) & ~np.isin(order, left_out)]
    return documents[order], (rows - firsts[documents["shard"]])[order], labels


def _placed(shard: shard_files.Shard, rows: np.ndarray, firsts: np.ndarray) -> list[LocatedPair]:
    """A shard's definitions, where its documents at `rows` begin at the sentences `firsts`."""
    by_row, kinds = defaultdict(list), {kind.value: kind for kind in Kind}
    for row, place, checksum, short, long, kind in shard.form_pairs:
        by_row[row].append((place, checksum, FormPair(short, long, kinds[kind])))
    return [
        (first + place, checksum, definition)
        for row, first in zip(rows.tolist(), firsts.tolist(), strict=True)
        for place, checksum, definition in by_row.get(row, ())
    ]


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
