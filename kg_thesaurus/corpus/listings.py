"""Which documents each file holds, so that an unchanged file need not be read again.

A document's text is named by a key, a hash of that text alone. So its analysis is reused whatever
its file, its place, its id and its fields.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

import msgpack

from kg_thesaurus._runtime import folders
from kg_thesaurus.errors import InputError
from kg_thesaurus.sources.batches import KEY_BYTES, text_key
from kg_thesaurus.sources.documents import Document
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.inputs import InputFile
from kg_thesaurus.sources.readers.by_format import read_documents

INDEX = "listings.msgpack"
Text = tuple[bytes, bytes]  # a key, and a Document's `content`


class Listing(NamedTuple):
    """A file's documents, in order."""

    keys: bytes  # end to end
    labels: bytes  # a line of JSON for each: the fields of its Document, but for the text

    def documents(self) -> Iterator[tuple[Document, bytes]]:
        """Each document without its text, and the key of that."""
        for place, label in enumerate(self.labels.splitlines()):
            yield labelled("", label), self.keys[place * KEY_BYTES : (place + 1) * KEY_BYTES]


@dataclass
class ShardIndex:
    """Files' listings by digest, and the names of the shards that hold their texts."""

    listings: dict[str, Listing] = field(default_factory=dict)
    stems: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """The index in a folder of shards, or an empty one."""
        if not (folder / INDEX).exists():
            return cls()
        listings, stems = msgpack.unpackb((folder / INDEX).read_bytes())
        return cls({digest: Listing(*row) for digest, row in listings.items()}, stems)

    def save(self, folder: Path) -> None:
        """Replace the folder's index."""
        with folders.replacing(folder / INDEX) as scratch:
            scratch.write_bytes(msgpack.packb([self.listings, self.stems]))


@dataclass
class Listed:
    """What came of reading some files: by digest, a listing or an error message."""

    listings: dict[str, Listing] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)

    def new_texts(
        self, files: list[InputFile], reading: Reading, known: set[bytes]
    ) -> Iterator[Text]:
        """List the files, and yield each text whose key is not `known`, which it then joins."""
        for file in files:
            keys, labels = bytearray(), bytearray()
            try:
                for document in read_documents(file.path, reading):
                    keys += (key := text_key(text := document.content))
                    labels += f"{json.dumps(document.labels)}\n".encode()
                    if key not in known:
                        known.add(key)
                        yield key, text
                self.listings[file.digest] = Listing(bytes(keys), bytes(labels))
            except InputError as error:
                self.failures[file.digest] = str(error)


def labelled(text: str, label: bytes) -> Document:
    """A document from its text and its line of a listing's labels."""
    return Document(text, *json.loads(label))
