"""The blocks of an HTML page, without its scripts, navigation and footnote marks."""

from __future__ import annotations

import html
import re
from typing import TYPE_CHECKING

from kg_thesaurus.text.line_breaks import CJK_WRAP
from kg_thesaurus.text.structure import Block, BlockKind, SpanKind

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_NOT_PROSE = (
    ":is(script,style,noscript,template,nav,footer,svg,math,rt,rp,a[accesskey],"
    "a[rel=next],a[rel=prev],[role=navigation],[role=search],[role=contentinfo],[role=doc-noteref],"
    "[role=doc-toc],sup:has(a),.math,.viewcode-link,.admonition-title,.admonitionblock .icon,"
    ":is(.note,.tip,.warning,.caution,.important)>table>*>tr:has(img)>th)"
)
# What pages without <nav> call it, in a class or an id.
_NAVIGATION = re.compile(
    r"(?<!\S)(?:(?:site|main|top|sub|global|g)?[-_]?nav(?:i|igation|bar|header|footer|panel|links)?"
    r"|breadcrumbs?|toc|toctree-wrapper|pagination|footer|skip-link)(?!\S)",
    re.IGNORECASE,
)
_LABELS = 300  # characters: navigation also has titles that are not links
# The back-of-book indexes of DocBook, Sphinx, Texinfo and EPUB, and the entries in them.
_INDEXES = ".indexdiv,table.indextable,table[class^=index-],[role=doc-index]"
_INDEX_ENTRIES = "dt:not(dd dt),li:not(li li),tr>td:nth-child(2)>a"
# Any other element ends a word.
INLINE = frozenset(
    """a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q rb ruby s
    samp small span strike strong sub sup time tt u var wbr img""".split()  # noqa: SIM905
)
_BLOCKS = {
    **{f"h{level}": BlockKind.HEADING for level in range(1, 7)},
    **dict.fromkeys(("td", "th"), BlockKind.CELL),
    "title": BlockKind.TITLE,
    "li": BlockKind.ITEM,
    "dt": BlockKind.TERM,
    "dd": BlockKind.DESCRIPTION,
}
_SPANS = {
    **dict.fromkeys(("b", "strong"), SpanKind.BOLD),
    **dict.fromkeys(("i", "em"), SpanKind.EMPHASIS),
    **dict.fromkeys(("code", "kbd", "samp", "tt", "var"), SpanKind.CODE),
    "dfn": SpanKind.DEFINED,
    "a": SpanKind.LINK,
}
# The classes by which DocBook, Sphinx and AsciiDoc say more than the tag does.
_SPANS_BY_CLASS = {
    **dict.fromkeys(("glossterm", "firstterm", "dfn", "std-term"), SpanKind.DEFINED),
    **dict.fromkeys(("command", "keycap", "literal", "monospaced", "userinput"), SpanKind.CODE),
    **dict.fromkeys(("guimenu", "guisubmenu", "guimenuitem", "menuselection"), SpanKind.INTERFACE),
    **dict.fromkeys(("guilabel", "guibutton", "menu", "submenu", "menuitem"), SpanKind.INTERFACE),
    "indexed": SpanKind.INDEXED,
}
_CODE_CLASSES = frozenset(("sig", "cmdsynopsis", "funcsynopsis"))
_NOTE_MARK = re.compile(r"\[.{1,20}\]|[\d\s*†‡§¶#↑↩\ufe0e\uf0c1(),※注]+")
_RAISED_ENDING = re.compile(r"\d*[-+−]|st|nd|rd|th")  # Ca2+, 1st
_NUMBERING = re.compile(r"(?:(?:\w+ )?(?:\d+|[A-Z]|[IVX]+)(?:\.\d+)*\.|\d+(?:\.\d+)+) (?=\S)")
_TAGS = (
    "|".join(sorted(INLINE | _BLOCKS.keys()))
    + "|p|div|br|hr|ul|ol|dl|table|thead|tbody|tr|pre|blockquote|section|article|figure|figcaption"
    + "|html|head|body|meta|link|nav|header|footer|main|center|iframe|rt|rp"
)
_HAS_TAGS = re.compile(rf"</(?:{_TAGS})>|<(?:p|br|li|hr) ?/?>|<(?:img|a|p|div) [\w-]+=", re.I)
_HAS_BLOCKS = re.compile(r"<(?:p|div|li|td|h[1-6])[ >]", re.I)
_NOT_A_TAG = re.compile(
    rf"<(?!/?(?:{_TAGS})(?:\s*/?>|\s+[\w:-]+=)|!|/(?:script|style)>|(script|style)\b(?s:.{{,99999}}?)</\1>)",
    re.I,
)
_ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}|#\d{2,6}|#x[0-9A-Fa-f]{2,5});")


