"""The pipelines from a table of counts, or a search engine's hit counts, to a thesaurus."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.options import Target
from kg_thesaurus.sources import inputs
from kg_thesaurus.sources.batches import Ledger
from kg_thesaurus.sources.lists import read_words
from kg_thesaurus.sources.search.settings import Search
from kg_thesaurus.sync import guards, run
from kg_thesaurus.sync.saved_settings import ENGINE
from kg_thesaurus.sync.summary import Summary

if TYPE_CHECKING:
    from kg_thesaurus.sources import counts as count_tables


def counts(
    path: str | Path,
    target: Target | None = None,
    progress: Progress | None = None,
    *,
    encoding: str | None = None,
    documents: float | None = None,
) -> Summary:
    """A table of pair counts, long or square, to a thesaurus. `documents` is N, for PMI."""
    from kg_thesaurus.sources import counts as count_tables

    progress, sources = progress or Progress(), inputs.sources(inputs.checked_paths(path))
    with run.begin(target or Target(), progress) as sync:
        memory = sync.recall("counts", sources)
        documents = memory.value("documents", documents)
        with progress.stage("Reading counts"):
            encoding = memory.value("encoding", encoding)
            table = count_tables.read_counts(Path(path), encoding)
        if not encoding:
            inputs.note_encodings({Path(path): str(path)}, progress)
        sync.declare("counts", sources, {"documents": documents} if documents else {})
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
    from kg_thesaurus.sources.search import hit_counts

    progress = progress or Progress()
    sources = [*inputs.sources(inputs.checked_paths(words_file)), engine.source]
    with run.begin(target or Target(), progress) as sync:
        memory = sync.recall("search", sources)
        if engine.source not in sync.header.sources:
            memory.forget(ENGINE)
        words = read_words(Path(words_file), memory.value("encoding", encoding))
        guards.check_group(len(words))
        engine = memory.options(engine, (*ENGINE, "documents"))
        sync.declare("search", sources, engine.question)
        return _from_table(sync, hit_counts.fetch_counts(words, engine, progress))


def _from_table(sync: run.Run, table: count_tables.CountTable) -> Summary:
    from kg_thesaurus.cache import build as builds
    from kg_thesaurus.sync import document_links, ranked_lists

    sync.header = replace(sync.header, encoder="")
    guards.note_lookalikes(table.words, sync.progress)
    guards.confirm_loss(sync.kept.ledger.batches, sync.progress)
    sync.kept.ledger = Ledger()
    build = sync.build_id(table.digest())
    if sync.is_current(build):
        return sync.recluster()

    with sync.cache.filling(build) as folder, sync.progress.stage("Computing χ²"):
        draft = ranked_lists.from_table(table, sync.measure, builds.Build(folder))
    draft = sync.adopt(draft)
    sync.store(build, draft, sync.clustered(draft))
    if sync.stored:
        document_links.unlink(sync)
    summary = sync.finish()
    sync.cache.keep_shards(None)
    sync.kept.sweep(sync.writer)
    return summary
