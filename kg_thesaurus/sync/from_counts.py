"""The pipelines from a table of counts, or a search engine's hit counts, to a thesaurus."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.cache.stage_keys import LISTS, digest
from kg_thesaurus.graph.header import Header
from kg_thesaurus.options import Target
from kg_thesaurus.sources import inputs
from kg_thesaurus.sources.batches import Ledger
from kg_thesaurus.sources.lists import read_words
from kg_thesaurus.sources.search.settings import Search
from kg_thesaurus.sync import document_links, graph_update, guards
from kg_thesaurus.sync.saved_settings import ENGINE, declared, measure_of, recalled
from kg_thesaurus.sync.session import Session, begin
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
    with begin(target or Target(), progress) as session:
        settings = recalled(session, "counts", sources)
        documents = settings.value("documents", documents)
        with progress.stage("Reading counts"):
            encoding = settings.value("encoding", encoding)
            table = count_tables.read_counts(Path(path), encoding)
        if not encoding:
            inputs.note_encodings({Path(path): str(path)}, progress)
        header = declared(
            session, settings, "counts", sources, {"documents": documents} if documents else {}
        )
        return _from_table(session, header, table._replace(total=documents or table.total))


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
    with begin(target or Target(), progress) as session:
        settings = recalled(session, "search", sources)
        if engine.source not in session.header.sources:
            settings.forget(ENGINE)
        words = read_words(Path(words_file), settings.value("encoding", encoding))
        guards.check_group(len(words))
        engine = settings.options(engine, (*ENGINE, "documents"))
        header = declared(session, settings, "search", sources, engine.question)
        return _from_table(session, header, hit_counts.fetch_counts(words, engine, progress))


def _from_table(session: Session, header: Header, table: count_tables.CountTable) -> Summary:
    """counts → lists → communities → graph."""
    from kg_thesaurus.cache.build import Build
    from kg_thesaurus.sync import ranked_lists

    cache, progress, header = (
        session.cache,
        session.progress,
        replace(header, encoder="", lexicon=""),
    )
    guards.note_lookalikes(table.words, progress)
    guards.confirm_loss(session.kept.ledger.batches, progress)
    session.kept.ledger = Ledger()
    result = cache.result(LISTS, LISTS.key(table.digest(), sorted(header.settings.items())))
    if session.is_current(build := digest(result.name, header.sources, session.curation().edits)):
        return graph_update.refresh(session, header)

    with cache.filling(result) as folder, progress.stage("Computing χ²"):
        draft = ranked_lists.from_table(table, measure_of(header), Build(folder))
    adopted = graph_update.adopt(session, header, draft)
    tree = graph_update.cluster(session, adopted)
    header, changes = graph_update.write(session, adopted, build, tree)
    header = document_links.unlink(session, header, adopted.graph)

    cache.save_build(build, {LISTS: result})
    summary = session.finish(header, changes)
    cache.keep_shards(None)
    session.kept.sweep(session.writer)
    return summary
