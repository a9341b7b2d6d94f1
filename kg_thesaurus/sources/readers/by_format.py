"""The documents of a file, by the reader for its format."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from kg_thesaurus.errors import InputError, KgtError
from kg_thesaurus.sources import files, records
from kg_thesaurus.sources.documents import SPOOL, Document, read_spool
from kg_thesaurus.sources.formats import RECORD_FORMATS, Reading
from kg_thesaurus.sources.readers import (
    aozora,
    asciidoc,
    citations,
    epub,
    html,
    latex,
    markdown,
    office,
    parquet,
    rst,
    subtitles,
)
from kg_thesaurus.text.structure import Block, BlockKind

PIECE = 1_000_000  # characters; a longer text file counts as several documents
Reader = Callable[[Path, Reading], Iterator[Document]]


def read_documents(path: Path, reading: Reading) -> Iterator[Document]:
    """The documents of one file, in order. Raise InputError if it cannot be read."""
    if path.suffix == SPOOL:
        return read_spool(path)
    reading.check_readable(path, file_format := reading.format_of(path))
    if file_format != "table":
        files.check_size(path, whole=file_format not in ("text", "lines", "jsonl", "parquet"))
    documents = READERS[file_format](path, reading)
    if file_format in RECORD_FORMATS and (shared := partition(path)):
        return (own._replace(fields={**shared, **(own.fields or {})}) for own in documents)
    return documents


def partition(path: Path) -> dict[str, str]:
    """The fields that a partitioned data set has in its folders' names, as in `year=2021/`."""
    folders = takewhile(lambda folder: "=" in folder.name, path.parents)
    pairs = (map(unquote, folder.name.split("=", 1)) for folder in folders)
    return {name: value for name, value in pairs if value != "__HIVE_DEFAULT_PARTITION__"}


def _text(path: Path, reading: Reading) -> Iterator[Document]:
    with files.open_text(path, reading.encoding) as text:
        rest = ""
        while piece := rest + text.read(PIECE):
            rest = text.readline(PIECE) if len(piece) >= PIECE else ""
            ending, space, rest = rest.rpartition(" ") if len(rest) == PIECE else (rest, "", "")
            if piece.count("\x00") > max(3, len(piece) // 100):
                raise InputError(f"{path}: it is not text, or it needs --encoding utf-16-le.")
            yield Document(aozora.without_readings(piece + ending + space))


def _lines(path: Path, reading: Reading) -> Iterator[Document]:
    with files.open_text(path, reading.encoding) as text:
        for number, line in enumerate(files.lines(text, path), 1):
            yield Document(aozora.without_readings(line), str(number))


@contextmanager
def _parsing(path: Path, name: str) -> Iterator[None]:
    try:
        yield
    except (KgtError, MemoryError):
        raise
    except Exception as error:  # each library has errors of its own
        raise InputError(f"{path}: it cannot be read as {name} ({error}).") from error


def _of_text(name: str, parse: Callable[[str], str | list[Block]]) -> Reader:
    """A reader for a text format with one document in a file."""

    def read(path: Path, reading: Reading) -> Iterator[Document]:
        with files.open_text(path, reading.encoding) as text:
            source = text.read()
        with _parsing(path, name):
            document = Document.of(parse(source))
        yield document

    return read


def _of_markup(name: str, to_html: Callable[[str], str]) -> Reader:
    return _of_text(name, lambda source: html.blocks_of(to_html(source)))


def _of_bytes(name: str, parse: Callable[[IO[bytes]], list[str | list[Block]]]) -> Reader:
    """A reader for a binary format. If a file has several documents, they are numbered."""

    def read(path: Path, _: Reading) -> Iterator[Document]:
        with files.open_bytes(path) as stream, _parsing(path, name):
            contents = parse(stream)
        for number, content in enumerate(contents, 1):
            yield Document.of(content, str(number) if len(contents) > 1 else "")

    return read


def _references(path: Path, reading: Reading) -> Iterator[Document]:
    with files.open_text(path, reading.encoding) as text:
        source = text.read()
    with _parsing(path, "references"):
        references = list(citations.references(source))
    for number, reference in enumerate(references, 1):
        title, abstract = reference.pop("title", ""), reference.pop("abstract")
        blocks = [Block(BlockKind.TITLE, 1, title), Block(BlockKind.PARAGRAPH, 0, abstract)]
        id_ = reference.pop("id", "") or reference.get("doi", "")
        fields = {name: value for name, value in reference.items() if value}
        yield Document.of([b for b in blocks if b.text], id_ or str(number), "", fields, bool(id_))


READERS: dict[str, Reader] = {
    "text": _text,
    "lines": _lines,
    "html": _of_text("HTML", html.blocks_of),
    "markdown": _of_markup("Markdown", markdown.to_html),
    "mdx": _of_markup("MDX", markdown.mdx_to_html),
    "notebook": _of_markup("a notebook", markdown.notebook_to_html),
    "rst": _of_markup("reStructuredText", rst.to_html),
    "asciidoc": _of_markup("AsciiDoc", asciidoc.to_html),
    "latex": _of_markup("LaTeX", latex.to_html),
    "subtitles": _of_text("subtitles", subtitles.spoken_text),
    "citations": _references,
    "jsonl": lambda path, how: records.from_records(
        path, records.json_values(path, how.encoding), how
    ),
    "parquet": lambda path, how: records.from_records(path, enumerate(parquet.rows(path), 1), how),
    "table": records.from_table,
    "pdf": _of_bytes("a PDF", lambda file: [office.pdf_text(file)]),
    "docx": _of_bytes("a Word document", lambda file: [html.blocks_of(office.word_to_html(file))]),
    "pptx": _of_bytes("PowerPoint", lambda file: [html.blocks_of(office.slides_to_html(file))]),
    "epub": _of_bytes("EPUB", lambda file: list(map(html.blocks_of, epub.chapters(file)))),
}
