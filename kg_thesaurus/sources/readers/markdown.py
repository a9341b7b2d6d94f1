"""Markdown, MDX and Jupyter notebooks, as HTML."""

from __future__ import annotations

import html
import json
import re
from functools import cache
from typing import TYPE_CHECKING, Any

from kg_thesaurus.sources.readers.html import INLINE

if TYPE_CHECKING:
    import markdown_it

_TAG = re.compile(r"</?(\w+)(?:\s*/?|\s[^=]*=.*)>|<!--.*", re.DOTALL)
_CODE = r"(?P<code>^[ \t]*(?P<fence>```+|~~~+)(?s:.*?)^[ \t]*(?P=fence)|`[^`\n]+`)"
# What site generators add: Hugo's and Liquid's tags, the lines around a callout, a heading's id.
_TEMPLATES = re.compile(
    rf"{_CODE}|\{{%\s*(highlight|raw)\b(?s:.*?)\{{%\s*end\3\s*%\}}|\{{\{{[^\n]*?\}}\}}|\{{%[^\n]*?%\}}"
    r"|^[ \t]*:::+.*|(?<=> )\[![A-Z]+\]|\{[#:] ?[\w.][^{}\n]*\}$",
    re.MULTILINE,
)
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_MODULE_LINE = (
    r"""(?=import (?:[{*'"]|\w+(?:,| from ))|export (?:[{*]|const|let|default|function))"""
)
_JAVASCRIPT = re.compile(
    rf"{_CODE}|^{_MODULE_LINE}(?:{_BRACES}|[^\n{{]|\n(?!\n))*"
    rf"""|(?<!\\){_BRACES}|(?P<tag></?(?:[A-Z][\w.]*)?(?:\s(?:{_BRACES}|"[^"]*"|[^<>{{"])*)?/?>)""",
    re.MULTILINE,
)


def to_html(source: str) -> str:
    """Markdown, without its front matter and the tags of site generators."""
    return _parser(indented_code=True).render(_without(_TEMPLATES, source))


def mdx_to_html(source: str) -> str:
    """MDX, without its imports, expressions and components. What a component holds stays."""
    return _parser(indented_code=False).render(_without(_JAVASCRIPT, _without(_TEMPLATES, source)))


def notebook_to_html(source: str) -> str:
    """A notebook's Markdown cells. Code and its output are left out."""
    book = json.loads(source)
    cells = book["cells"] if "cells" in book else book["worksheets"][0]["cells"]
    prose = (cell for cell in cells if cell["cell_type"] in ("markdown", "heading"))
    return "".join(to_html("".join(cell["source"])) for cell in prose)


def _without(pattern: re.Pattern[str], source: str) -> str:
    """The source without what a pattern matches outside code. A tag still parts two words."""
    return pattern.sub(lambda match: match["code"] or (" " if match[0][0] == "<" else ""), source)


@cache
def _parser(*, indented_code: bool) -> markdown_it.MarkdownIt:
    import markdown_it
    from mdit_py_plugins import admon, deflist, dollarmath, footnote, front_matter, myst_role

    parser = markdown_it.MarkdownIt("js-default", {"html": True})
    parser.use(front_matter.front_matter_plugin).use(footnote.footnote_plugin, move_to_end=False)
    parser.use(admon.admon_plugin).use(deflist.deflist_plugin).use(myst_role.myst_role_plugin)
    parser.use(dollarmath.dollarmath_plugin, allow_space=False, allow_digits=False)
    for rule in ("footnote_reference_open", "footnote_reference_close"):
        parser.add_render_rule(rule, lambda *_: "<br>")
    parser.add_render_rule("footnote_ref", lambda *_: " ")
    parser.add_render_rule("image", lambda _, tokens, i, *rest: html.escape(tokens[i].content))
    parser.add_render_rule(
        "myst_role", lambda _, t, i, *rest: f"<code>{html.escape(t[i].content)}</code>"
    )
    parser.add_render_rule("html_inline", _inline_tag)
    return parser if indented_code else parser.disable("code")


def _inline_tag(_renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    """CommonMark takes `a<b and c>d` for a tag, and a mention of <script> would hide the rest."""
    written = tokens[index].content
    if not (tag := _TAG.fullmatch(written)):
        return html.escape(written)
    return written if (tag[1] or "").lower() in (*INLINE, "br", "rt", "rp") else " "
