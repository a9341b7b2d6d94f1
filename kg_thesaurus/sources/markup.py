"""The prose in HTML, Markdown and Aozora Bunko's notation."""

from __future__ import annotations

import html
import re
from functools import cache
from typing import TYPE_CHECKING, Any

from kg_thesaurus.text.line_breaks import CJK_WRAP

if TYPE_CHECKING:
    import markdown_it
    from selectolax import lexbor

_NOT_PROSE = (
    ":is(script,style,noscript,template,nav,footer,svg,rt,rp,a[accesskey],a[rel=next],a[rel=prev],"
    "[role=navigation],[role=search],[role=contentinfo],[role=doc-noteref],sup:has(a))"
)
# What pages without <nav> call it, in a class or an id.
_NAVIGATION = re.compile(
    r"(?<!\S)(?:(?:site|main|top|sub|global|g)?[-_]?nav(?:i|igation|bar|header|footer|panel|links)?"
    r"|breadcrumbs?|toc|pagination|footer|skip-link)(?!\S)",
    re.IGNORECASE,
)
_LABELS = 300  # characters: navigation also has titles that are not links
# Any other element ends a word.
_INLINE = (
    "a,abbr,acronym,b,bdi,bdo,big,cite,code,data,del,dfn,em,font,i,ins,kbd,mark,nobr,q,rb,ruby,s,"
    "samp,small,span,strike,strong,sub,sup,time,tt,u,var,wbr,img"
)
_NOTE_MARK = re.compile(r"\[.{1,20}\]|[\d\s*†‡§¶#↑↩\ufe0e(),※注]+")
_RAISED_ENDING = re.compile(r"\d*[-+−]|st|nd|rd|th")  # Ca2+, 1st
_PARAGRAPH = "\u2029"
_TAG = re.compile(r"</?(\w+)(?:\s*/?|\s[^=]*=.*)>|<!--.*", re.DOTALL)

_AOZORA = re.compile(r"［＃|｜[^《\n]{1,30}《|《》：ルビ")
_AOZORA_NOTATION = re.compile(
    r"""^-{20,}\n【テキスト中に現れる記号について】(?s:.*?)^-{20,}$
    | ^底本：(?s:.{,2000}?)(?:\Z|ボランティアの皆さんです。)
    | ※?［＃(?:[^［］\n]|［[^［］\n]*］)*］ | 《[^《》\n]*》 | ｜""",
    re.MULTILINE | re.VERBOSE,
)
_READING = re.compile(r"《(?<=[々\u3400-\u9fff]《)[ぁ-ゖー]+》")


def html_text(source: str) -> str:
    """The prose of a page, one block a line, without scripts, navigation and footnote marks."""
    from selectolax import lexbor

    page = lexbor.LexborHTMLParser(source)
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
    for node in page.css(f":is(:not({_INLINE}),[style*=block],[style*=flex])"):
        if node.tag != "html":
            node.insert_before(_PARAGRAPH)
            node.insert_after(_PARAGRAPH)
    for node in page.css("a + a"):
        if node.prev is not None and node.prev.tag == "a":
            node.insert_before(" ")
    paragraphs = CJK_WRAP.sub("", page.text()).split(_PARAGRAPH)
    return "\n\n".join(filter(None, (" ".join(paragraph.split()) for paragraph in paragraphs)))


def _is_navigation(node: lexbor.LexborNode) -> bool:
    """Whether it is named as navigation is, and has links and little else."""
    if not _NAVIGATION.search(f"{node.attributes.get('class')} {node.id}"):
        return False
    links = [len(link.text(strip=True)) for link in node.css("a[href]")]
    little = len(node.text(strip=True)) - sum(links) < _LABELS + sum(links)
    return bool(links) and little and not node.css_first("main,article")


def markdown_text(source: str) -> str:
    """The prose of Markdown, without code blocks, link targets and front matter."""
    return html_text(_markdown().render(source))


@cache
def _markdown() -> markdown_it.MarkdownIt:
    import markdown_it
    from mdit_py_plugins import footnote, front_matter

    parser = markdown_it.MarkdownIt("js-default", {"html": True})
    parser.use(front_matter.front_matter_plugin).use(footnote.footnote_plugin, move_to_end=False)
    for rule in ("fence", "code_block", "footnote_reference_open", "footnote_reference_close"):
        parser.add_render_rule(rule, lambda *_: "<br>")
    parser.add_render_rule("footnote_ref", lambda *_: " ")
    parser.add_render_rule("image", lambda _, tokens, i, *rest: html.escape(tokens[i].content))
    parser.add_render_rule("html_inline", _inline_tag)
    return parser


def _inline_tag(_renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    """CommonMark takes `a<b and c>d` for a tag, and a mention of <script> would hide the rest."""
    written = tokens[index].content
    if not (tag := _TAG.fullmatch(written)):
        return html.escape(written)
    return written if (tag[1] or "").lower() in (*_INLINE.split(","), "br", "rt", "rp") else " "


def without_readings(text: str) -> str:
    """Plain text without the ruby, notes, legend and colophon of Aozora Bunko's notation.

    Elsewhere 《》 may hold a title, so only hiragana after a kanji is taken for a reading.
    """
    if "《" not in text and "［" not in text:
        return text
    return (_AOZORA_NOTATION if _AOZORA.search(text) else _READING).sub("", text)
