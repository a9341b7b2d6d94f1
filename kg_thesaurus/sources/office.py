"""The prose in PDF and Word files. Both need the `office` extra."""

import io
import re
import zipfile
import zlib
from pathlib import Path
from xml.parsers.expat import ExpatError

from kg_thesaurus.errors import InputError, import_extra
from kg_thesaurus.sources import files, markup
from kg_thesaurus.text.line_breaks import CJK_WRAP, mend_hyphens

_PAGE_NUMBER = re.compile(r"\A[-– ]*\d+[-– ]*\n|\n[-– ]*\d+[-– ]*\Z")
# Mammoth drops these elements with their text, so they are renamed to one that it looks inside.
_WRAPPER = re.compile(rb"(</?)(?:w:(?:ruby|rubyBase|fldSimple|dir|bdo)|v:oval)(?=[\s/>])")


def pdf_text(path: Path) -> str:
    """The text of a PDF's pages, with the words that a line or a page breaks made whole."""
    pdfium = import_extra("pypdfium2", "office")
    try:
        with files.open_bytes(path) as stream, pdfium.PdfDocument(stream.read()) as document:
            pages = [page.get_textpage().get_text_bounded() for page in document]
    except pdfium.PdfiumError as error:
        raise InputError(f"{path}: it cannot be read as a PDF ({error})") from error
    text = "\n".join(_PAGE_NUMBER.sub("", page.replace("\r\n", "\n").strip()) for page in pages)
    return CJK_WRAP.sub("", mend_hyphens(text))


def word_text(path: Path) -> str:
    """The text of a .docx file with its notes and text boxes, and its tracked changes accepted."""
    mammoth = import_extra("mammoth", "office")
    copy = io.BytesIO()
    try:
        with files.open_bytes(path) as stream:
            content = io.BytesIO(stream.read())
        with zipfile.ZipFile(content) as old, zipfile.ZipFile(copy, "w") as new:
            for name in old.namelist():
                if name.endswith((".xml", ".rels")):
                    new.writestr(name, _WRAPPER.sub(rb"\1w:smartTag", old.read(name)))
        page = mammoth.convert_to_html(copy, convert_image=lambda _: []).value
    except (zipfile.BadZipFile, zlib.error, ExpatError, OSError, KeyError, ValueError) as error:
        raise InputError(f"{path}: it cannot be read as a Word document ({error}).") from error
    return markup.html_text(page)
