"""Which format a file is in, and what a user can choose about reading it."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from kg_thesaurus.errors import InputError, UsageError
from kg_thesaurus.sources import files, tables

RECORD_FORMATS = ("jsonl", "table", "parquet")  # which have columns to choose from
MANY_DOCUMENTS = (*RECORD_FORMATS, "lines", "citations")  # in one file
_BINARY = ("pdf", "docx", "pptx", "epub", "parquet")
_EXTENSIONS = {
    "text": "txt text",
    "markdown": "md markdown rmd qmd",
    "mdx": "mdx",
    "notebook": "ipynb",
    "html": "html htm xhtml",
    "rst": "rst",
    "asciidoc": "adoc asciidoc",
    "latex": "tex ltx",
    "subtitles": "vtt srt",
    "citations": "ris nbib ciw",
    "jsonl": "jsonl ndjson json",
    "table": " ".join(files.TABLES),
    "parquet": "parquet pq",
    **{name: name for name in ("pdf", "docx", "pptx", "epub")},
}
FORMATS = {end: name for name, ends in _EXTENSIONS.items() for end in ends.split()}
_REFUSALS = {  # what each is, and what to do with it
    "doc ppt odt odp rtf pages key": "an office file. Save it as .docx, .pptx, PDF or text",
    "zip tar tgz tbz2 txz 7z rar": "an archive. Unpack it",
    "eml mbox msg mht mhtml": "mail. Save it as text",
    "xml dita dbk tei nxml xlf xliff tmx svg ttml": "XML. Add --format html to read its text",
    "org textile wiki mediawiki texi texinfo pod typ man bib enw po ass ssa sbv": (
        "markup that kgt cannot read. Convert it, as with pandoc, or add --format text"
    ),
    "py js jsx ts tsx java c h cpp cs go rs rb php sh sql css yaml yml toml ini": (
        "code. Add --format text to read it as prose all the same"
    ),
}
_REFUSED = {end: refusal for ends, refusal in _REFUSALS.items() for end in ends.split()}
# Programs save these as .txt, or write them to a pipe.
_SIGNATURES = re.compile(
    rb"\W*(?:(?P<citations>PMID- *\d|TY  - [A-Z]|FN (?:Clarivate|Thomson))"
    rb"|(?P<latex>documentclass[\[{])"
    rb"|(?P<subtitles>WEBVTT|1\s+\d\d:\d\d:\d\d,\d+ -->)|(?P<rtf>rtf1\\))"
)


@dataclass(frozen=True)
class Reading:
    """How to read files. `format` is a key of READERS; by default the extension decides."""

    format: str | None = None
    encoding: str | None = None
    text_column: str | Sequence[str] | None = None  # headings, or paths of keys in JSON
    # Globs for what to leave out of folders. They are not in a file's digest, which has the repr.
    exclude: str | Sequence[str] | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        # One form for each choice, which is also the form that comes back from the database.
        names = self.text_columns
        if not all(map(tables.heading, names)):
            raise UsageError("--text-column needs the name of a column or a key.")
        object.__setattr__(self, "text_column", names[0] if len(names) == 1 else names or None)
        globs = [self.exclude] if isinstance(self.exclude, str) else list(self.exclude or ())
        if not all(glob.strip("./ ") for glob in globs):
            raise UsageError("--exclude needs a name or a pattern, such as drafts or '*.txt'.")
        object.__setattr__(self, "exclude", globs or None)

    @property
    def text_columns(self) -> list[str]:
        """The columns that the user chose, each once."""
        given = [self.text_column] if isinstance(self.text_column, str) else self.text_column
        return list({tables.heading(name): name for name in given or ()}.values())

    def format_of(self, path: Path) -> str:
        """The key of READERS for this file. Text is a table if it starts like the one asked for."""
        found = self.format or FORMATS.get(files.extension(path), "text")
        if found == "text" and not self.format and (signed := _signature(path)) in _EXTENSIONS:
            return signed
        if found == "text" and self.text_column and not self.format:
            with suppress(InputError), files.open_text(path, self.encoding) as text:
                start = text.read(10_000)
                cells = set(map(tables.heading, re.split(r'[\t;,|\n"]', start)))
                named = cells.issuperset(map(tables.heading, self.text_columns))
                if named or re.match(r".*\S\t", start):
                    return "table"
        return found

    def unused(self, paths: Collection[Path], *, alone: bool) -> Iterator[tuple[str, list[Path]]]:
        """Each given option with the files it cannot apply to.

        If they are the only source, a column that none has is refused.
        """
        if self.text_column:
            whole = [path for path in paths if self.format_of(path) not in RECORD_FORMATS]
            if alone and len(whole) == len(paths):
                raise UsageError(
                    "--text-column is for tables and JSON, and no file is read as one. Add "
                    "--format table or --format jsonl, or go without it (--clear text-column)."
                )
            yield "--text-column", whole
        if self.encoding:
            binary = (*_BINARY, "pq", *files.WORKBOOKS)
            yield "--encoding", [path for path in paths if files.extension(path) in binary]

    def check_readable(self, path: Path, file_format: str) -> None:
        """Refuse a file whose format kgt knows and cannot read, unless the user named a format."""
        if self.format or file_format != "text":
            return
        if refusal := _REFUSED.get(files.extension(path)) or _REFUSED.get(_signature(path)):
            raise InputError(f"{path}: it is {refusal}.")


def _signature(path: Path) -> str:
    """The format that a file's first characters give away, if any."""
    with suppress(InputError), files.open_bytes(path) as stream:
        if signed := _SIGNATURES.match(stream.read(200).replace(b"\0", b"")):  # in UTF-16 too
            return signed.lastgroup or ""
    return ""
