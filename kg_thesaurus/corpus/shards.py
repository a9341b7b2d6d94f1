"""Analyse files into shards: cached runs of tokenised documents.

A shard holds documents of many small files, or part of a large one. The index says which shards
hold each file's content, so only new content is analysed.
"""

import hashlib
import json
import uuid
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime import folders
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.errors import InputError
from kg_thesaurus.sources.documents import Document, Reading, read_documents
from kg_thesaurus.sources.inputs import InputFile, enumeration
from kg_thesaurus.text import detection
from kg_thesaurus.text.definitions.finding import find_definitions
from kg_thesaurus.text.parts_of_speech import Segmentation
from kg_thesaurus.text.sentences import split_sentences
from kg_thesaurus.text.tokens import Tokeniser

SHARD_CHARACTERS = 24_000_000
TASK_BYTES = 1_000_000  # less than this is not worth a process

DOCUMENT = np.dtype(
    [
        ("file", "i4"),  # into the shard's list of digests
        ("number", "i4"),  # within the file
        ("sentences", "i4"),
        ("hash", "u8"),
        ("offset", "i8"),  # of its line in the shard's text file
    ]
)


class Shard(NamedTuple):
    """A shard without its tokens: its types, files' digests, documents and sentence lengths."""

    types: list[str]
    digests: list[str]
    documents: np.ndarray
    lengths: np.ndarray
    # Each has its document, its sentence in that, the sentence's checksum, and a Definition.
    definitions: list[tuple[int, int, int, str, str, int]]


def load_shard(stem: Path) -> Shard:
    """Read a shard. `stem` is its path without an extension."""
    with np.load(stem.with_suffix(".npz")) as arrays:
        types, digests, *more = json.loads(arrays["names"].tobytes())
        definitions = more[0] if more else []
        return Shard(types, digests, arrays["documents"], arrays["lengths"], definitions)


def load_tokens(stem: Path) -> np.ndarray:
    """A shard's tokens, as numbers into its `types`."""
    with np.load(stem.with_suffix(".npz")) as arrays:
        return arrays["ids"]


def load_documents(stem: Path, offsets: Iterable[int]) -> Iterator[Document]:
    """The shard's documents at these offsets, each with one sentence a line."""
    with stem.with_suffix(".txt").open("rb") as stream:
        for offset in offsets:
            stream.seek(offset)
            label, text = stream.readline().decode()[:-1].split("\r", 1)
            yield Document(text.replace("\r", "\n"), *json.loads(label))


@dataclass
class Analysis:
    """Each file's shards or error message, by digest, and how many files were newly analysed."""

    shards: dict[str, list[str]] = field(default_factory=dict)  # by the digest of a file
    failures: dict[str, str] = field(default_factory=dict)
    analysed: int = 0

    def readable(
        self, files: list[InputFile], progress: Progress, *, skip: bool
    ) -> list[InputFile]:
        """The files with text. One that failed stops the sync, unless the user said to `skip`."""
        if failures := list(self.failures.values()):
            causes = "\n".join(failures[:20] + ["..."] * (len(failures) > 20))
            if not skip:
                more = "\nAdd --skip-unreadable to go on without them." * (len(files) > 1)
                raise InputError(f"{causes}\nNothing was changed.{more}")
            progress.note(f"Skipped, so their words are not counted: ({len(failures):,})\n{causes}")
        if empty := [file.name for file in files if self.shards.get(file.digest) == []]:
            progress.note(f"Files with no text: {enumeration(empty)}")
        if not (files := [file for file in files if self.shards.get(file.digest)]):
            raise InputError("The files have no text. Nothing was changed.")
        return files


class _Task(NamedTuple):
    files: Sequence[InputFile]
    part: int  # it takes every `parts`th document, from this one on
    parts: int
    reading: Reading
    segmentation: Segmentation
    folder: Path


