"""The prose in Markdown, HTML, PDF and Word files."""

import html
import io
import re
import zipfile
from pathlib import Path

from kg_thesaurus._runtime.imports import deferred
from kg_thesaurus.errors import InputError, import_extra
from kg_thesaurus.sources import files
from kg_thesaurus.text.normalise import JAPANESE_CHARACTERS

with deferred():
    from selectolax import lexbor

_MARKDOWN_SYNTAX = re.compile(
    r"""\A---\n(?:[\w-]+:.*\n(?:[ -].*\n)*?)+---$     # front matter
    | ^[ ]*(```|~~~).*\n(?:.*\n)*?[ ]*\1.*$           # code
    | (?<=\])\([^()\s]*(?:\([^()\s]*\))?(?:[ ]"[^"\n]*")?\) | ^\[[^\]\n]+\]:[ ]\S+  # link targets
    | </?[a-zA-Z][^<>\n]*> | <!--[^<]*?-->
    | !?\[ | \] | \*+ | `+ | ^[ ]*[#>]+""",
    re.MULTILINE | re.VERBOSE,
)
_NOT_PROSE = ["script", "style", "noscript", "template", "nav", "footer", "svg", "rt", "rp"]
_BLOCKS = (
    "title,p,div,br,li,dt,dd,td,th,tr,h1,h2,h3,h4,h5,h6,pre,blockquote,section,article,header,"
    "aside,caption,figcaption,option,button"
)
_PARAGRAPH = "\u2029"
_JAPANESE_WRAP = re.compile(f"(?<=[{JAPANESE_CHARACTERS}、])\n(?=[{JAPANESE_CHARACTERS}、。])")


def markdown_text(source: str) -> str:
    """The prose of Markdown, without code blocks, link targets and front matter."""
    return html.unescape(_MARKDOWN_SYNTAX.sub("", source))


def html_text(source: str) -> str:
    """The prose of a page, one block a line, without scripts, navigation and footers."""
    page = lexbor.LexborHTMLParser(source)
    page.strip_tags(_NOT_PROSE)
    for block in page.css(_BLOCKS):
        block.insert_before(_PARAGRAPH)
        block.insert_after(_PARAGRAPH)
    paragraphs = _JAPANESE_WRAP.sub("", page.text()).split(_PARAGRAPH)
    return "\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)


def pdf_text(path: Path) -> str:
    """The text of a PDF's pages. It needs the `office` extra."""
    pdfium = import_extra("pypdfium2", "office")
    try:
        with files.open_bytes(path) as stream, pdfium.PdfDocument(stream.read()) as document:
            pages = [page.get_textpage().get_text_bounded() for page in document]
    except pdfium.PdfiumError as error:
        raise InputError(f"{path}: it cannot be read as a PDF ({error})") from error
    return _JAPANESE_WRAP.sub("", "\n".join(pages).replace("\r\n", "\n"))


def word_text(path: Path) -> str:
    """The text of a .docx file, one paragraph a line. It needs the `office` extra."""
    docx = import_extra("docx", "office")
    try:
        with files.open_bytes(path) as stream:
            body = docx.Document(io.BytesIO(stream.read())).element.body
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise InputError(f"{path}: it cannot be read as a Word document ({error}).") from error
    # Runs include tracked insertions and table cells, which paragraphs' own text leaves out.
    runs = "./w:r | ./*/w:r | ./*/*/w:r"
    return "\n".join("".join(run.text for run in p.xpath(runs)) for p in body.xpath(".//w:p"))
