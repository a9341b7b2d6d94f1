"""The syncs that change a stored thesaurus: its communities, taxonomy and dependencies."""

from dataclasses import replace
from pathlib import Path

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.cache.stage_keys import RELATIONS, TERMS, digest
from kg_thesaurus.errors import InputError, RefusedError
from kg_thesaurus.graph import last_tree, store
from kg_thesaurus.graph.connection import Server
from kg_thesaurus.graph.header import Header
from kg_thesaurus.graph.relations import new_suggestions
from kg_thesaurus.graph.stored import StoredGraph
from kg_thesaurus.graph.taxonomy import write_taxonomy
from kg_thesaurus.options import ClusterOptions, Scope, Target
from kg_thesaurus.relations.relation import renamed
from kg_thesaurus.sources import format2_documents, inputs, taxonomies
from kg_thesaurus.sources.batches import Ledger, described
from kg_thesaurus.sync import graph_update, guards, stages
from kg_thesaurus.sync.saved_settings import SavedSettings, clustering_of, with_target
from kg_thesaurus.sync.session import Session, begin
from kg_thesaurus.sync.summary import Summary


def clusters(
    target: Target | None = None, scope: Scope | None = None, progress: Progress | None = None
) -> Summary:
    """Export a subgraph, cluster it, and write the labels back."""
    target, scope = target or Target(), scope or Scope()
    with begin(target, progress or Progress(), existing=True) as session:
        header, options = _with_lists(session), target.clustering
        if scope == Scope():  # the options of a part are not the thesaurus's
            settings = SavedSettings(header.remembered, target.clear)
            if options != ClusterOptions():
                settings.forget(["linkage", "density"])
            header = with_target(session, settings)
            options = clustering_of(header)
        elif not header.communities:  # a part needs a whole tree around it
            header, _ = graph_update.recluster(session, header, options)
        header, modularity = graph_update.recluster(session, header, options, scope)
        return replace(session.finish(header), modularity=modularity)


def taxonomy(
    source: str | Path,
    target: Target | None = None,
    progress: Progress | None = None,
    *,
    encoding: str | None = None,
) -> Summary:
    """Load WordNet, a SKOS file or a table of child and parent, and link it to the words."""
    progress = progress or Progress()
    with progress.stage("Reading the taxonomy"):
        name, concepts = taxonomies.read_taxonomy(source, encoding)
    if not encoding:
        inputs.note_encodings({Path(name): name}, progress)
    guards.note_lookalikes(concepts, progress)
    with begin(target or Target(), progress, existing=True) as session:
        header, cache, changes = _with_lists(session), session.cache, Summary()
        if header.taxonomy not in ("", name) and not session.target.replace:
            raise RefusedError(
                f"'{header.name}' has the taxonomy {header.taxonomy}. Use --replace."
            )
        header = session.start_writing(replace(header, taxonomy=name, concepts=0))
        graph = StoredGraph(session.database, session.name)
        linked = write_taxonomy(session.writer, header, graph.words, concepts, progress)
        if header.has_text and cache.has(header.build):
            keys = {word["text"]: key for key, word in graph.words.live().items()}
            found = renamed(stages.saved_relations(cache.open(header.build)[RELATIONS]), keys)
            now, earlier = graph_update.suggest(session, graph, found, weigh=True)
            changes.new_suggestions = new_suggestions(
                now, earlier, graph.curation.pairs, graph.words
            )
        progress.note(f"{len(concepts):,} concepts; {linked:,} words are linked to them.")
        return session.finish(replace(header, concepts=len(concepts)), changes)


def dependencies(
    paths: inputs.Paths = (),
    target: Target | None = None,
    progress: Progress | None = None,
    *,
    sentences: int = 5000,
) -> Summary:
    """Take dependencies from CoNLL-U files or, without any, by parsing a sample of the corpus."""
    from kg_thesaurus.corpus import dependencies as parsed
    from kg_thesaurus.corpus import model

    progress = progress or Progress()
    with begin(target or Target(), progress, existing=True) as session:
        if not (header := _with_lists(session)).has_text:
            raise InputError(
                f"Dependencies need a corpus, and '{header.name}' was made from counts."
            )
        text = model.Corpus.load(session.cache.open(header.build)[TERMS])
        if paths := inputs.checked_paths(paths):
            triples = parsed.from_treebanks(list(map(Path, paths)), progress, header.lemma_language)
        else:
            triples = parsed.from_sample(text, sentences, progress)
        parsed.save(triples, session.cache.dependencies, None if paths else header.sources)
        progress.note(f"{len(triples):,} distinct dependencies are kept, for ck and lin-triples.")
        return session.summary(
            session.save(replace(header, dependencies=digest(sorted(triples.items()))))
        )


def drop(
    name: str,
    progress: Progress | None = None,
    *,
    connection: Server = None,
    forget_decisions: bool = False,
) -> int:
    """Remove a thesaurus. Gives the number of nodes kept, hidden, for what the user attached.

    Its decisions come back with the next sync under this name, unless they are to be forgotten.
    """
    progress = progress or Progress(yes=True)
    with begin(Target(name, connection=connection), progress, existing=True) as session:
        lost = [f"its {session.header.words:,} words", "its history for `kgt undo`"]
        if forget_decisions:
            lost.append("all its decisions")
        absent = filter(format2_documents.is_source, session.header.sources)
        if sources := [*described(session.kept.ledger.batches), *absent]:
            lost.append(f"the documents that it keeps from {inputs.enumeration(sources, 100)}")
        progress.confirm(f"Drop '{name}', with {', '.join(lost[:-1])} and {lost[-1]}?")
        session.kept.ledger = Ledger()
        session.start_writing(replace(session.header, build=""))
        last_tree.keep_copy(session.writer, {})
        session.cache.clear()
        format2_documents.delete(session.cache.folder.name)
        session.kept.sweep(session.writer)
        return store.drop(session.writer, progress, forget_decisions=forget_decisions)


def _with_lists(session: Session) -> Header:
    """The stored header, unless the thesaurus's words and lists are half written."""
    if session.header.pending or not session.header.build:
        raise RefusedError(
            f"The last sync or drop of '{session.name}' did not end. Run it again first."
        )
    return session.header
