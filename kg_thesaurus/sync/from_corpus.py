"""The pipeline from documents to a clustered thesaurus."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from kg_thesaurus._runtime.imports import deferred
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import open_workers
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.options import DEFAULT_ENCODER, Target
from kg_thesaurus.sources import inputs
from kg_thesaurus.sources.documents import Reading
from kg_thesaurus.sync.summary import Summary

with deferred():
    from kg_thesaurus._runtime import compiled
    from kg_thesaurus.cache import build as builds
    from kg_thesaurus.corpus import shards, stream, vocabulary
    from kg_thesaurus.sync import communities, guards, ranking, relating, run


@dataclass(frozen=True)
class CorpusOptions:
    """How documents are read, what counts as a word, and where the work runs."""

    words: WordSettings = field(default_factory=WordSettings)
    reading: Reading = field(default_factory=Reading)
    skip_unreadable: bool = False
    workers: int | None = None  # by default, one for each core
    scheduler: str | None = None  # a Dask scheduler's address
    # Files for `terms`, `stop_words`, `protected` and `variants`. Later syncs read them again.
    lists: Mapping[str, Path] = field(default_factory=dict)
    encoder: str | None = None  # a model on the hub, a folder, or "none"


def corpus(
    paths: inputs.Paths = (),
    options: CorpusOptions | None = None,
    target: Target | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Build a thesaurus from files and folders, or from standard input, given as `-`.

    Without paths, it has the last sync's. A setting left at its default is also as it last was.
    """
    options, progress = options or CorpusOptions(), progress or Progress()
    paths = inputs.checked_paths(paths)
    with run.begin(target or Target(), progress, existing=not paths) as sync, ExitStack() as stack:
        paths = paths or sync.earlier_paths("corpus")
        memory = sync.recall("corpus", inputs.sources(paths))
        reading = memory.options(options.reading)
        words = memory.words(options.words, options.lists, progress)
        memory.forget(["skip_unreadable"])  # only `kgt sync` by itself repeats that
        memory.value("skip_unreadable", options.skip_unreadable, False)
        guards.check_group(len(words.terms))
        lists = replace(sync.header, remembered=memory.values).list_files
        files = stack.enter_context(inputs.open_inputs(paths, reading, progress, lists))
        settings = words.summary() | {name: value for name, value in vars(reading).items() if value}
        encoder = relating.chosen_encoder(sync, options.encoder)
        settings |= {"encoder": encoder} if encoder != DEFAULT_ENCODER else {}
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
            if not reading.encoding:
                names = {file.path: file.name for file in files} | {Path(p): p for p in lists}
                inputs.note_encodings(names, progress)
            if sync.is_current(build_id := _build_id(sync, files)):
                return sync.recluster()

            with sync.cache.filling(build_id) as folder, compiled.announced(progress):
                with progress.stage("Finding words and terms"):
                    text = stream.join(with_text, analysis.shards, shelf)
                    vocabulary.build_corpus(text, *_curated(sync, words)).save(folder)
                    del text
                build = builds.Build(folder, sync.cache.dependencies, sync.header.sources)
                assert build.corpus is not None
                encoded = relating.encode_words(sync, build.corpus, encoder, workers)
                measure = sync.target.measure
                draft = ranking.from_corpus(
                    build, words.context, measure, workers, progress, encoded
                )
                draft = relating.with_relations(sync, build, draft, encoded)

        draft = sync.adopt(draft, words.stop_words)
        sync.store(build_id, draft, sync.clustered(draft))
        summary = sync.finish()
        sync.cache.keep_shards(shelf, (file.digest for file in files))
        return summary


def _curated(sync: run.Run, words: WordSettings) -> tuple[WordSettings, list[str]]:
    """The settings with the editor's terms in them, and the words to keep however rare."""
    edits, live = sync.curation.edits, sync.words.live()
    decided = [live[key]["text"] for key in sorted(sync.curation.words & live.keys())]
    added = [text for text in edits.texts("added") if text not in edits.respellings]
    variants = {old: edits.respellings.get(new, new) for old, new in words.variants.items()}
    return replace(
        words,
        protected=[*words.protected, *added],
        terms=words.terms and [*words.terms, *added],
        variants=variants | edits.respellings,
    ), decided


def _build_id(sync: run.Run, files: Sequence[inputs.InputFile]) -> str:
    return sync.build_id([(file.name, file.digest) for file in files])


def _load_later_stages() -> None:
    """Import numba and scipy while this process would only wait for its workers."""
    _ = ranking.from_corpus, communities.of_draft, vocabulary.build_corpus
