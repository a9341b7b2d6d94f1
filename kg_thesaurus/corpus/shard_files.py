"""A shard on disk: analysed texts in `.txt`, a line for each, and their tokens in `.npz`.

The files change only when a text is erased. A shard is named by its `stem`, which is its path
without an extension.
"""

import json
import uuid
import zlib
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha1
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson

from kg_thesaurus._runtime import folders
from kg_thesaurus.corpus.listings import Text
from kg_thesaurus.corpus.shard_plan import text_batches
from kg_thesaurus.sources.batches import KEY_BYTES
from kg_thesaurus.sources.documents import parse_content
from kg_thesaurus.text import detection, marks
from kg_thesaurus.text.abbreviations.finder import find_form_pairs
from kg_thesaurus.text.defining import find_defining
from kg_thesaurus.text.parts_of_speech import Segmentation
from kg_thesaurus.text.sentences import split_sentences
from kg_thesaurus.text.string_numbers import Numbers, in_order
from kg_thesaurus.text.structure import Block
from kg_thesaurus.text.tokens import Tokeniser, Tokens

PAGE_BYTES = 2_000_000
KEY = np.dtype(f"V{KEY_BYTES}")
DOCUMENT = np.dtype(
    [
        ("key", KEY),
        ("hash", "u8"),  # of its sentences
        ("sentences", "i4"),
        ("unsegmented", "i1"),  # into detection.UNSEGMENTED, or -1
        ("offset", "i8"),  # of its line in the text file
        ("size", "i8"),  # of that line
    ]
)

# Its document, its sentence in that, the sentence's checksum, and a FormPair.
Defined = tuple[int, int, int, str, str, int]
Marked = tuple[int, int, str, int]  # a document, a Mark, a phrase, and how often it has that mark
Defines = tuple[
    int, int, int, float, list[str], bool, bool, Sequence[str]
]  # a document, and a Defining


class Structure(NamedTuple):
    """What a shard knows of its documents' structure."""

    layout: np.ndarray  # by sentence; 0 in plain text
    marks: list[Marked]
    defining: list[Defines]


class Shard(NamedTuple):
    """A shard without its tokens: its sorted types, its documents and its sentences' lengths."""

    types: list[str]
    documents: np.ndarray
    lengths: np.ndarray
    form_pairs: list[Defined]


def load_shard(stem: Path) -> Shard:
    """Read a shard."""
    with np.load(stem.with_suffix(".npz")) as arrays:
        types, form_pairs = json.loads(arrays["names"].tobytes().decode())
        return Shard(types, arrays["documents"], arrays["lengths"], form_pairs)


def load_structure(stem: Path) -> Structure:
    """Only a shard's structure."""
    with np.load(stem.with_suffix(".npz")) as arrays:
        return Structure(arrays["layout"], *orjson.loads(arrays["marks"].tobytes()))


def load_documents(stem: Path) -> np.ndarray:
    """Only a shard's `documents`."""
    with np.load(stem.with_suffix(".npz")) as arrays:
        return arrays["documents"]


def load_tokens(stem: Path) -> np.ndarray:
    """A shard's tokens, as numbers into its `types`."""
    with np.load(stem.with_suffix(".npz")) as arrays:
        return arrays["ids"]


def load_texts(stem: Path, offsets: Iterable[int]) -> Iterator[str]:
    """The shard's texts at these offsets, each with one sentence a line."""
    with stem.with_suffix(".txt").open("rb") as stream:
        for offset in offsets:
            stream.seek(offset)
            yield stream.readline().decode()[:-1].replace("\r", "\n")


def write_analysed(texts: Iterable[Text], segmentation: Segmentation, folder: Path) -> None:
    """Analyse texts into a new shard."""
    tokeniser, tokenised = Tokeniser(segmentation), segmentation == "spaces"
    rows: list[tuple[bytes | int, ...]] = []
    form_pairs: list[Defined] = []
    lines, layout, marked, defining = [], bytearray(), list[Marked](), list[Defines]()
    # Each step takes a whole page, so that its tables stay in the processor's cache.
    for page in text_batches(texts, PAGE_BYTES):
        contents = [parse_content(content) for _, content in page]
        prose = [sentences_in(content, by_line=tokenised) for content in contents]
        documents = [own.shown for own in prose]
        tags = list(map(detection.identify, documents))
        for row, (content, own, tag) in enumerate(
            zip(contents, prose, tags, strict=True), len(rows)
        ):
            tokeniser.add(own.analysed, tag)
            layout += (
                np.array(own.layout, np.int32).tobytes()
                if own.layout
                else bytes(4 * len(own.shown))
            )
            if blocks := [] if isinstance(content, str) else content:
                marked += [(row, *phrase, n) for phrase, n in marks.marks_of(blocks).items()]
            if not tokenised:
                defining += [(row, *one) for one in find_defining(blocks, own, tag)]
        if segmentation == "words":
            form_pairs += [
                (row, place, zlib.crc32(sentences[place].encode()), *definition)
                for row, sentences in enumerate(documents, len(rows))
                for place, definition in find_form_pairs(sentences, tags[row - len(rows)])
            ]
        for (key, _), sentences in zip(page, documents, strict=True):
            lines.append(line := "\r".join(sentences).encode())
            digest = int.from_bytes(sha1(line).digest()[:8])
            unsegmented = None if tokenised else detection.unsegmented(sentences)
            language = detection.UNSEGMENTED.index(unsegmented) if unsegmented else -1
            rows.append((key, digest, len(sentences), language, 0, len(line) + 1))
    structure = Structure(np.frombuffer(layout, np.int32), marked, defining)
    _write(folder, np.array(rows, DOCUMENT), lines, tokeniser.finish(), form_pairs, structure)


