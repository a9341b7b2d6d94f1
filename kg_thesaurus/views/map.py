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
from kg_thesaurus.cache.store import Cache
from kg_thesaurus.errors import InputError, UsageError, import_extra
from kg_thesaurus.exports.overwrite_guards import check_not_a_source
from kg_thesaurus.graph.snapshot import whole_header
from kg_thesaurus.lookups.pictures.atlas import Atlas
from kg_thesaurus.lookups.pictures.model import Picture
from kg_thesaurus.lookups.subsets import Where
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
    *,
    by: str | None = None,
    where: Where | None = None,
) -> None:
    """Around a word; or the χ² network of the terms that the options choose; or the overview.

    A page has `further` pictures to move on to.
    """
    if word and (by or where):
        raise UsageError("A network of chosen terms has no centre. Leave out the word.")
    header = whole_header(source.database, source.name)
    check_not_a_source(header, path)
    if not is_page(path) and path.suffix.lower() not in (".svg", ".png"):
        raise UsageError(f"{path}: the name of a map must end in .html, .svg or .png.")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no such folder.")
    only = dict.fromkeys(t.word for t in source.terms(top or 2**31, pos)) if top or pos else None
    atlas = Atlas(source.database, header, only)
    has_cache = Cache(source.database.identity, source.name).has(header.build)
    if word:
        first = atlas.around(source.resolve(word)[0], n)
    elif by or where or (only and header.has_text and has_cache):
        first = source.network(min(n, top or n), by or "termhood", pos, where=where)
    else:
        first = atlas.overview(n) if only is None else atlas.among(list(only)[:n])
    if not first.nodes:
        raise InputError(f"'{source.name}' has no such terms.")
    if is_page(path):
        content = _page(source, _spread(atlas, first, min(n, FURTHER_WORDS), further)).encode()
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


def _page(source: Thesaurus, pictures: Sequence[Picture]) -> str:
    def text(name: str) -> str:
        return (FOLDER / name).read_text("utf-8")

    words = list({node.word: None for picture in pictures for node in picture.nodes})
    rows = source.database.read("internal/word_forms", thesaurus=source.name, words=words)
    forms = sorted((form, row["word"]) for row in rows for form in row["forms"] or ())
    data = json.dumps([pictures, forms], ensure_ascii=False, default=vars).encode()
    return Template(text("map.html")).substitute(
        mark=MAP_MARK,
        language=html.escape(pictures[0].language),
        title=html.escape(source.name),
        style=text("static/graph.css"),
        script=text("static/graph.js") + text("static/map.js"),
        pictures=base64.b64encode(gzip.compress(data, 6, mtime=0)).decode(),
    )


def _png(svg: str) -> bytes:
    resvg = import_extra("resvg_py", "map")
    root = ElementTree.fromstring(svg)
    longest = max(int(root.attrib["width"]), int(root.attrib["height"]))
    return bytes(resvg.svg_to_bytes(svg_string=svg, zoom=min(PNG_SCALE, PNG_SIDE / longest)))
