"""Restore a backup, into this server or another, under all the promises of a sync."""

import json
import math
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import InputError, RefusedError
from kg_thesaurus.graph import communities, owned, taxonomy
from kg_thesaurus.graph.draft import COLUMNS, Draft, Lists
from kg_thesaurus.graph.header import READY, Header, checked
from kg_thesaurus.options import Summary, Target
from kg_thesaurus.sources import files
from kg_thesaurus.sources.taxonomies import Concept
from kg_thesaurus.sync import run as session


def restore(
    path: str | Path, target: Target | None = None, progress: Progress | None = None
) -> Summary:
    """Without a name in `target`, the thesaurus gets the name that it had."""
    target, progress = target or Target(), progress or Progress()
    with progress.stage("Reading the backup"):
        try:
            rows = _read(Path(path))
            saved, draft = _header(rows["thesaurus"][0]), _draft(rows["word"])
            tree = _tree(rows["community"], dict(zip(draft.texts, draft.keys, strict=True)))
            concepts = {c["key"]: Concept(c["labels"], c["parents"]) for c in rows["concept"]}
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(
                f"{path}: it is not a whole backup from `kgt export backup`."
            ) from error

    with session.begin(replace(target, name=target.name or saved.name), progress) as sync:
        if sync.stored and sync.stored.build not in ("", saved.build) and not target.replace:
            raise RefusedError(f"'{sync.name}' exists. Add --replace, or choose another name.")
        sync.declare(saved.kind, saved.sources, saved.settings)
        writer, words = sync.writer, sync.words
        sync.store(saved.build, draft, tree=(tree, saved.modularity))
        if concepts or sync.header.taxonomy:
            taxonomy.write_taxonomy(writer, sync.header, words, concepts, progress)
        words = owned.Nodes(sync.database, sync.name, owned.WORD)  # as they are after the sweep
        hidden = {"thesaurus": sync.name, "retired": True}
        retired = {row["key"]: {"text": row["text"], **hidden} for row in rows["retired"]}
        words.put(writer, {key: row for key, row in retired.items() if key not in words.stored})
        for page in owned.batches(rows["decision"]):
            writer.write("internal/curation_restore", prefix=words.prefix, rows=page)
        sync.update(**{**vars(saved), "name": sync.name, "status": READY})
        return sync.report()


def _read(path: Path) -> dict[str, list[Any]]:
    rows = defaultdict(list)
    files.check_size(path, whole=False)
    with files.open_text(path, "utf-8") as text:
        for kind, value in map(json.loads, filter(str.strip, files.lines(text, path))):
            rows[kind].append(value)
    if not rows["end"] or any(
        row["type"] not in ("ACCEPTED", "REJECTED") for row in rows["decision"]
    ):
        raise ValueError
    return rows


def _header(stored: dict[str, Any]) -> Header:
    """A damaged one must not be stored, since every later command reads it."""
    blank = checked(Header(stored["name"], format=stored["format"]))
    if any(type(stored[key]) is not type(value) for key, value in vars(blank).items()):
        raise TypeError
    if not math.isfinite(stored["modularity"]):
        raise ValueError
    return Header(**stored)


def _draft(words: list[dict[str, Any]]) -> Draft:
    numbers = {word["text"]: number for number, word in enumerate(words)}
    edges = [edge for word in words for edge in word["edges"]]
    lists = Lists(
        np.cumsum([0, *(len(word["edges"]) for word in words)]),
        np.array([numbers[edge[0]] for edge in edges], np.int64),
        np.array([edge[1:] for edge in edges], np.float64).reshape(-1, len(COLUMNS)),
    )
    keys, texts, languages, counts, forms = (
        [word[name] for word in words] for name in ("key", "text", "language", "frequency", "forms")
    )
    return Draft(keys, texts, languages, counts, forms, lists)


def _tree(rows: list[dict[str, Any]], keys: dict[str, str]) -> list[communities.Community]:
    places = {row["id"]: place for place, row in enumerate(rows)}
    tree = [
        communities.Community(
            [keys[text] for text in row["words"]],
            row["level"],
            places.get(row["parent"], -1),
            row["label"],
        )
        for row in rows
    ]
    for community in reversed(tree):  # children come after their parents
        if community.parent >= 0:
            tree[community.parent].members.extend(community.members)
    return tree
