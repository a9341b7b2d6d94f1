"""The last stages of a sync: fit a draft to the stored words, cluster it, and write it to Neo4j."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from kg_thesaurus.errors import InputError
from kg_thesaurus.graph import communities as trees
from kg_thesaurus.graph import last_tree, store, taxonomy
from kg_thesaurus.graph.communities import Paths, Tree
from kg_thesaurus.graph.definitions import write_definitions
from kg_thesaurus.graph.draft import Draft
from kg_thesaurus.graph.header import READY, Header, main_language
from kg_thesaurus.graph.relations import Ends, new_suggestions, write_relations
from kg_thesaurus.graph.stored import StoredGraph
from kg_thesaurus.options import ClusterOptions, Scope
from kg_thesaurus.relations import conflicts
from kg_thesaurus.relations.relation import Relation
from kg_thesaurus.sources.inputs import enumeration
from kg_thesaurus.sync import guards, reconcile
from kg_thesaurus.sync.saved_settings import clustering_of
from kg_thesaurus.sync.session import Session
from kg_thesaurus.sync.stages import Found
from kg_thesaurus.sync.summary import Summary, best_first


class Adopted(NamedTuple):
    """A draft whose words have their stored keys, with the editors' decisions applied."""

    header: Header  # as it is stored: `syncing`
    graph: StoredGraph
    draft: Draft
    keys: dict[str, str]  # the stored key, by the key that the word had in the first draft


def adopt(
    session: Session,
    header: Header,
    draft: Draft,
    *,
    same_keys: bool = False,
    may_shrink: bool = False,
) -> Adopted:
    """Fit a draft to the stored words and, if the guards pass, mark the thesaurus as `syncing`.

    With `same_keys`, the draft is from a backup. With `may_shrink`, most of the words may leave.
    """
    stop_words = () if same_keys else header.stop_words

    def fitted(graph: StoredGraph) -> tuple[Draft, dict[str, str]]:
        stored, curation = graph.words.stored, graph.curation
        return reconcile.adopt(
            draft, stored, curation.words, curation.edits, stop_words, same_keys=same_keys
        )

    new, keys = fitted(seen := StoredGraph(session.database, session.name))
    if not (session.target.replace or may_shrink):
        guards.check_words(session.name, seen.words.live(), new.keys)
    guards.check_edges(edges := len(new.lists.targets), session.progress)
    before, after = header.edges + header.words, edges + len(new.keys)
    guards.check_aura(session.database.uri, before, after, session.progress)
    if not new.keys:
        raise InputError("Every word of this text has been removed by an editor.")
    header, graph = session.start_writing(header), seen.read_again()
    if graph.curation != seen.curation:  # an editor decided something while the guards ran
        new, keys = fitted(graph)
    return Adopted(header, graph, new, keys)


def cluster(session: Session, adopted: Adopted) -> Tree:
    """The communities of an adopted draft, starting from the last ones."""
    from kg_thesaurus.sync import communities

    header, graph = adopted.header, adopted.graph
    subgraph = communities.of_draft(adopted.draft, clustering_of(header))
    last = _last_tree(session, header, graph)
    return subgraph.cluster(graph.curation.accepted, session.progress, last)


