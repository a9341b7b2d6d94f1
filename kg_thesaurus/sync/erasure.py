"""Take the text of removed documents out of the cache, and out of the graph's quotations."""

import json
from pathlib import Path

import numpy as np
import orjson

from kg_thesaurus._runtime import folders
from kg_thesaurus.cache.stage_keys import RELATIONS, TERMS
from kg_thesaurus.corpus import shard_files
from kg_thesaurus.corpus.listings import ShardIndex
from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.encoders.vectors import forget_others
from kg_thesaurus.graph import owned
from kg_thesaurus.graph.definitions import show_definitions
from kg_thesaurus.relations.quotations import unquoted
from kg_thesaurus.sync.session import Session


def text_keys(corpus: Corpus, numbers: np.ndarray) -> list[bytes]:
    """The `text_key` of each of these documents."""
    rows = corpus.documents[numbers]
    keys = {
        (shard, offset): key
        for shard in np.unique(rows["shard"]).tolist()
        for key, offset in shard_files.load_documents(Path(corpus.shards[shard]))[
            ["key", "offset"]
        ].tolist()
    }
    return [keys[place] for place in rows[["shard", "offset"]].tolist()]


def erase_quotations(session: Session, corpus: Corpus, numbers: np.ndarray) -> None:
    """Delete the definitions that these documents gave, and their words from relations' reasons."""
    if not len(numbers):
        return
    documents = list(corpus.read(numbers))
    text, writer = "\n".join(document.text for document in documents), session.writer
    files = (corpus.files[file] for file in corpus.documents["file"][numbers].tolist())
    places = [[file, document.id] for file, document in zip(files, documents, strict=True)]
    prefix = f"{session.name}/{owned.WORD.name}/"
    writer.write("internal/definitions_erase", prefix=prefix, places=places)
    show_definitions(writer)
    rows = [
        [link, {"reason": plain, "kgt": 1}]
        for link, reason in writer.database.read("internal/quotations", prefix=prefix)[0]["links"]
        if (plain := unquoted(reason, text)) != reason
    ]
    owned.write_rows(writer, "internal/links_update", rows, at_once=1)
    folder = session.cache.open(session.header.build)[RELATIONS]
    if (path := folder / "relations.json").exists():
        found = orjson.loads(path.read_bytes())
        _replace(path, [[*row[:-1], unquoted(row[-1], text)] for row in found])
    if (path := folder / "definitions.json").exists():
        found = orjson.loads(path.read_bytes())
        _replace(path, {key: row for key, row in found.items() if row[3:] not in places})


def erase_text(session: Session, corpus: Corpus, numbers: np.ndarray) -> None:
    """Blank these documents' text and fields, and delete what was made from them for searching."""
    if not len(numbers):
        return
    folder = session.cache.open(session.header.build)[TERMS]
    erase_unused(corpus, numbers)
    labels = np.array(corpus.labels)
    spans = corpus.documents["label"][numbers].tolist()
    for (low, high), document in zip(spans, corpus.read(numbers), strict=True):
        bare = json.dumps([document.id, "", None, document.has_id], separators=(",", ":"))
        labels[low:high] = np.frombuffer(bare.encode().ljust(high - low), np.uint8)
    with folders.replacing(folder / "labels.npy") as scratch:
        np.save(scratch, labels)
    (folder / "search.npz").unlink(missing_ok=True)
    kept: set[bytes] = set()
    for path in folder.glob("passages-*.npz"):
        with np.load(path) as saved:
            stays = ~np.isin(saved["documents"], numbers)
            rows = {name: saved[name][stays] for name in saved}
        kept.update(map(bytes, rows["keys"]))
        with folders.replacing(path) as scratch:
            np.savez(scratch, **rows)
    forget_others(session.cache.passages, kept)


def erase_unused(corpus: Corpus, numbers: np.ndarray | None = None) -> None:
    """Blank each text in the shards that no document has, apart from those with these numbers.

    A sync analyses a removed document again if its file still has it.
    """
    rows = corpus.documents if numbers is None else np.delete(corpus.documents, numbers)
    erased: set[bytes] = set()
    for number, stem in enumerate(map(Path, corpus.shards)):
        erased |= shard_files.keep_only(stem, rows["offset"][rows["shard"] == number])
    if erased:
        index = ShardIndex.load(folder := Path(corpus.shards[0]).parent)
        index.listings = {
            file: own
            for file, own in index.listings.items()
            if erased.isdisjoint(np.frombuffer(own.keys, shard_files.KEY).tolist())
        }
        index.save(folder)


def _replace(path: Path, content: object) -> None:
    with folders.replacing(path) as scratch:
        scratch.write_bytes(orjson.dumps(content))
