"""The pipeline from documents to a clustered thesaurus."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import Workers, open_workers
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.errors import UsageError
from kg_thesaurus.graph import edits as term_edits
from kg_thesaurus.graph import header
from kg_thesaurus.options import DEFAULT_ENCODER, Target
from kg_thesaurus.sources import in_memory, inputs
from kg_thesaurus.sources.documents import SPOOL, Reading
from kg_thesaurus.sync import corpus_sources, guards, relating, replacements, run
from kg_thesaurus.sync.summary import Summary

if TYPE_CHECKING:
    from kg_thesaurus.cache import build as builds
    from kg_thesaurus.sync import document_links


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
    paths: in_memory.Given = (),
    options: CorpusOptions | None = None,
    target: Target | None = None,
    progress: Progress | None = None,
    *,
    add: bool = False,
    cypher: str | None = None,
    link_documents: bool | None = None,
    drop: inputs.Paths = (),
) -> Summary:
    """Build a thesaurus from files, folders or `-`, or from texts, records or a data frame.

    `cypher` is a query for documents that are in the graph, and `link_documents` keeps MENTIONS
    from their nodes to the words. With `add`, or with nothing to read, it has the last sync's
    sources too, but for those in `drop`. A setting that is not given is also as it last was.
    """
    options, progress = options or CorpusOptions(), progress or Progress()
    if cypher is not None and not cypher.strip():
        raise UsageError("The query is empty. Try: MATCH (d:Article) RETURN d")
    dropped = [drop] if isinstance(drop, str | Path) else list(drop)
    given = in_memory.paths_or_documents(paths)
    request = corpus_sources.Request(*given, cypher, add, link_documents, dropped)
    existing = bool(dropped) or not request.names_sources
    with run.begin(target or Target(), progress, existing=existing) as sync:
        sync.drops_sources = bool(dropped)
        summary = _sync(sync, request, options)
        sync.kept.sweep(sync.writer)
        return summary


def _sync(sync: run.Run, request: corpus_sources.Request, options: CorpusOptions) -> Summary:
    from kg_thesaurus._runtime import compiled
    from kg_thesaurus.cache import build as builds
    from kg_thesaurus.corpus import shards, stream, vocabulary
    from kg_thesaurus.sync import document_links

    progress = sync.progress
    with ExitStack() as stack:
        sources = corpus_sources.Sources(sync, request, options.reading)
        memory, reading = sync.memory, sources.reading
        words = memory.words(options.words, options.lists, progress)
        memory.value("skip_unreadable", options.skip_unreadable, False)  # for `kgt sync` alone
        guards.check_group(len(words.terms or ()))
        lists = replace(sync.header, remembered=memory.values).list_files
        gathered = stack.enter_context(
            sources.opened(lists, skip_unreadable=options.skip_unreadable)
        )
        files = [*gathered.followed, *gathered.kept]
        settings = words.summary() | {name: value for name, value in vars(reading).items() if value}
        encoder = relating.chosen_encoder(sync, options.encoder)
        settings |= {"encoder": encoder} if encoder != DEFAULT_ENCODER else {}
        sync.declare("corpus", gathered.sources, settings, gathered.covered)
        if sync.is_current(_build_id(sync, files, encoder)):
            return _unchanged(sync, gathered)

        with open_workers(options.workers, options.scheduler) as workers:
            shelf = sync.cache.shards(words.segmentation)
            analysis = shards.analyse(
                files, reading, words.segmentation, shelf, workers, progress, _load_later_stages
            )
            with_text = analysis.readable(files, progress, skip=options.skip_unreadable)
            sync.summary.files_analysed = analysis.analysed
            files = [file for file in files if file.digest not in analysis.failures]
            if not reading.encoding:
                names = {file.path: file.name for file in files if file.path.suffix != SPOOL}
                names |= {Path(path): path for path in lists}
                inputs.note_encodings(names, progress)
            if sync.is_current(build_id := _build_id(sync, files, encoder)):
                return _unchanged(sync, gathered)

            spools = set(gathered.kept)
            followed = [analysis.shards.listings[f.digest] for f in with_text if f not in spools]
            replaced = replacements.replaced(followed, sync.kept, gathered.new, progress)
            with sync.cache.filling(build_id) as folder, compiled.announced(progress):
                with progress.stage("Finding words and terms"):
                    text = stream.join(with_text, analysis.shards, shelf, replaced)
                    vocabulary.build_corpus(text, *_curated(sync, words), workers=workers).save(
                        folder
                    )
                    del text
                build = builds.Build(folder, sync.cache.dependencies, sync.header.sources)
                _rank_and_store(sync, build, build_id, gathered.nodes, words, encoder, workers)

        document_links.update(sync, gathered.nodes)
        summary = sync.finish()
        sync.cache.keep_shards(shelf, (file.digest for file in files))
        return summary


def _rank_and_store(
    sync: run.Run,
    build: builds.Build,
    build_id: str,
    nodes: document_links.Nodes,
    words: WordSettings,
    encoder: str,
    workers: Workers,
) -> None:
    """Make and write the lists. The relations are found meanwhile, as writing is mostly waiting."""
    from kg_thesaurus.sync import document_links, ranked_lists

    assert build.corpus is not None
    encoded = relating.encode_words(sync, build.corpus, encoder, workers)
    context = words.context or "document"
    draft = ranked_lists.from_corpus(build, context, sync.measure, workers, sync.progress, encoded)
    document_links.check_budgets(sync, nodes, build.folder, len(draft.lists.targets))
    adopted = sync.adopt(draft, words.stop_words or ())
    with workers.beside(lambda: relating.find_relations(build, draft, encoded, workers)) as links:
        sync.store(build_id, adopted, sync.clustered(adopted), links=links)


def _unchanged(sync: run.Run, gathered: corpus_sources.Gathered) -> Summary:
    """The words are current, but the documents' nodes or the options may be new."""
    from kg_thesaurus.sync import document_links

    if gathered.nodes:
        folder = sync.cache.open(sync.header.build)
        document_links.check_budgets(sync, gathered.nodes, folder, sync.header.edges)
        document_links.update(sync, gathered.nodes)
    summary = sync.recluster()
    return summary if sync.header.status == header.READY else sync.finish()


def _curated(sync: run.Run, words: WordSettings) -> tuple[WordSettings, list[str]]:
    """The settings with the editor's terms in them, and the words to keep however rare."""
    edits, nodes = (
        sync.curation.edits,
        [sync.words.stored[key] for key in sorted(sync.curation.words)],
    )
    decided = [node["text"] for node in nodes if not term_edits.is_hidden(node)]
    added = [text for text in edits.texts("added") if text not in edits.respellings]
    given = words.variants or {}
    variants = {old: edits.respellings.get(new, new) for old, new in given.items()}
    return replace(
        words,
        protected=[*(words.protected or ()), *added],
        terms=words.terms and [*words.terms, *added],
        variants=variants | edits.respellings,
    ), decided


def _build_id(sync: run.Run, files: Sequence[inputs.InputFile], encoder: str) -> str:
    texts = [(file.name, file.digest) for file in files]
    return sync.build_id(texts, relating.encoder_version(encoder))


def _load_later_stages() -> None:
    """Import numba and scipy while this process would only wait for its workers."""
    from kg_thesaurus.corpus import vocabulary
    from kg_thesaurus.sync import communities, ranked_lists

    _ = ranked_lists.from_corpus, communities.of_draft, vocabulary.build_corpus
