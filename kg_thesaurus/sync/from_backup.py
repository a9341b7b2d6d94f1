"""Restore a backup, into this server or another, under all the promises of a sync."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import InputError, RefusedError
from kg_thesaurus.graph import backups, decisions, edits, migrations, owned, taxonomy
from kg_thesaurus.graph import concepts as stored_concepts
from kg_thesaurus.graph.communities import Tree
from kg_thesaurus.graph.definitions import show_definitions
from kg_thesaurus.graph.header import FORMAT, Header
from kg_thesaurus.options import Target
from kg_thesaurus.relations import quotations
from kg_thesaurus.relations.relation import Relation
from kg_thesaurus.sources import format2_documents
from kg_thesaurus.sources.backups import read_backup
from kg_thesaurus.sources.batches import KeptDocument, Ledger, described
from kg_thesaurus.sources.descriptions import Description, Label
from kg_thesaurus.sources.inputs import enumeration
from kg_thesaurus.sources.taxonomies import Concept
from kg_thesaurus.sync import document_links, graph_update, guards
from kg_thesaurus.sync.graph_update import Adopted
from kg_thesaurus.sync.session import Session, begin
from kg_thesaurus.sync.summary import Summary


def restore(
    path: str | Path, target: Target | None = None, progress: Progress | None = None
) -> Summary:
    """Load a backup. Without a name in `target`, the thesaurus gets the name that it had.

    Decisions and added documents that are stored already stay, and those that the backup lacks
    are named.
    """
    target, progress = target or Target(), progress or Progress()
    with progress.stage("Reading the backup"):
        try:
            rows = read_backup(Path(path))
            saved = backups.saved_header(rows["thesaurus"][0])
            draft = backups.draft_of(rows["word"], saved.lemma_language)
            ledger, documents = backups.documents_of(rows["ledger"], rows.pop("document", []))
            tree = backups.tree_of(
                rows["community"], dict(zip(draft.texts, draft.keys, strict=True))
            )
            links = [Relation(*row) for row in rows["relation"]]
            if saved.format < 3:
                forms = {key: w.forms for key, w in zip(draft.keys, draft.words, strict=True)}
                links = quotations.with_short_quotations(links, forms)
            draft = replace(draft, relations=links)
            concepts = {
                c["key"]: Concept(c["labels"], c["parents"], c.get("languages", ()))
                for c in rows["concept"]
            }
            retired = {row["key"]: backups.properties_of(row) for row in rows["retired"]}
            descriptions = list(map(Description.from_json, rows["description"]))
            names = {row.pop("key"): row for row in rows["name"]}
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(
                f"{path}: it is not a whole backup from `kgt export backup`."
            ) from error

    name = saved.name if target.name is None else target.name
    with begin(replace(target, name=name), progress) as session:
        if session.header.build not in ("", saved.build) and not target.replace:
            raise RefusedError(f"'{name}' exists. Add --replace, or choose another name.")
        sources = _restore_documents(session, saved, ledger, documents)
        if not target.replace:
            absent = filter(format2_documents.is_source, session.header.sources)
            guards.check_sources(session.stored, saved.kind, [*sources, *absent])
        guards.note_settings(session.stored, saved.settings, progress)
        header = replace(session.header, kind=saved.kind, sources=sources, settings=saved.settings)
        adopted = graph_update.adopt(session, header, draft, same_keys=True)
        _keep_stored_edits(adopted, {**retired, **draft.private}, progress)
        stored_names = owned.Nodes(session.database, name, owned.NAME)
        stored_names.put(
            session.writer, {k: v for k, v in names.items() if k not in stored_names.stored}
        )
        tree = backups.rekeyed(tree, adopted.keys, set(adopted.draft.keys))
        header, changes = graph_update.write(
            session, adopted, saved.build, Tree(tree, saved.modularity, saved.clustering)
        )
        if concepts or header.taxonomy:
            taxonomy.write_taxonomy(session.writer, header, adopted.graph.words, concepts, progress)
        _restore_decisions(session, adopted, retired, rows["decision"])
        for one in descriptions:
            one.labels = [Label(adopted.keys.get(key, key), text) for key, text in one.labels]
        stored_concepts.write_missing(session.writer, descriptions, saved.language)
        show_definitions(session.writer)

        if saved.format == 1:
            session.writer.repeat("internal/migrate_decisions")
            header = replace(header, words=migrations.revive_decided(session.writer))
        if saved.remembered.get("link_documents"):
            progress.note("A backup does not hold MENTIONS. `kgt sync` brings them up to date.")
        else:
            document_links.unlink(session, header, adopted.graph)
        own = ("name", "sources", "language", "words", "edges", "communities")
        header = replace(saved, format=FORMAT, **{field: getattr(header, field) for field in own})
        summary = session.finish(header, changes)
        session.kept.sweep(session.writer)
        return summary


def _restore_documents(
    session: Session, saved: Header, ledger: Ledger, documents: list[tuple[KeptDocument, bytes]]
) -> list[str]:
    """Merge the backup's kept documents with the stored ones, and give the header's sources.

    Batches that were added after the backup stay. Any others belong to another corpus, and are
    deleted if the user agrees.
    """
    kept, progress = session.kept, session.progress
    stored_sources = kept.import_format2(session.header.sources)
    stored, kept.ledger = kept.ledger, ledger
    for document, line in documents:
        kept.hold(document, line)
    sources = kept.import_format2(saved.sources)
    restored = {batch.key for batch in ledger.batches}
    others = [batch for batch in stored.batches if batch.key not in restored]
    absent = set(filter(format2_documents.is_source, sources))
    if absent and any(not batch.path for batch in others):  # they are the ones that it names
        sources, later = [source for source in sources if source not in absent], others
    else:
        later = [batch for batch in others if batch.added and saved.has_text]
    guards.confirm_loss([batch for batch in others if batch not in later], progress)
    for batch in later:
        if batch.name in {own.name for own in ledger.batches}:
            origin = batch.path or batch.name.rstrip(" 0123456789")
            batch = batch._replace(name=ledger.free_name(origin, is_path=bool(batch.path)))
        ledger.batches.append(batch)
    if saved.has_text:
        ledger.paths |= stored.paths
        sources = (
            sources if absent else [*sources, *filter(format2_documents.is_source, stored_sources)]
        )
    if later:
        names = enumeration(described(ledger.batches[-len(later) :]), 100)
        progress.note(
            f"Kept, though the backup lacks them, the documents from: {names}. `kgt sync` counts "
            "them, and `kgt sync --drop SOURCE` deletes them."
        )
    if any(map(format2_documents.is_source, sources)):
        progress.note(
            "kgt 0.3 kept documents of this thesaurus in the folder `documents` under KGT_HOME. "
            "Before a sync, copy that folder from the machine that has it."
        )
    return sorted({*sources, *ledger.sources})


def _keep_stored_edits(adopted: Adopted, saved: dict[str, Any], progress: Progress) -> None:
    """Where a stored term has a decision, the backup's decision on it is not restored."""
    stored = adopted.graph.curation.edits.nodes
    for key in stored.keys() & adopted.draft.private.keys():
        adopted.draft.private[key].pop("kgt_edit", None)
    if newer := [
        f"{node['text']} ({', '.join(edits.edit_of(node))})"
        for key, node in stored.items()
        if saved.get(key, {}).get("kgt_edit") != node["kgt_edit"]
    ]:
        progress.note(f"Kept, though the backup lacks them, these terms: {enumeration(newer, 100)}")


