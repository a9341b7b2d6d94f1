"""Analyse files into shards: cached runs of tokenised documents.

Only a changed file is read, and only a text that no shard holds is analysed. Nothing is deleted
here but unfinished work, so the previous build goes on answering lookups.
"""

import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgpack
import numpy as np

from kg_thesaurus._runtime import folders
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import Workers, sized_runs
from kg_thesaurus.corpus import shard_files, shard_plan
from kg_thesaurus.corpus.listings import Listed, Listing, ShardIndex
from kg_thesaurus.corpus.shard_files import KEY
from kg_thesaurus.errors import InputError
from kg_thesaurus.sources.batches import KEY_BYTES
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.inputs import InputFile, enumeration, report_failures
from kg_thesaurus.text import detection
from kg_thesaurus.text.parts_of_speech import Segmentation

TASK_BYTES = 1_000_000  # less than this is not worth a process
MOST_HELD = 8  # shards' worth of a large file's text that is read before it is shared out


@dataclass
class AnalysedFiles:
    """Where the files' documents are, and how many files were read.

    `failures` has error messages, and `empty` the files with no text, by digest.
    """

    shards: ShardIndex
    analysed: int
    failures: dict[str, str]
    empty: set[str] = field(default_factory=set)

    def readable(
        self, files: list[InputFile], progress: Progress, *, skip: bool
    ) -> list[InputFile]:
        """The files with text. One that failed stops the sync, unless the user said to `skip`."""
        report_failures(list(self.failures.values()), progress, skip=skip, among=len(files))
        if empty := [file.name for file in files if file.digest in self.empty]:
            progress.note(f"Files with no text: {enumeration(empty)}")
        unusable = self.empty.union(self.failures)
        if not (files := [file for file in files if file.digest not in unusable]):
            raise InputError("The files have no text. Nothing was changed.")
        return files


class _Task(NamedTuple):
    source: list[InputFile] | Path  # files to read, or a spool of texts from a large file
    size: int
    reading: Reading
    segmentation: Segmentation
    folder: Path
    earlier: list[str]  # the shards that were there at the start


def analyse(
    files: Sequence[InputFile],
    reading: Reading,
    segmentation: Segmentation,
    folder: Path,
    workers: Workers,
    progress: Progress,
    meanwhile: Callable[[], object] = lambda: None,
) -> AnalysedFiles:
    """Bring the shards in `folder` up to date with `files`."""
    index = ShardIndex.load(folders.private(folder))
    distinct = {file.digest: file for file in files}
    earlier = _stems(folder)
    known = _keys_in(folder, earlier)
    listed = Listed(
        {digest: own for digest, own in index.listings.items() if known.issuperset(_keys(own))}
    )
    new = [file for digest, file in distinct.items() if digest not in listed.listings]
    tasks = (
        _Task(source, size, reading, segmentation, folder, earlier)
        for source, size in _shares(new, reading, known, listed, folder, workers.count)
    )
    with progress.stage("Reading and analysing", sum(file.size for file in new)) as advance:
        try:
            for done, size in workers.analyse(_analyse, tasks, meanwhile):
                listed.listings |= done.listings
                listed.failures |= done.failures
                advance(size)
        finally:
            for spool in folder.glob("*.spool"):
                spool.unlink()
        tables = {stem: shard_files.load_documents(folder / stem) for stem in _stems(folder)}
        result = AnalysedFiles(ShardIndex(listed.listings), len(new), listed.failures)
        _judge(distinct, shard_files.Shelf(tables.values()), result)
        wanted = (listed.listings[digest] for digest in distinct if digest not in result.failures)
        kept, merges = shard_plan.plan(tables, {key for own in wanted for key in _keys(own)})
        result.shards.stems = kept + [shard_files.write_merged(parts, folder) for parts in merges]
        result.shards.save(folder)
    return result


def _stems(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("[!.]*.npz"))  # a hidden file is unfinished


def _keys(listing: Listing) -> list[bytes]:
    return np.frombuffer(listing.keys, KEY).tolist()


def _keys_in(folder: Path, stems: list[str]) -> set[bytes]:
    tables = (shard_files.load_documents(folder / stem) for stem in stems)
    return {key for table in tables for key in table["key"].tolist()}


def _shares(
    files: list[InputFile],
    reading: Reading,
    known: set[bytes],
    listed: Listed,
    folder: Path,
    workers: int,
) -> Iterator[tuple[list[InputFile] | Path, int]]:
    """Each task's source and size. Large files are read here, once, while the workers work."""
    share = max(TASK_BYTES, sum(file.size for file in files) // (4 * workers))
    large = [file for file in files if file.divisible and file.size >= share]
    if not known:  # tasks with nothing to do start the workers while the large files are read
        yield from [([], 0)] * min(workers, sum(file.size for file in large) // TASK_BYTES)
    small = ((file, file.size) for file in files if file not in large)
    for batch in sized_runs(small, share):
        yield batch, sum(file.size for file in batch)
    texts = listed.new_texts(large, reading, known)
    for held in shard_plan.text_batches(texts, shard_plan.SHARD_BYTES * min(workers, MOST_HELD)):
        size = sum(len(text) for _, text in held)
        parts = max(1, min(workers, len(held), size // TASK_BYTES))
        for part in range(parts):
            spool = folder / f"{uuid.uuid4().hex}.spool"
            spool.write_bytes(msgpack.packb(held[part::parts]))
            yield spool, size // parts


def _analyse(task: _Task) -> tuple[Listed, int]:
    listed = Listed()
    if isinstance(task.source, Path):
        batches = iter([msgpack.unpackb(task.source.read_bytes())])
    else:
        texts = listed.new_texts(task.source, task.reading, _keys_in(task.folder, task.earlier))
        batches = shard_plan.text_batches(texts, shard_plan.SHARD_BYTES)
    for batch in batches:
        shard_files.write_analysed(batch, task.segmentation, task.folder)
    return listed, task.size


def _judge(files: dict[str, InputFile], shelf: shard_files.Shelf, result: AnalysedFiles) -> None:
    """Note the empty files. Refuse one if a fifth of its text cannot be cut into words."""
    digests = [digest for digest in files if digest not in result.failures]
    keys = [result.shards.listings[digest].keys for digest in digests]
    documents = shelf.documents[shelf.rows(b"".join(keys))]
    owners = np.repeat(np.arange(len(keys)), np.array(list(map(len, keys)), int) // KEY_BYTES)
    sentences = np.bincount(owners, documents["sentences"], len(digests))
    result.empty = {digests[file] for file in np.flatnonzero(sentences == 0)}
    characters = np.zeros((len(digests), len(detection.UNSEGMENTED) + 1))  # the last: all others
    np.add.at(characters, (owners, documents["unsegmented"]), documents["size"])
    for file in np.flatnonzero(characters[:, -1] < 0.8 * characters.sum(axis=1)):
        language = detection.UNSEGMENTED[characters[file, :-1].argmax()]
        result.failures[digests[file]] = (
            f"{files[digests[file]].name}: it has text in {language}, which cannot be cut into "
            "words here. Put spaces between its words with a segmenter, and add --tokenised."
        )
