"""The pipelines: from each kind of source to a clustered thesaurus in Neo4j.

Heavy modules are imported only once there is work for them, so a sync with nothing new is quick.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.errors import InputError, RefusedError
from kg_thesaurus.graph.header import SYNCING
from kg_thesaurus.options import ClusterOptions, Scope, Summary, Target
from kg_thesaurus.sources import inputs
from kg_thesaurus.sources.counts import CountTable, read_counts
from kg_thesaurus.sources.documents import Reading
from kg_thesaurus.sources.search.settings import Search
from kg_thesaurus.sync import guards
from kg_thesaurus.sync import run as session

__all__ = [
    "ClusterOptions",
    "CorpusOptions",
    "Progress",
    "Reading",
    "Scope",
    "Search",
    "Target",
    "WordSettings",
]


@dataclass(frozen=True)
class CorpusOptions:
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
    """Documents in files and folders, or on standard input as `-`, to a thesaurus."""
    options, progress = options or CorpusOptions(), progress or Progress()
    guards.check_group(len(options.words.terms))
    with (
        inputs.open_inputs(paths, options.reading, progress) as files,
        session.begin(target or Target(), progress) as sync,
    ):
        settings = options.words.summary() | {k: v for k, v in vars(options.reading).items() if v}
        sync.declare("corpus", inputs.sources(paths, files), settings)
        if sync.is_current(sync.build_id([(file.name, file.digest) for file in files])):
            return sync.recluster()

        from kg_thesaurus._runtime.workers import open_workers
        from kg_thesaurus.corpus import shards

        with open_workers(options.workers, options.scheduler) as workers:
            segmentation = options.words.segmentation
            shelf = sync.cache.shards(segmentation)
            analysis = shards.analyse(
                files, options.reading, segmentation, shelf, workers, progress, _warm_up
            )
            files = analysis.readable(files, progress, skip=options.skip_unreadable)
            sync.summary.files_analysed = analysis.analysed

            from kg_thesaurus._runtime import compiled
            from kg_thesaurus.cache.build import Build
            from kg_thesaurus.corpus.stream import join
            from kg_thesaurus.corpus.vocabulary import build_corpus
            from kg_thesaurus.sync import ranking as drafting

            build = sync.build_id([(file.name, file.digest) for file in files])
            with sync.cache.filling(build) as folder, compiled.announced(progress):
                with progress.stage("Finding words and terms"):
                    build_corpus(join(files, analysis.shards, shelf), options.words).save(folder)
                built = Build(folder, sync.cache.dependencies, sync.header.sources)
                draft = drafting.from_corpus(
                    built, options.words.context, sync.target.measure, workers, progress
                )
        summary = sync.store(build, draft, shelf)
        shards.prune(shelf, {file.digest for file in files})
        return summary


def _warm_up() -> None:
    """Load what the next stages need, while the workers start."""
    from kg_thesaurus.sync import communities, ranking  # noqa: F401
    from kg_thesaurus.text import english

    english.dictionary_lemma("")


def counts(
    path: str | Path,
    target: Target | None = None,
    progress: Progress | None = None,
    *,
    encoding: str | None = None,
    documents: float | None = None,
) -> Summary:
    """A table of pair counts, long or square, to a thesaurus. `documents` is N, for PMI."""
    progress = progress or Progress()
    with progress.stage("Reading counts"):
        table = read_counts(Path(path), encoding)
    with session.begin(target or Target(), progress) as sync:
        settings = {"documents": documents} if documents else {}
        sync.declare("counts", [str(Path(path).resolve())], settings)
        return _from_table(sync, table._replace(total=documents or table.total))


def search(
    words_file: str | Path,
    engine: Search,
    target: Target | None = None,
    progress: Progress | None = None,
    *,
    encoding: str | None = None,
) -> Summary:
    """A list of words and a search engine's hit counts to a thesaurus."""
    from kg_thesaurus.sources.lists import read_words
    from kg_thesaurus.sources.search.fetching import fetch_counts

    progress = progress or Progress()
    words = read_words(Path(words_file), encoding)
    guards.check_group(len(words))
    with session.begin(target or Target(), progress) as sync:
        sync.declare("search", [str(Path(words_file).resolve()), engine.source], engine.question)
        return _from_table(sync, fetch_counts(words, engine, progress))