def write(
    session: Session,
    adopted: Adopted,
    build: str,
    tree: Tree,
    relations: Callable[[], Found] | None = None,
) -> tuple[Header, Summary]:
    """Write words, lists, communities and relations. Lookups keep the old build until `finish`.

    `relations` waits for those that are still being found. Without it, the draft's own are written
    as they are, since a backup's have had the taxonomy's evidence already.
    """
    writer, progress, (header, graph, draft, keys) = session.writer, session.progress, adopted
    words = graph.words
    before, is_first = words.live(), not words.stored
    header = replace(header, words=len(draft.keys), edges=len(draft.lists.targets))
    last_tree.keep_copy(writer, tree.last)
    header = session.save(replace(header, pending=build, clustering="", communities=0))
    if is_first:
        draft = trees.with_communities(draft, tree.communities)
    written = store.write_draft(
        writer, words, draft, trees.in_tree_order(tree.communities), progress
    )
    header = _write_tree(session, header, graph, tree)
    gone, new = before.keys() - set(draft.keys), set(draft.keys) - before.keys()
    if decided := best_first(before, gone & graph.curation.words, "count"):
        progress.note(f"Stop words that left, with their decisions: {enumeration(decided, 100)}")
    changes = Summary(lists_written=written, gone=best_first(before, gone, "count"))
    defined = {key: own.get("kgt_definition") for key, own in draft.private.items()}
    if relations:
        with progress.stage("Finding relations"):
            found = relations()
        draft = reconcile.with_relations(draft, found.relations, keys)
        defined = {keys[key]: one for key, one in found.definitions.items()}
    with progress.stage("Writing definitions"):
        write_definitions(writer, words, defined)
    suggested, earlier = suggest(session, graph, draft.relations, weigh=False, is_first=is_first)
    changes.kept, changes.example = store.sweep_words(writer, words, progress), draft.example
    language = main_language(draft.words, draft.language)
    header = replace(
        header, build=build, pending="", language=language, lemma_language=draft.language
    )
    if header.taxonomy:
        taxonomy.link_words(writer, header, words, progress)
        suggested, _ = suggest(session, graph, draft.relations, weigh=bool(relations))
    if session.header.build:
        changes.new_terms = best_first(words.stored, new, "termhood")
        changes.new_suggestions = new_suggestions(suggested, earlier, graph.curation.pairs, words)
    return header, changes


def suggest(
    session: Session,
    graph: StoredGraph,
    relations: Sequence[Relation],
    *,
    weigh: bool,
    is_first: bool = False,
) -> tuple[list[Relation], set[Ends]]:
    """Store one relation for each pair. Gives those, and the ends of the ones that were there.

    With `weigh`, a relation that the loaded taxonomy bears out becomes surer.
    """
    with session.progress.stage("Writing relations"):
        if weigh and relations:
            texts = {key: graph.words.stored[key]["text"] for r in relations for key in r.words}
            concepts, parents = taxonomy.read_ancestry(
                graph.database, graph.name, [*texts.values()]
            )
            by_key = {key: concepts.get(text, ()) for key, text in texts.items()}
            relations = conflicts.weighed(relations, by_key, parents)
        settled = conflicts.settle(relations)
        return settled, write_relations(session.writer, graph.words, settled, first=is_first)


def refresh(session: Session, header: Header) -> Summary:
    """End a sync whose lists are current. It clusters only if options or decisions changed."""
    options = clustering_of(header)
    if guards.clustering_id(options, session.curation().accepted) != header.clustering:
        return session.finish(recluster(session, header, options)[0])
    if header.status != READY:
        return session.finish(header)
    if header != session.stored or not session.kept.is_saved:
        session.save(header)
    return session.summary(header)


def recluster(
    session: Session, header: Header, options: ClusterOptions, scope: Scope | None = None
) -> tuple[Header, float]:
    """Export the graph, cluster it and write the tree. Gives the modularity of what was clustered.

    Without a `scope`, it starts from the last tree. With one, its words are clustered afresh.
    """
    from kg_thesaurus.sync import communities

    graph = StoredGraph(session.database, session.name)
    with session.progress.stage("Exporting the graph"):
        subgraph = communities.exported(
            graph.database, header, graph.tree, scope or Scope(), options
        )
    last = {} if scope else _last_tree(session, header, graph)
    tree = subgraph.cluster(graph.curation.accepted, session.progress, last)
    last_tree.keep_copy(session.writer, tree.last)
    writing = session.start_writing(replace(header, clustering="", communities=0))
    written = _write_tree(session, writing, graph.read_again(), tree)
    # A part leaves `clustering` as it was, so that the next sync keeps that part's communities.
    return replace(written, clustering=tree.clustering or header.clustering), tree.modularity


def _last_tree(session: Session, header: Header, graph: StoredGraph) -> Paths:
    return {} if session.target.replace else last_tree.read(session.writer, header, graph.tree)


def _write_tree(session: Session, header: Header, graph: StoredGraph, tree: Tree) -> Header:
    whole = bool(session.header.communities) and not session.target.replace
    with session.progress.stage("Writing communities"):
        trees.write_tree(
            session.writer, graph.tree, tree.communities, relabel=bool(tree.clustering), whole=whole
        )
    header = replace(header, communities=len(tree.communities), clustering=tree.clustering)
    return replace(header, modularity=tree.modularity) if tree.clustering else header