def analyse(
    files: Sequence[InputFile],
    reading: Reading,
    segmentation: Segmentation,
    folder: Path,
    workers: Workers,
    progress: Progress,
    meanwhile: Callable[[], object] = lambda: None,
) -> Analysis:
    """Bring the shards in `folder` up to date with `files`."""
    index = folders.private(folder) / "index.json"
    known = json.loads(index.read_text()) if index.exists() else {}
    present = {path.stem for path in folder.glob("*.npz")}
    known = {digest: stems for digest, stems in known.items() if present.issuperset(stems)}
    new = list({file.digest: file for file in files if file.digest not in known}.values())
    result = Analysis(known, analysed=len(new))
    tasks = [_Task(*share, reading, segmentation, folder) for share in _shares(new, workers.count)]
    with progress.stage("Reading and analysing", len(tasks)) as advance:
        for done in workers.analyse(_analyse, tasks, meanwhile):
            for digest, stems in done.shards.items():
                known.setdefault(digest, []).extend(stems)
            result.failures.update(done.failures)
            advance(1)
    for digest in result.failures:
        known.pop(digest, None)
    with folders.replacing(index) as scratch:
        scratch.write_text(json.dumps(known))
    return result


def _shares(files: list[InputFile], workers: int) -> Iterator[tuple[list[InputFile], int, int]]:
    share = max(TASK_BYTES, sum(file.size for file in files) // (4 * workers))
    batch: list[InputFile] = []
    size = 0
    for file in files:
        if file.size >= max(share, TASK_BYTES) and file.divisible:
            yield from (([file], part, workers) for part in range(workers))
            continue
        batch.append(file)
        size += file.size
        if size >= share:
            yield batch, 0, 1
            batch, size = [], 0
    if batch:
        yield batch, 0, 1


def _analyse(task: _Task) -> Analysis:
    result = Analysis()
    writer = _Writer(task, result)
    for file in task.files:
        result.shards[file.digest] = []
        unsegmented: Counter[str | None] = Counter()  # characters, by the name of their language
        try:
            for number, document in enumerate(read_documents(file.path, task.reading)):
                if number % task.parts == task.part:
                    unsegmented[writer.add(file.digest, number, document)] += len(document.text)
                if len(writer.text) > SHARD_CHARACTERS:
                    writer.save()
                    writer = _Writer(task, result)
            _refuse_unsegmented(file, unsegmented)
        except InputError as error:
            result.failures[file.digest] = str(error)
    writer.save()
    return result


def _refuse_unsegmented(file: InputFile, characters: Counter[str | None]) -> None:
    """Refuse a file if a fifth of its text is in documents that cannot be cut into words."""
    names = [name for name, _ in characters.most_common() if name]
    if names and characters[None] < 0.8 * characters.total():
        raise InputError(
            f"{file.path}: it has text in {names[0]}, which cannot be cut into words here. "
            "Put spaces between its words with a segmenter, and add --tokenised."
        )


class _Writer:
    def __init__(self, task: _Task, result: Analysis) -> None:
        self.task, self.result = task, result
        self.tokeniser = Tokeniser(task.segmentation)
        self.digests: dict[str, int] = {}
        self.documents: list[tuple[int, ...]] = []
        self.definitions: list[tuple[int | str, ...]] = []
        self.text = bytearray()

    def add(self, digest: str, number: int, document: Document) -> str | None:
        """Add a document. If its language cannot be cut into words, give that language's name."""
        tokenised = self.task.segmentation == "spaces"
        sentences = split_sentences(document.text, by_line=tokenised)
        if not sentences:
            return None
        self.tokeniser.add(sentences, detection.identify(sentences))
        if self.task.segmentation == "words":
            for place, definition in find_definitions(sentences):
                checksum = zlib.crc32(sentences[place].encode())
                self.definitions.append((len(self.documents), place, checksum, *definition))
        body = "\r".join(sentences).encode()
        content = int.from_bytes(hashlib.sha1(body).digest()[:8])
        file = self.digests.setdefault(digest, len(self.digests))
        self.documents.append((file, number, len(sentences), content, len(self.text)))
        self.text += b"%s\r%s\n" % (json.dumps(document[1:]).encode(), body)
        return None if tokenised else detection.unsegmented(sentences)

    def save(self) -> None:
        if not self.documents:
            return
        stem = self.task.folder / uuid.uuid4().hex
        types, ids, lengths = self.tokeniser.finish()
        stem.with_suffix(".txt").write_bytes(self.text)
        listed = json.dumps([types, list(self.digests), self.definitions])
        names = np.frombuffer(listed.encode(), np.uint8)
        documents = np.array(self.documents, DOCUMENT)
        np.savez(stem, names=names, documents=documents, ids=ids, lengths=lengths)
        for digest in self.digests:
            self.result.shards[digest].append(stem.name)