def blocks_of(source: str) -> list[Block]:
    """The blocks of a page. Its title is its first heading, if <title> only repeats that."""
    from selectolax import lexbor

    page = lexbor.LexborHTMLParser(source)
    _clean(page)
    blocks = _Walk(page.root).blocks if page.root else []
    sizes = [len(block.text) for block in blocks if block.kind == BlockKind.CODE]
    mostly_code = sum(sizes) > 0.9 * sum(len(block.text) for block in blocks)
    if mostly_code and not page.css_first("pre[class],pre :is(code,span),div pre,.sig"):
        blocks = paragraphs("\n\n".join(block.text for block in blocks))  # plain text in <pre>
    first = next((b for b in blocks if b.kind == BlockKind.HEADING), None)
    if first and blocks[0].kind == BlockKind.TITLE and _overlap(first.text, blocks[0].text):
        del blocks[0]
    if first and blocks[0].kind != BlockKind.TITLE:
        blocks[blocks.index(first)] = first._replace(kind=BlockKind.TITLE)
    return blocks


def in_field(value: str) -> list[Block] | str:
    """A record's text: as blocks if it is HTML, and otherwise with any entities written out."""
    if "<" in value and _HAS_TAGS.search(value):
        source = _NOT_A_TAG.sub("&lt;", value)
        return blocks_of(source if _HAS_BLOCKS.search(source) else source.replace("\n\n", "<p>"))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), value) if "&" in value else value


def element(tag: str, text: str) -> str:
    """HTML for some text. `tag` may have attributes after its name."""
    return f"<{tag}>{html.escape(text)}</{tag.split()[0]}>"


def _clean(page: LexborHTMLParser) -> None:
    # In reverse, so that an element goes before the one that holds it.
    for node in reversed(page.css("body :is([class],[id])")):
        if _is_navigation(node):
            node.decompose()
    for node in reversed(page.css(_NOT_PROSE)):
        node.decompose()
    for node in reversed(page.css(":is(sup,a[href*='#'])")):
        text = node.text().strip()
        if _NOTE_MARK.fullmatch(text) and (node.tag == "a" or not text.isdigit()):
            node.replace_with(" ")
        elif node.tag == "sup" and not _RAISED_ENDING.fullmatch(text):
            node.replace_with(f" {text} ")
    for node in page.css("a + a"):
        if node.prev is not None and node.prev.tag == "a":
            node.insert_before(" ")
    for node in page.css(_INDEXES):
        node.attrs["data-kgt-index"] = "1"
    for node in page.css("dl.glossary>dt"):
        node.attrs["class"] = "glossterm"


def _is_navigation(node: LexborNode) -> bool:
    """Whether it is named as navigation is, and has links and little else."""
    if not _NAVIGATION.search(f"{node.attributes.get('class')} {node.id}"):
        return False
    links = [len(link.text(strip=True)) for link in node.css("a[href]")]
    little = len(node.text(strip=True)) - sum(links) < _LABELS + sum(links)
    return bool(links) and little and not node.css_first("main,article")


def paragraphs(text: str) -> list[Block]:
    """Plain text as blocks, cut at its empty lines."""
    lines = map(_one_line, re.split(r"\n\s*\n", text))
    return [Block(BlockKind.PARAGRAPH, 0, line) for line in lines if line]


def _overlap(one: str, other: str) -> bool:
    return one in other or other in one


def _one_line(text: str) -> str:
    return " ".join((text if text.isascii() else CJK_WRAP.sub("", text)).split())


