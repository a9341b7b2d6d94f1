"""reStructuredText, as HTML.

docutils parses it. It reports each of Sphinx's roles and directives as an error that holds their
source, and those are read from there.
"""

import html
import re
import textwrap
from functools import cache
from typing import Any

from kg_thesaurus.sources.readers.html import element

_TAGS = {
    **dict.fromkeys(("paragraph", "line", "caption", "attribution", "rubric"), "p"),
    **dict.fromkeys(("literal_block", "doctest_block"), "pre class=code"),
    **dict.fromkeys(("literal", "title_reference", "option_string", "option_argument"), "code"),
    **dict.fromkeys(("bullet_list", "enumerated_list"), "ul"),
    **dict.fromkeys(("definition_list", "option_list"), "dl"),
    **dict.fromkeys(("term", "option_group"), "dt"),
    **dict.fromkeys(("definition", "description"), "dd"),
    "list_item": "li",
    "table": "table",
    "row": "tr",
    "entry": "td",
    "emphasis": "em",
    "strong": "strong",
    "reference": "a",
}
_NOT_PROSE = """comment substitution_definition raw math math_block image label footnote_reference
    citation_reference field_name pending meta classifier""".split()  # noqa: SIM905
_DIRECTIVE = re.compile(r"\s*\.\. +([\w:.+-]+) ?::(.*)((?:\n[ \t]+\S.*)*)((?s:.*))")
_NOT_PROSE_DIRECTIVES = re.compile(
    r".*(code|include|toctree|highlight|math|graph|uml|mermaid|plot|test|python|jupyter|console"
    r"|production|autosummary|raw|meta|contents|columns|render|role|replace|csv).*"
)
_ROLE = re.compile(r"(?s):([\w:.+-]+):`[~!]?(.*?)\s*(<[^<>]*>)?`")
_ROLES = {
    **dict.fromkeys(("term", "dfn"), "dfn"),
    **dict.fromkeys(("guilabel", "menuselection"), "span class=guilabel"),
    **dict.fromkeys(("abbr", "index"), "span"),
}


def to_html(source: str) -> str:
    """A document, without its comments, targets and the fields at its top. No file is included."""
    nodes = _parsed(source).children
    start = next((node for node in nodes if node.tagname not in ("comment", "target")), None)
    fields = start if start is not None and start.tagname == "field_list" else None
    return "".join(_html(node, 0) for node in nodes if node is not fields)


def _parsed(source: str) -> Any:
    from docutils import utils
    from docutils.parsers import rst

    rst.Parser().parse(source, document := utils.new_document("", _settings()))
    return document


@cache
def _settings() -> Any:
    from docutils import frontend
    from docutils.parsers import rst

    settings = frontend.get_default_settings(rst.Parser)
    settings.report_level = settings.halt_level = 5  # never
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.syntax_highlight, settings.line_length_limit = "none", 2**31
    return settings


def _html(node: Any, depth: int) -> str:
    match name := node.tagname:
        case "#text":
            return html.escape(node.astext())
        case "problematic":
            return _role(node.astext())
        case "system_message":
            sources = (own.astext() for own in node.children if own.tagname == "literal_block")
            return "".join(_directive(source, depth) for source in sources)
        case "substitution_reference":
            meaning = node.document.substitution_defs.get(node["refname"])
            return html.escape(meaning.astext()) if meaning else ""
    if name in _NOT_PROSE:
        return ""
    inner = "".join(_html(child, depth + (name == "section")) for child in node.children)
    is_heading = name == "title" and node.parent.tagname == "section"
    tag = f"h{min(depth, 6)}" if is_heading else "p" if name == "title" else _TAGS.get(name)
    return f"<{tag}>{inner}</{tag.split()[0]}>" if tag else inner


def _role(source: str) -> str:
    if not (role := _ROLE.fullmatch(source)):
        return html.escape(source)
    name, text, target = role[1].rpartition(":")[2], role[2], role[3]
    if name in ("ref", "doc", "numref", "download", "cite", "eq", "p", "t"):
        return element("a", text) if target else ""
    return element(_ROLES.get(name, "code"), text)


def _directive(source: str, depth: int) -> str:
    """The content of a directive that docutils does not know, or found fault with."""
    if not (parts := _DIRECTIVE.fullmatch(source)) or _NOT_PROSE_DIRECTIVES.fullmatch(parts[1]):
        return ""
    name, argument, following, content = parts.groups()
    if name == "index":
        entries = re.sub(r"\b\w+: ", "", argument + following)
        return "".join(element("span class=indexed", e) for e in re.split("[\n,;]", entries))
    if name in ("seealso", "todo", "note", "warning", "tip"):
        content = f"{argument.strip()}{textwrap.dedent(following)}\n{textwrap.dedent(content)}"
    inner = "".join(_html(node, depth) for node in _parsed(textwrap.dedent(content)).children)
    return inner.replace("<dl>", "<dl class=glossary>", 1) if name == "glossary" else inner
