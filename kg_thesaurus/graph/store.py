"""Bring a stored thesaurus in line with a draft, or remove it."""

from collections.abc import Collection, Sequence

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.graph import edges, mentions, owned
from kg_thesaurus.graph.draft import Draft
from kg_thesaurus.graph.edits import is_hidden
from kg_thesaurus.graph.gaps import GAP
from kg_thesaurus.graph.lease import Writer
from kg_thesaurus.graph.owned import Links, Nodes, batches
from kg_thesaurus.graph.relations import PROPERTIES, TYPES


def write_draft(
    writer: Writer, words: Nodes, draft: Draft, order: Sequence[str], progress: Progress
) -> int:
    """Write words and lists, and retire the words that have left. Gives the lists changed.

    `order` has the keys of related words together. A transaction then touches fewer nodes, which
    makes it cheaper and lets several commit at once.
    """
    known = [key in words.stored for key in draft.keys]
    rows = [
        {**word.properties(), **draft.private.get(key, {}), "kgt_name": word.word}
        for key, word in zip(draft.keys, draft.words, strict=True)
    ]
    for row in rows:
        row["thesaurus"] = writer.name
        if row["community"] is None:  # the word stays where it is until the tree is written
            del row["community"]
    numbers = {key: number for number, key in enumerate(draft.keys)}
    order = list(dict.fromkeys([*order, *draft.keys]))
    with progress.stage("Writing words"):
        words.put(writer, {key: rows[numbers[key]] for key in order})
    ids = [words.ids[key] for key in draft.keys]
    lists = edges.EdgeWriter(writer, draft.lists, draft.keys, ids, known)
    changed = lists.write([numbers[key] for key in order], progress)
    words.retire(writer, words.stored.keys() - numbers.keys())
    return changed


def sweep_words(writer: Writer, words: Nodes, progress: Progress) -> int:
    """Delete the retired words' edges, then the words. Gives the number kept for the user."""
    retired = [words.ids[key] for key in words.stored.keys() - words.live().keys()]
    if not retired:
        return 0
    with progress.stage("Removing words", len(retired)) as advance:
        for ids in batches(retired, 200):
            edges.stored_edges(writer, ids).sweep(writer)
            advance(len(ids))
        mentions.remove(writer, retired)
        _unlink(writer, retired, "IN_COMMUNITY", "MEANS", *set(TYPES.values()))
        return words.sweep(writer) - sum(map(is_hidden, words.stored.values()))


def drop(writer: Writer, progress: Progress, *, forget_decisions: bool) -> int:
    """Remove all that a sync wrote. Gives the number of nodes kept for what the user attached.

    Decided words and concepts, and the names of communities, wait for a sync under the same name.
    """

    def retired(kind: owned.NodeKind) -> Nodes:
        nodes = Nodes(writer.database, writer.name, kind)
        nodes.retire(writer, list(nodes.stored))
        return nodes

    writer.repeat("internal/journal_drop")
    kinds = [owned.COMMUNITY, owned.CONCEPT, owned.UNDO, GAP, owned.THESAURUS]
    if forget_decisions:
        writer.repeat("internal/edits_drop")
        writer.repeat("internal/decisions_drop")
        writer.repeat("internal/descriptions_drop")
        kinds = [owned.NAME, owned.DESCRIPTION, *kinds]
    kept = sweep_words(writer, retired(owned.WORD), progress)
    for kind in kinds:
        nodes = retired(kind)
        _unlink(writer, nodes.ids.values(), "PART_OF", "BROADER")
        kept += nodes.sweep(writer)
    return kept


def _unlink(writer: Writer, ids: Collection[str], *types: str) -> None:
    for type_ in types:
        Links(writer.database, type_, ids, PROPERTIES).sweep(writer)
