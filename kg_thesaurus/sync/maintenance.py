"""The syncs that change a stored thesaurus: its communities, taxonomy and dependencies."""

from __future__ import annotations

from pathlib import Path

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import InputError, RefusedError
from kg_thesaurus.graph import connection as graph
from kg_thesaurus.graph import store
from kg_thesaurus.graph import taxonomy as stored
from kg_thesaurus.options import ClusterOptions, Scope, Target
from kg_thesaurus.relations.relation import renamed
from kg_thesaurus.sources import format2_documents, inputs, taxonomies
from kg_thesaurus.sources.batches import Ledger, described
from kg_thesaurus.sync import guards, run
from kg_thesaurus.sync.summary import Summary


def clusters(
    target: Target | None = None, scope: Scope | None = None, progress: Progress | None = None
) -> Summary:
    """Export a subgraph, cluster it, and write the labels back."""
    with run.begin(target or Target(), progress or Progress(), existing=True) as sync:
        _require_lists(sync)
        if scope in (None, Scope()):  # the options of a part are not the thesaurus's
            if sync.target.clustering != ClusterOptions():
                sync.memory.forget(["linkage", "density"])
            sync.recall_target()
        return sync.recluster(scope or Scope())


def taxonomy(
    source: str | Path,
    target: Target | None = None,
    progress: Progress | None = None,
    *,
    encoding: str | None = None,
) -> Summary:
    """Load WordNet, a SKOS file or a table of child and parent, and link it to the words."""
    from kg_thesaurus.cache import build as builds

    progress = progress or Progress()
    with progress.stage("Reading the taxonomy"):
        name, concepts = taxonomies.read_taxonomy(source, encoding)
    if not encoding:
        inputs.note_encodings({Path(name): name}, progress)
    guards.note_lookalikes(concepts, progress)
    with run.begin(target or Target(), progress, existing=True) as sync:
        _require_lists(sync)
        if sync.header.taxonomy not in ("", name) and not sync.target.replace:
            raise RefusedError(
                f"'{sync.name}' has the taxonomy {sync.header.taxonomy}. Use --replace."
            )
        sync.start_writing(taxonomy=name, concepts=0)
        linked = stored.write_taxonomy(sync.writer, sync.header, sync.words, concepts, progress)
        if sync.cache.has(sync.header.build):
            keys = {word["text"]: key for key, word in sync.words.live().items()}
            found = builds.Build(sync.cache.open(sync.header.build)).relations()
            sync.write_relations(renamed(found, keys), weigh=True)
        sync.update(concepts=len(concepts))
        progress.note(f"{len(concepts):,} concepts; {linked:,} words are linked to them.")
        return sync.finish()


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
    with run.begin(target or Target(), progress, existing=True) as sync:
        _require_lists(sync)
        if not sync.header.has_text:
            raise InputError(f"Dependencies need a corpus, and '{sync.name}' was made from counts.")
        text = model.Corpus.load(sync.cache.open(sync.header.build))
        if paths := inputs.checked_paths(paths):
            triples = parsed.from_treebanks(
                [Path(path) for path in paths], progress, sync.header.lemma_language
            )
        else:
            triples = parsed.from_sample(text, sentences, progress)
        parsed.save(triples, sync.cache.dependencies, None if paths else sync.header.sources)
        sync.update(dependencies=sync.build_id(sorted(triples.items())))
        progress.note(f"{len(triples):,} distinct dependencies are kept, for ck and lin-triples.")
        return sync.report()


def drop(
    name: str,
    progress: Progress | None = None,
    *,
    connection: graph.Server = None,
    forget_decisions: bool = False,
) -> int:
    """Remove a thesaurus. Gives the number of nodes kept, hidden, for what the user attached.

    Its decisions come back with the next sync under this name, unless they are to be forgotten.
    """
    progress = progress or Progress(yes=True)
    with run.begin(Target(name, connection=connection), progress, existing=True) as sync:
        lost = [f"its {sync.header.words:,} words", "its history for `kgt undo`"]
        if forget_decisions:
            lost.append("all its decisions")
        absent = filter(format2_documents.is_source, sync.header.sources)
        if sources := [*described(sync.kept.ledger.batches), *absent]:
            lost.append(f"the documents that it keeps from {inputs.enumeration(sources, 100)}")
        progress.confirm(f"Drop '{name}', with {', '.join(lost[:-1])} and {lost[-1]}?")
        sync.kept.ledger = Ledger()
        sync.start_writing(build="")
        sync.cache.clear()
        format2_documents.delete(sync.cache.folder.name)
        sync.kept.sweep(sync.writer)
        return store.drop(sync.writer, progress, forget_decisions=forget_decisions)


def _require_lists(sync: run.Run) -> None:
    if sync.header.pending or not sync.header.build:
        raise RefusedError(
            f"The last sync or drop of '{sync.name}' did not end. Run it again first."
        )
