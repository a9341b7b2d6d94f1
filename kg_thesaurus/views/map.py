"""Write a picture of part of a thesaurus to a file: a page that needs no network, or a figure."""

import base64
import gzip
import html
import json
from collections.abc import Sequence
from pathlib import Path
from string import Template
from xml.etree import ElementTree

from kg_thesaurus._runtime import folders
from kg_thesaurus.errors import InputError, UsageError, import_extra
from kg_thesaurus.exports.overwrite_guards import check_not_a_source
from kg_thesaurus.graph.header import Header
from kg_thesaurus.graph.snapshot import whole_header
from kg_thesaurus.lookups.pictures.atlas import Atlas
from kg_thesaurus.lookups.pictures.model import Picture
from kg_thesaurus.sources.own_files import MAP_MARK
from kg_thesaurus.thesaurus import Thesaurus

FOLDER = Path(__file__).parent
FURTHER_WORDS = 40  # the most in a picture that the reader moves on to
PNG_SCALE, PNG_SIDE = 3, 8000  # pixels for each of the SVG's, and the longest side


def is_page(path: Path) -> bool:
    """Whether the file's name asks for HTML."""
    return path.suffix.lower() in (".html", ".htm")


def write_map(
    source: Thesaurus,
    word: str | None,
    n: int,
    path: Path,
    top: int | None = None,
    pos: str | None = None,
    further: int = 0,
) -> None:
    """Around a word or, without one, the overview. A page has `further` pictures to move on to."""
    header = whole_header(source.database, source.name)
    check_not_a_source(header, path)
    if not is_page(path) and path.suffix.lower() not in (".svg", ".png"):
        raise UsageError(f"{path}: the name of a map must end in .html, .svg or .png.")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no such folder.")
    only = dict.fromkeys(t.word for t in source.terms(top or 2**31, pos)) if top or pos else None
    atlas = Atlas(source.database, header, only)
    if word:
        first = atlas.around(source.resolve(word)[0], n)
    else:
        first = atlas.overview(n) if only is None else atlas.among(list(only)[:n])
    if not first.nodes:
        raise InputError(f"'{source.name}' has no such terms.")
    if is_page(path):
        content = _page(header, _spread(atlas, first, min(n, FURTHER_WORDS), further)).encode()
    else:
        content = _png(first.svg) if path.suffix.lower() == ".png" else first.svg.encode()
    with folders.replacing(path) as scratch:
        scratch.write_bytes(content)


def _spread(atlas: Atlas, first: Picture, n: int, further: int) -> list[Picture]:
    """The first picture, then those around its words, then around theirs."""
    pictures, drawn = [first], {first.centre}
    for picture in pictures:
        for node in picture.nodes:
            if node.word not in drawn and len(pictures) <= further:
                drawn.add(node.word)
                pictures.append(atlas.around(node.word, n))
    return pictures


def _page(header: Header, pictures: Sequence[Picture]) -> str:
    def text(name: str) -> str:
        return (FOLDER / name).read_text("utf-8")

    data = json.dumps(pictures, ensure_ascii=False, default=vars).encode()
    return Template(text("map.html")).substitute(
        mark=MAP_MARK,
        language=html.escape(pictures[0].language),
        title=html.escape(header.name),
        style=text("static/graph.css"),
        script=text("static/graph.js") + text("static/map.js"),
        pictures=base64.b64encode(gzip.compress(data, 6, mtime=0)).decode(),
    )


def _png(svg: str) -> bytes:
    resvg = import_extra("resvg_py", "map")
    root = ElementTree.fromstring(svg)
    longest = max(int(root.attrib["width"]), int(root.attrib["height"]))
    return bytes(resvg.svg_to_bytes(svg_string=svg, zoom=min(PNG_SCALE, PNG_SIDE / longest)))
