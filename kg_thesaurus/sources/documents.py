"""A document, and the line of JSON that it is kept as."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from kg_thesaurus._runtime import limits
from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import files
from kg_thesaurus.text.structure import Block, BlockKind

SPOOL = ".kgt-documents"  # the extension of documents that kgt has read already, and saved
_STRUCTURED = b"\xff"  # starts no text in UTF-8


class Document(NamedTuple):
    """One text, with the id and category that its file gives it."""

    text: str
    id: str = ""  # within its file
    category: str = ""
    fields: dict[str, str | list[str]] | None = None  # its other short values, such as a year
    has_id: bool = False  # whether `id` is the record's own, and not just its place in the file
    blocks: Sequence[Block] = ()  # its structure, if its format has any. `text` is then their prose

    @classmethod
    def of(cls, content: str | Sequence[Block], *labels: Any) -> "Document":
        """From plain text or from blocks. `labels` are the fields that come after `text`."""
        if isinstance(content, str):
            return cls(content, *labels)
        prose = "\n\n".join(block.text for block in content if block.kind != BlockKind.CODE)
        return cls(prose, *labels)._replace(blocks=content)

    @classmethod
    def of_line(cls, line: bytes) -> "Document":
        """What `spool_line` wrote."""
        content, *labels = json.loads(line)
        return cls.of(content if isinstance(content, str) else _blocks(content), *labels)

    @property
    def labels(self) -> tuple[Any, ...]:
        """All but its text and structure."""
        return self[1:5]

    @property
    def content(self) -> bytes:
        """Its text with its structure, which is all that its analysis depends on."""
        text = json.dumps(self.blocks, ensure_ascii=False) if self.blocks else self.text
        return (_STRUCTURED if self.blocks else b"") + text.encode(errors="surrogatepass")


def parse_content(content: bytes) -> str | list[Block]:
    """The text or the blocks in a Document's `content`."""
    text = content.removeprefix(_STRUCTURED).decode(errors="surrogatepass")
    return _blocks(json.loads(text)) if content.startswith(_STRUCTURED) else text


def _blocks(rows: list[Any]) -> list[Block]:
    return [Block(kind, depth, text, tuple(map(tuple, spans))) for kind, depth, text, spans in rows]


def write_spool(path: Path, documents: Iterable[Document]) -> None:
    """Save documents, so that `read_documents` gives them back whatever the Reading."""
    with path.open("wb") as spool:
        spool.writelines(map(spool_line, documents))


def spool_line(document: Document) -> bytes:
    """A document as a line of JSON in valid UTF-8, even if its text is not valid Unicode."""
    if len(document.text) > limits.DOCUMENT_CHARACTERS:
        raise InputError(
            f"Document {document.id} has over {limits.DOCUMENT_CHARACTERS:,} characters, the "
            "limit for one. Split it."
        )
    row = [document.blocks or document.text, *document.labels]
    return f"{json.dumps(row, ensure_ascii=False)}\n".encode(errors="backslashreplace")


def read_spool(path: Path) -> Iterator[Document]:
    """What `write_spool` saved."""
    with files.open_bytes(path) as lines:
        try:
            yield from map(Document.of_line, lines)
        except (ValueError, TypeError) as error:
            raise InputError(f"{path}: it is damaged.") from error