def _restore_decisions(
    session: Session, adopted: Adopted, retired: dict[str, Any], rows: list[dict[str, Any]]
) -> None:
    """Add the backup's decisions on the pairs that have none."""
    words = owned.Nodes(session.database, session.name, owned.WORD)  # as they are after the sweep
    hidden = {"thesaurus": session.name, "retired": True}
    words.put(
        session.writer,
        {
            key: word | hidden
            for key, word in retired.items()
            if key not in words.stored
            or ("retired" in words.stored[key] and key not in adopted.graph.curation.edits.nodes)
        },
    )
    saved, missing = set(), []
    decided = {decision.pair for decision in adopted.graph.curation.pairs}
    for row in rows:
        a, b = (adopted.keys.get(row[end], row[end]) for end in "ab")
        saved.add((decision := decisions.Decision.stored(a, b, row["type"], row["properties"]))[:4])
        if decision.pair not in decided and a != b:
            missing.append({**row, "a": a, "b": b})
    for page in owned.batches(missing):
        session.writer.write("internal/curation_restore", prefix=words.prefix, rows=page)
    if newer := [
        f"{words.stored[d.a]['text']} / {words.stored[d.b]['text']} ({d.label(d.a)})"
        for d in adopted.graph.curation.pairs
        if d[:4] not in saved
    ]:
        session.progress.note(
            f"Kept, though the backup lacks them, these decisions: {enumeration(newer, 100)}. "
            "To go without them, restore under another name."
        )