def _from_table(sync: session.Session, table: CountTable) -> Summary:
    guards.note_lookalikes(table.words, sync.progress)
    build = sync.build_id(table.digest())
    if sync.is_current(build):
        return sync.recluster()
    from kg_thesaurus.cache.build import Build
    from kg_thesaurus.sync import ranking as drafting

    with sync.cache.filling(build) as folder, sync.progress.stage("Computing χ²"):
        draft = drafting.from_table(table, sync.target.measure, Build(folder))
    return sync.store(build, draft)


def clusters(
    target: Target | None = None, scope: Scope | None = None, progress: Progress | None = None
) -> Summary:
    """Export a subgraph, cluster it, and write the labels back."""
    with session.begin(target or Target(), progress or Progress(), existing=True) as sync:
        _require_lists(sync)
        return sync.recluster(scope or Scope())


def taxonomy(
    source: str | Path,
    target: Target | None = None,
    progress: Progress | None = None,
    *,
    encoding: str | None = None,
) -> Summary:
    """Load WordNet, a SKOS file or a table of child and parent, and link it to the words."""
    from kg_thesaurus.graph import taxonomy as stored
    from kg_thesaurus.sources.taxonomies import read_taxonomy

    progress = progress or Progress()
    with progress.stage("Reading the taxonomy"):
        name, concepts = read_taxonomy(source, encoding)
    guards.note_lookalikes(concepts, progress)
    with session.begin(target or Target(), progress, existing=True) as sync:
        _require_lists(sync)
        if sync.header.taxonomy not in ("", name) and not sync.target.replace:
            raise RefusedError(
                f"'{sync.name}' has the taxonomy {sync.header.taxonomy}. Use --replace."
            )
        sync.update(status=SYNCING, taxonomy=name, concepts=0)
        linked = stored.write_taxonomy(sync.writer, sync.header, sync.words, concepts, progress)
        sync.update(concepts=len(concepts))
        progress.note(f"{len(concepts):,} concepts; {linked:,} words are linked to them.")
        return sync.settle()


def dependencies(
    paths: Sequence[str | Path] = (),
    target: Target | None = None,
    progress: Progress | None = None,
    *,
    sentences: int = 5000,
) -> Summary:
    """Take dependencies from CoNLL-U files or, without any, by parsing a sample of the corpus."""
    from kg_thesaurus.corpus import dependencies as parsed
    from kg_thesaurus.corpus.model import Corpus

    progress = progress or Progress()
    with session.begin(target or Target(), progress, existing=True) as sync:
        _require_lists(sync)
        if sync.header.kind != "corpus":
            raise InputError(f"Dependencies need a corpus, and '{sync.name}' was made from counts.")
        text = Corpus.load(sync.cache.open(sync.header.build))
        if paths:
            triples = parsed.from_treebanks([Path(path) for path in paths], progress)
        else:
            triples = parsed.from_sample(text, sentences, progress)
        parsed.save(triples, sync.cache.dependencies, None if paths else sync.header.sources)
        sync.update(dependencies=sync.build_id(sorted(triples.items())))
        progress.note(f"{len(triples):,} distinct dependencies are kept, for ck and lin-triples.")
        return sync.report()


def drop(name: str, progress: Progress | None = None) -> int:
    """Remove a thesaurus. Gives the number of nodes kept, hidden, for what the user attached."""
    from kg_thesaurus.graph import store

    progress = progress or Progress(yes=True)
    with session.begin(Target(name), progress, existing=True) as sync:
        progress.confirm(f"Drop '{name}', with its {sync.header.words:,} words?")
        sync.update(status=SYNCING, build="")
        sync.cache.clear()
        return store.drop(sync.writer, progress)


def _require_lists(sync: session.Session) -> None:
    if not sync.header.build:
        raise RefusedError(
            f"The last sync or drop of '{sync.name}' did not end. Run it again first."
        )
