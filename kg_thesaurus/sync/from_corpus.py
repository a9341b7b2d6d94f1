"""The pipeline from documents to a clustered thesaurus."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kg_thesaurus._runtime.imports import deferred
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import open_workers
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.options import Summary, Target
from kg_thesaurus.sources import inputs
from kg_thesaurus.sources.documents import Reading

with deferred():
    from kg_thesaurus._runtime import compiled
    from kg_thesaurus.cache import build as builds
    from kg_thesaurus.corpus import shards, stream, vocabulary
    from kg_thesaurus.sync import communities, guards, ranking, run


@dataclass(frozen=True)
class CorpusOptions:
    """How documents are read, what counts as a word, and where the work runs."""

    words: WordSettings = field(default_factory=WordSettings)
    reading: Reading = field(default_factory=Reading)
    skip_unreadable: bool = False
    workers: int | None = None  # by default, one for each core
    scheduler: str | None = None  # a Dask scheduler's address


def corpus(
    paths: Sequence[str | Path],
    options: CorpusOptions | None = None,
    target: Target | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Build a thesaurus from files and folders, or from standard input, given as `-`."""
    options, progress = options or CorpusOptions(), progress or Progress()
    words, reading = options.words, options.reading
    guards.check_group(len(words.terms))
    with (
        inputs.open_inputs(paths, reading, progress) as files,
        run.begin(target or Target(), progress) as sync,
    ):
        settings = words.summary() | {name: value for name, value in vars(reading).items() if value}
        sync.declare("corpus", inputs.sources(paths, files), settings)
        if sync.is_current(_build_id(sync, files)):
            return sync.recluster()

        with open_workers(options.workers, options.scheduler) as workers:
            shelf = sync.cache.shards(words.segmentation)
            analysis = shards.analyse(
                files, reading, words.segmentation, shelf, workers, progress, _load_later_stages
            )
            with_text = analysis.readable(files, progress, skip=options.skip_unreadable)
            sync.summary.files_analysed = analysis.analysed
            files = [file for file in files if file.digest not in analysis.failures]
            if sync.is_current(build_id := _build_id(sync, files)):
                return sync.recluster()

            with sync.cache.filling(build_id) as folder, compiled.announced(progress):
                with progress.stage("Finding words and terms"):
                    text = stream.join(with_text, analysis.shards, shelf)
                    vocabulary.build_corpus(text, words).save(folder)
                    del text
                build = builds.Build(folder, sync.cache.dependencies, sync.header.sources)
                draft = ranking.from_corpus(
                    build, words.context, sync.target.measure, workers, progress
                )

        sync.check(draft)
        tree = communities.of_draft(draft, sync.target.clustering).cluster(sync.decisions, progress)
        sync.store(build_id, draft, tree)
        summary = sync.finish()
        sync.cache.keep_shards(shelf, (file.digest for file in files))
        return summary


def _build_id(sync: run.Run, files: Sequence[inputs.InputFile]) -> str:
    return sync.build_id([(file.name, file.digest) for file in files])


def _load_later_stages() -> None:
    """Import numba and scipy while this process would only wait for its workers."""
    _ = ranking.from_corpus, communities.of_draft, vocabulary.build_corpus
