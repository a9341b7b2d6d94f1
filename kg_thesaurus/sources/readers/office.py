"""PDF, Word and PowerPoint files. They need the extra `office`."""

import email
import email.policy
import io
import re
import threading
import zipfile
from collections.abc import Iterable, Iterator
from typing import IO, Any
from xml.etree import ElementTree

from kg_thesaurus.errors import import_extra
from kg_thesaurus.sources.readers.html import element
from kg_thesaurus.text.line_breaks import CJK_WRAP, mend_hyphens

_PAGE_NUMBER = re.compile(r"\A[-– ]*\d+[-– ]*\n|\n[-– ]*\d+[-– ]*\Z")
_pdfium_lock = threading.Lock()  # PDFium is not thread-safe, and a Dask worker has several threads
# What mammoth would misread in a Word file, and what it is given instead.
_WORD_CHANGES = (
    # It drops these elements with their text, but looks inside a smart tag.
    (rb"(</?)(?:w:(?:ruby|rubyBase|fldSimple|dir|bdo)|v:oval)(?=[\s/>])", rb"\1w:smartTag"),
    (rb"<w:(?:cr|br w:type=[^>]*?)\s*/>", rb"<w:br/>"),  # it would join the words on each side
    (
        rb'<w:r(?: [^>]*)?><w:rPr>(?:<w:[^>]*/>)*?<w:vanish(?: w:val="(?:1|true|on)")?/>.*?</w:r>',
        b"",
    ),
)
_WORD_STYLES = "p[style-name='Title'] => h1:fresh\np[style-name='HTML Preformatted'] => pre"
_FURNITURE = ("FOOTER", "HEADER", "DATE", "SLIDE_NUMBER")  # kinds of placeholder on a slide


def pdf_text(stream: IO[bytes]) -> str:
    """The text of a PDF's pages, with the words that a line or a page breaks made whole."""
    pdfium = import_extra("pypdfium2", "office")
    with _pdfium_lock, pdfium.PdfDocument(stream.read()) as document:
        pages = [page.get_textpage().get_text_bounded() for page in document]
    text = "\n".join(_PAGE_NUMBER.sub("", page.replace("\r\n", "\n").strip()) for page in pages)
    return CJK_WRAP.sub("", mend_hyphens(text))


def word_to_html(stream: IO[bytes]) -> str:
    """A .docx file with its notes and text boxes, its changes accepted, and no hidden text."""
    mammoth, copy = import_extra("mammoth", "office"), io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(stream.read())) as old, zipfile.ZipFile(copy, "w") as new:
        for name in (name for name in old.namelist() if name.endswith((".xml", ".rels"))):
            content = old.read(name)
            for pattern, replacement in _WORD_CHANGES:
                content = re.sub(pattern, replacement, content)
            new.writestr(name, content)
        embedded = "".join(_embedded(old))
    options = {"convert_image": lambda _: [], "style_map": _WORD_STYLES}
    return mammoth.convert_to_html(copy, **options).value + embedded


def _embedded(package: zipfile.ZipFile) -> Iterator[str]:
    """The HTML of each `altChunk`: a whole file that a program put in, for Word to convert."""
    names = [
        name
        for name in package.namelist()
        if re.fullmatch(r"word/_rels/document\d*\.xml\.rels", name)
    ]
    for link in (own for name in names for own in ElementTree.fromstring(package.read(name))):
        if link.attrib["Type"].endswith("/aFChunk"):
            target = link.attrib["Target"]
            content = package.read(target[1:] if target.startswith("/") else f"word/{target}")
            if content.startswith(b"PK"):
                yield word_to_html(io.BytesIO(content))
            elif content.startswith(b"{\\rtf"):
                raise ValueError("part of it is RTF. Open it in Word, and save it again")
            elif target.endswith((".mht", ".mhtml")):
                message: Any = email.message_from_bytes(content, policy=email.policy.default)
                yield message.get_body().get_content()
            else:
                yield content.decode("utf-8-sig")


def slides_to_html(stream: IO[bytes]) -> str:
    """A .pptx file: each slide's title, text, tables and groups, and then its speaker's notes."""
    parts = []
    for slide in import_extra("pptx", "office").Presentation(io.BytesIO(stream.read())).slides:
        title = slide.shapes.title
        parts += [element("h2", title.text)] if title is not None else []
        parts += _shapes(shape for shape in slide.shapes if shape != title)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
            parts += [element("p", paragraph.text) for paragraph in notes.paragraphs]
    return "".join(parts)


def _shapes(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in shapes:
        if hasattr(shape, "shapes"):  # a group
            yield from _shapes(shape.shapes)
        elif getattr(shape, "has_table", False):
            rows = ("".join(element("td", c.text) for c in row.cells) for row in shape.table.rows)
            yield "<table><tr>" + "<tr>".join(rows) + "</table>"
        elif shape.is_placeholder and shape.placeholder_format.type.name in _FURNITURE:
            continue
        elif shape.has_text_frame:
            for line in shape.text_frame.paragraphs:
                yield (
                    "<ul>" * (line.level + 1)
                    + element("li", line.text)
                    + "</ul>" * (line.level + 1)
                )
