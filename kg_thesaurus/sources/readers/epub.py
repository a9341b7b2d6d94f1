"""The chapters of an EPUB book, which is a zip file of HTML pages."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import IO
from urllib.parse import unquote
from xml.etree import ElementTree

_EMPTY_ELEMENT = re.compile(r"<(a|title|script|style|span|div|p)\b([^<>]*)/>")  # XML, but not HTML


def chapters(stream: IO[bytes]) -> Iterator[str]:
    """The HTML of each, in reading order, without the table of contents."""
    with zipfile.ZipFile(stream) as book:
        container = ElementTree.fromstring(book.read("META-INF/container.xml"))
        [root, *_] = (file.attrib["full-path"] for file in container.iterfind(".//{*}rootfile"))
        package = ElementTree.fromstring(book.read(root))
        items = {item.get("id"): item for item in package.iterfind(".//{*}item")}
        for item in (items[entry.get("idref")] for entry in package.iterfind(".//{*}itemref")):
            if "html" in item.attrib["media-type"] and "nav" not in item.get("properties", ""):
                name = posixpath.join(posixpath.dirname(root), unquote(item.attrib["href"]))
                page = book.read(posixpath.normpath(name))
                if b"<" not in page[:8]:
                    raise ValueError("it is encrypted")
                text = page.decode("utf-16" if b"\0" in page[:4] else "utf-8-sig")
                yield _EMPTY_ELEMENT.sub(r"<\1\2></\1>", text)