class _Walk:
    """Goes through a page in order, and gathers its `blocks`."""

    def __init__(self, root: LexborNode) -> None:
        self.blocks: list[Block] = []
        self._pieces: list[str] = []  # of the block that is being read
        self._spans: list[tuple[int, str]] = []
        self._inside = [(BlockKind.PARAGRAPH, 0)]  # the kind and depth of each open block element
        self._lists, self._column = 0, 0
        # Nodes to enter, and elements to leave. Pages nest too deeply for recursion.
        waiting: list[LexborNode | tuple[str, bool, SpanKind | None, list[str], int]] = [root]
        while waiting:
            if isinstance(node := waiting.pop(), tuple):
                self._leave(*node)
            elif node.tag == "-text":
                self._pieces.append(node.text_content or "")
            elif leaving := self._enter(node):
                waiting += [leaving, *reversed(list(node.iter(include_text=True)))]

    def _enter(self, node: LexborNode) -> tuple[str, bool, SpanKind | None, list[str], int] | None:
        """Start an element. Gives the arguments for `_leave`, or None if it is finished with."""
        tag, attributes = node.tag or "", node.attributes if node.is_element_node else {}
        classes = (attributes.get("class") or "").split()
        if not node.is_element_node:
            return None
        if tag == "br" and self._inside[-1][0] in (BlockKind.TITLE, BlockKind.HEADING):
            self._pieces.append(" ")
            return None
        is_block = tag not in INLINE or bool(re.search("block|flex", attributes.get("style") or ""))
        if is_block:
            self._end_block()
            if tag == "pre" or not _CODE_CLASSES.isdisjoint(classes):
                self.blocks.append(Block(BlockKind.CODE, 0, node.text().strip("\n")))
                return None
            if "data-kgt-index" in attributes:
                self._index(node)
                return None
            self._lists += tag in ("ul", "ol", "dl")
            self._column = 0 if tag == "tr" else self._column + (tag in ("td", "th"))
            self._inside.append(self._place_of(tag))
        span = next(filter(_SPANS_BY_CLASS.__contains__, classes), None)
        kind = _SPANS_BY_CLASS[span] if span else _SPANS.get(tag)
        return tag, is_block, kind, self._pieces, len(self._pieces)

    def _place_of(self, tag: str) -> tuple[BlockKind, int]:
        if (kind := _BLOCKS.get(tag)) is None:
            return self._inside[-1]
        if kind == BlockKind.HEADING:
            return kind, int(tag[1])
        return kind, min(self._column if kind == BlockKind.CELL else self._lists, 99)

    def _leave(
        self, tag: str, is_block: bool, span: SpanKind | None, pieces: list[str], start: int
    ) -> None:
        if span is not None and pieces is self._pieces:  # or else it held whole blocks
            if text := _one_line("".join(pieces[start:])):
                self._spans.append((span, text))
            if span == SpanKind.INDEXED:
                del pieces[start:]
        if is_block:
            self._end_block()
            self._inside.pop()
            self._lists -= tag in ("ul", "ol", "dl")

    def _end_block(self) -> None:
        if self._pieces and (text := _one_line("".join(self._pieces))):
            kind, depth = self._inside[-1]
            is_label = kind in (BlockKind.TITLE, BlockKind.HEADING)
            is_caption = (SpanKind.BOLD, text) in self._spans
            if (is_label or is_caption) and (number := _NUMBERING.match(text)):
                text, self._spans = text[number.end() :], self._spans if is_label else []
            self.blocks.append(Block(kind, depth, text, tuple(dict.fromkeys(self._spans))))
            self._spans = []
        self._pieces = []

    def _index(self, node: LexborNode) -> None:
        """Each main entry, without its page titles. A name in code is no term of the prose."""
        for entry in node.css(_INDEX_ENTRIES):
            text = _one_line(entry.text().strip().partition("\n")[0].partition(",")[0])
            if text and not (re.search("[(_]", text) or entry.css_first("code")):
                self.blocks.append(Block(BlockKind.INDEX_ENTRY, 0, text))
