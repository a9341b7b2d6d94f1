"""Restore a backup, into this server or another, under all the promises of a sync."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import InputError, RefusedError
from kg_thesaurus.graph import (
    backups,
    communities,
    decisions,
    edits,
    header,
    migrations,
    owned,
    taxonomy,
)
from kg_thesaurus.graph import draft as drafts
from kg_thesaurus.options import Target
from kg_thesaurus.relations import quotations
from kg_thesaurus.relations.relation import Relation
from kg_thesaurus.sources import format2_documents
from kg_thesaurus.sources.backups import read_backup
from kg_thesaurus.sources.batches import KeptDocument, Ledger, described
from kg_thesaurus.sources.inputs import enumeration
from kg_thesaurus.sources.taxonomies import Concept
from kg_thesaurus.sync import guards, run
from kg_thesaurus.sync.summary import Summary


def restore(
    path: str | Path, target: Target | None = None, progress: Progress | None = None
) -> Summary:
    """Load a backup. Without a name in `target`, the thesaurus gets the name that it had.

    Decisions and added documents that are stored already stay, and those that the backup lacks
    are named.
    """
    from kg_thesaurus.sync import document_links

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
                forms = {key: w["forms"] for key, w in zip(draft.keys, draft.words, strict=True)}
                links = quotations.with_short_quotations(links, forms)
            draft = replace(draft, relations=links)
            concepts = {
                c["key"]: Concept(c["labels"], c["parents"], c.get("languages", ()))
                for c in rows["concept"]
            }
            retired = {row["key"]: backups.word_of(row) for row in rows["retired"]}
            names = {row.pop("key"): row for row in rows["name"]}
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(
                f"{path}: it is not a whole backup from `kgt export backup`."
            ) from error

    name = saved.name if target.name is None else target.name
    with run.begin(replace(target, name=name), progress) as sync:
        if sync.stored and sync.stored.build not in ("", saved.build) and not target.replace:
            raise RefusedError(f"'{sync.name}' exists. Add --replace, or choose another name.")
        sources = _restore_documents(sync, saved, ledger, documents)
        absent = list(filter(format2_documents.is_source, sync.header.sources))
        sync.declare(saved.kind, sources, saved.settings, absent)
        adopted = sync.adopt(draft, same_keys=True)
        _keep_stored_edits(
            sync, adopted, {**retired, **dict(zip(draft.keys, draft.words, strict=True))}
        )
        stored_names = owned.Nodes(sync.database, sync.name, owned.NAME)
        stored_names.put(
            sync.writer, {k: v for k, v in names.items() if k not in stored_names.stored}
        )
        tree = backups.rekeyed(tree, sync.stored_keys, set(adopted.keys))
        sync.store(
            saved.build,
            adopted,
            communities.Tree(tree, saved.modularity, saved.clustering),
            weigh=False,
        )
        if concepts or sync.header.taxonomy:
            taxonomy.write_taxonomy(sync.writer, sync.header, sync.words, concepts, progress)
        _restore_decisions(sync, retired, rows["decision"])

        sizes = {field: getattr(sync.header, field) for field in ("words", "edges", "communities")}
        if saved.format == 1:
            sync.writer.repeat("internal/migrate_decisions")
            sizes["words"] = migrations.revive_decided(sync.writer)
        if saved.remembered.get("link_documents"):
            progress.note("A backup does not hold MENTIONS. `kgt sync` brings them up to date.")
        elif sync.stored:
            document_links.unlink(sync)
        saved = replace(saved, name=sync.name, sources=sources, language=sync.header.language)
        sync.header = replace(saved, format=header.FORMAT, **sizes)
        summary = sync.finish()
        sync.kept.sweep(sync.writer)
        return summary


def _restore_documents(
    sync: run.Run, saved: header.Header, ledger: Ledger, documents: list[tuple[KeptDocument, bytes]]
) -> list[str]:
    """Put the backup's batches before those that were added since. Gives the sources of both.

    Other stored batches are those of another corpus, and go if the user agrees.
    """
    kept, progress = sync.kept, sync.progress
    stored_sources = kept.import_format2(sync.header.sources)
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


def _keep_stored_edits(sync: run.Run, adopted: drafts.Draft, saved: dict[str, Any]) -> None:
    """Where a stored term has a decision, the backup's decision on it is not restored."""
    stored = sync.curation.edits.nodes
    for key, word in zip(adopted.keys, adopted.words, strict=True):
        if key in stored:
            word.pop("kgt_edit", None)
    if newer := [
        f"{node['text']} ({', '.join(edits.edit_of(node))})"
        for key, node in stored.items()
        if saved.get(key, {}).get("kgt_edit") != node["kgt_edit"]
    ]:
        sync.progress.note(
            f"Kept, though the backup lacks them, these terms: {enumeration(newer, 100)}"
        )


def _restore_decisions(sync: run.Run, retired: dict[str, Any], rows: list[dict[str, Any]]) -> None:
    """Add the backup's decisions on the pairs that have none."""
    words = owned.Nodes(sync.database, sync.name, owned.WORD)  # as they are after the sweep
    hidden = {"thesaurus": sync.name, "retired": True}
    words.put(
        sync.writer,
        {
            key: word | hidden
            for key, word in retired.items()
            if key not in words.stored
            or ("retired" in words.stored[key] and key not in sync.curation.edits.nodes)
        },
    )
    saved, missing = set(), []
    decided = {decision.pair for decision in sync.curation.pairs}
    for row in rows:
        a, b = (sync.stored_keys.get(row[end], row[end]) for end in "ab")
        saved.add((decision := decisions.Decision.stored(a, b, row["type"], row["properties"]))[:4])
        if decision.pair not in decided and a != b:
            missing.append({**row, "a": a, "b": b})
    for page in owned.batches(missing):
        sync.writer.write("internal/curation_restore", prefix=words.prefix, rows=page)
    if newer := [
        f"{words.stored[d.a]['text']} / {words.stored[d.b]['text']} ({d.label(d.a)})"
        for d in sync.curation.pairs
        if d[:4] not in saved
    ]:
        sync.progress.note(
            f"Kept, though the backup lacks them, these decisions: {enumeration(newer, 100)}. "
            "To go without them, restore under another name."
        )
