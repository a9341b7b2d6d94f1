"""Restore a backup, into this server or another, under all the promises of a sync."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from kg_thesaurus._runtime.imports import deferred
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import InputError, RefusedError
from kg_thesaurus.options import Summary, Target
from kg_thesaurus.sources.backups import read_backup
from kg_thesaurus.sources.taxonomies import Concept

with deferred():
    from kg_thesaurus.graph import backups, communities, owned, taxonomy
    from kg_thesaurus.sync import run


def restore(
    path: str | Path, target: Target | None = None, progress: Progress | None = None
) -> Summary:
    """Load a backup. Without a name in `target`, the thesaurus gets the name that it had."""
    target, progress = target or Target(), progress or Progress()
    with progress.stage("Reading the backup"):
        try:
            rows = read_backup(Path(path))
            saved, draft = backups.header_of(rows["thesaurus"][0]), backups.draft_of(rows["word"])
            tree = backups.tree_of(
                rows["community"], dict(zip(draft.texts, draft.keys, strict=True))
            )
            concepts = {c["key"]: Concept(c["labels"], c["parents"]) for c in rows["concept"]}
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(
                f"{path}: it is not a whole backup from `kgt export backup`."
            ) from error

    with run.begin(replace(target, name=target.name or saved.name), progress) as sync:
        if sync.stored and sync.stored.build not in ("", saved.build) and not target.replace:
            raise RefusedError(f"'{sync.name}' exists. Add --replace, or choose another name.")
        sync.declare(saved.kind, saved.sources, saved.settings)
        writer, words = sync.writer, sync.words
        sync.check(draft)
        sync.store(saved.build, draft, communities.Tree(tree, saved.modularity, saved.clustering))
        if concepts or sync.header.taxonomy:
            taxonomy.write_taxonomy(writer, sync.header, words, concepts, progress)
        words = owned.Nodes(sync.database, sync.name, owned.WORD)  # as they are after the sweep
        hidden = {"thesaurus": sync.name, "retired": True}
        retired = {row["key"]: {"text": row["text"], **hidden} for row in rows["retired"]}
        words.put(writer, {key: row for key, row in retired.items() if key not in words.stored})
        for page in owned.batches(rows["decision"]):
            writer.write("internal/curation_restore", prefix=words.prefix, rows=page)
        sync.header = replace(saved, name=sync.name)
        return sync.finish()