def sentences_in(content: str | Sequence[Block], *, by_line: bool) -> marks.Sentences:
    """The sentences of a plain text, or of a document's blocks."""
    if not isinstance(content, str):
        return marks.sentences_of(content)
    return marks.Sentences(
        sentences := split_sentences(content, by_line=by_line), sentences, [], []
    )


def write_merged(parts: Iterable[tuple[str, np.ndarray]], folder: Path) -> str:
    """Copy the documents that each mask marks in its shard into a new shard, and give its name."""
    numbers = Numbers()
    columns = []
    lines: list[bytes] = []
    form_pairs: list[Defined] = []
    marked: list[Marked] = []
    defining: list[Defines] = []
    for name, taken in parts:
        shard, rows = load_shard(folder / name), (np.cumsum(taken) - 1 + len(lines)).tolist()
        form_pairs += [(rows[one[0]], *one[1:]) for one in shard.form_pairs if taken[one[0]]]
        layout, own, defines = load_structure(folder / name)
        defining += [(rows[one[0]], *one[1:]) for one in defines if taken[one[0]]]
        marked += [(rows[one[0]], *one[1:]) for one in own if taken[one[0]]]
        lines += compress((folder / f"{name}.txt").read_bytes().split(b"\n"), taken.tolist())
        sentences = np.repeat(taken, shard.documents["sentences"])
        ids = load_tokens(folder / name)[np.repeat(sentences, shard.lengths)]
        renumber, used = np.zeros(len(shard.types), np.int32), np.zeros(len(shard.types), bool)
        used[ids] = True
        renumber[used] = numbers.of(compress(shard.types, used.tolist()))
        kept = shard.documents[taken], renumber[ids], shard.lengths[sentences], layout[sentences]
        columns.append(kept)
    documents, ids, lengths, layout = map(np.concatenate, zip(*columns, strict=True))
    tokens = Tokens(list(numbers), ids, lengths)
    return _write(folder, documents, lines, tokens, form_pairs, Structure(layout, marked, defining))


def keep_only(stem: Path, offsets: np.ndarray) -> set[bytes]:
    """Blank all texts but those at these offsets, which stay where they are. Gives their keys."""
    table = load_documents(stem)
    gone = ~np.isin(table["offset"], offsets) & (table["sentences"] > 0) & (table["hash"] > 0)
    if not gone.any():
        return set()
    shard, erased = load_shard(stem), set(table["key"][gone].tolist())
    table["key"][gone], table["hash"][gone] = bytes(KEY_BYTES), 0
    lines = stem.with_suffix(".txt").read_bytes().split(b"\n")[:-1]
    for row in np.flatnonzero(gone):
        lines[row] = b"\r".join(b" " * len(own) for own in lines[row].split(b"\r"))
    numbers = Numbers()
    ids = numbers.of(shard.types)[load_tokens(stem)]
    ids[np.repeat(np.repeat(gone, table["sentences"]), shard.lengths)] = numbers.of(["."])[0]
    used = np.bincount(ids, minlength=len(numbers)) > 0
    renumber = np.cumsum(used, dtype=np.int32) - 1
    tokens = Tokens(list(compress(numbers, used.tolist())), renumber[ids], shard.lengths)
    layout, marked, defining = load_structure(stem)
    structure = Structure(
        layout, [m for m in marked if not gone[m[0]]], [d for d in defining if not gone[d[0]]]
    )
    form_pairs = [pair for pair in shard.form_pairs if not gone[pair[0]]]
    _write(stem.parent, table, lines, tokens, form_pairs, structure, stem.name)
    return erased


def _write(
    folder: Path,
    documents: np.ndarray,
    lines: list[bytes],
    tokens: Tokens,
    form_pairs: list[Defined],
    structure: Structure,
    name: str = "",
) -> str:
    """The `.npz` file comes last, and whole or not at all."""
    stem = folder / (name or uuid.uuid4().hex)
    with folders.replacing(stem.with_suffix(".txt")) as scratch:
        scratch.write_bytes(b"\n".join([*lines, b""]))
    documents["offset"] = np.cumsum(documents["size"]) - documents["size"]
    types, places = in_order(tokens.types)
    names = json.dumps([types, form_pairs], ensure_ascii=False).encode()
    with folders.replacing(stem.with_suffix(".npz")) as scratch:
        np.savez(
            scratch,
            names=np.frombuffer(names, np.uint8),
            documents=documents,
            ids=places[tokens.ids],
            lengths=tokens.lengths,
            layout=structure.layout,
            marks=np.frombuffer(orjson.dumps(structure[1:]), np.uint8),
        )
    return stem.name


class Shelf:
    """The documents of some shards, end to end, and a way to find them by their keys."""

    def __init__(self, tables: Iterable[np.ndarray]) -> None:
        self.documents = np.concatenate([np.empty(0, DOCUMENT), *tables])
        self._order = np.argsort(self.documents["key"])

    def rows(self, keys: bytes) -> np.ndarray:
        """The row in `documents` for each of these keys, which must be there."""
        ordered = self.documents["key"][self._order]
        return self._order[np.searchsorted(ordered, np.frombuffer(keys, KEY))]
