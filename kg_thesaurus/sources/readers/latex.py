"""LaTeX, as HTML, by pylatexenc. It reads no other file, and expands no macro."""

import html
import re
from functools import cache
from typing import Any

# pylatexenc gives plain text, so tags are written with these marks until that has been escaped.
_OPEN, _CLOSE = "\ue000", "\ue001"
_SECTIONS = ("title", "chapter", "section", "subsection", "subsubsection", "paragraph")
_MACROS = {
    **{name: f"h{level}" for level, name in enumerate(_SECTIONS, 1)},
    **dict.fromkeys(("emph", "textit", "textsl"), "em"),
    **dict.fromkeys(("texttt", "lstinline"), "code"),
    **dict.fromkeys(("caption", "frametitle"), "p"),
    "textbf": "b",
    "index": "span class=indexed",
    "gls": "dfn",
    "footnote": "small",
}
_WITHOUT_TEXT = {  # each with its arguments
    **dict.fromkeys(("cite", "citep", "citet", "citealp", "citeauthor", "citeyear"), "*[[{"),
    **dict.fromkeys(("parencite", "textcite", "autocite", "footcite", "nocite"), "*[[{"),
    **dict.fromkeys(("ref", "eqref", "cref", "Cref", "autoref", "pageref", "label", "url"), "*{"),
    **dict.fromkeys(("input", "include", "includegraphics", "usepackage", "bibliography"), "*[{"),
    **dict.fromkeys(("bibliographystyle", "author", "date", "vspace", "hspace", "color"), "*[{"),
    **dict.fromkeys(("pagestyle", "thispagestyle", "href", "textcolor", "email", "todo"), "[{"),
    **dict.fromkeys(("setlength", "setcounter", "multicolumn", "multirow", "resizebox"), "{{"),
    **dict.fromkeys(("newcommand", "renewcommand", "providecommand"), "*{[[{"),
    **dict.fromkeys(("maketitle", "today"), ""),
}
_CODE = re.compile(
    r"\\begin\{((?:[vV]erbatim|lstlisting|minted|tikzpicture|algorithmic|thebibliography|comment)\*?)\}"
    r"(?s:.*?)\\end\{\1\}"
)
_TITLE = re.compile(r"^[^%\n]*?(\\title(?:\[[^]]*\])?\{(?:[^{}]|\{[^{}]*\})*\})", re.MULTILINE)


def to_html(source: str) -> str:
    """The title and the body, without comments, formulas, citations and references."""
    from pylatexenc import latexwalker

    preamble, begins, body = source.partition("\\begin{document}")
    if begins:
        source = "".join(_TITLE.findall(preamble)[:1]) + body.partition("\\end{document}")[0]
    syntax, converter = _rules()
    nodes = latexwalker.LatexWalker(_CODE.sub("\n\n", source), syntax).get_latex_nodes()[0]
    text = html.escape(converter.nodelist_to_text(nodes))
    return re.sub(r"\n\s*\n", "<br>", text).replace(_OPEN, "<").replace(_CLOSE, ">")


def _tagged(tag: str, text: str) -> str:
    return f"{_OPEN}{tag}{_CLOSE}{text}{_OPEN}/{tag.split()[0]}{_CLOSE}"


@cache
def _rules() -> tuple[Any, Any]:
    """What arguments each macro takes, and the converter that knows what each becomes."""
    from pylatexenc import latex2text, latexwalker, macrospec

    def marked(node: Any, l2tobj: Any) -> str:
        text = l2tobj.nodelist_to_text(node.nodeargd.argnlist[-1:] if node.nodeargd else [])
        text = text.partition("!")[0].rpartition("@")[2] if node.macroname == "index" else text
        before = " " if node.macroname == "footnote" else ""
        return before + _tagged(_MACROS[node.macroname], text)

    def item(node: Any, l2tobj: Any) -> str:
        if node.nodeoptarg is None:
            return f"{_OPEN}li{_CLOSE}"
        return _tagged("dt", l2tobj.nodelist_to_text([node.nodeoptarg])) + f"{_OPEN}dd{_CLOSE}"

    syntax, text = (
        latexwalker.get_default_latex_context_db(),
        latex2text.get_default_latex_context_db(),
    )
    arguments = dict.fromkeys(_MACROS, "*[{") | _WITHOUT_TEXT
    syntax.add_context_category(
        "kgt", macros=[macrospec.MacroSpec(*spec) for spec in arguments.items()], prepend=True
    )
    macros = {**dict.fromkeys(_MACROS, marked), **dict.fromkeys(_WITHOUT_TEXT, ""), "item": item}
    lists = {"itemize": "ul", "enumerate": "ol", "description": "dl"}
    text.add_context_category(
        "kgt",
        macros=[latex2text.MacroTextSpec(*spec) for spec in macros.items()],
        environments=[
            latex2text.EnvironmentTextSpec(n, _tagged(t, "%s")) for n, t in lists.items()
        ],
        specials=[latex2text.SpecialsTextSpec("&", "\n\n")],
        prepend=True,
    )
    return syntax, latex2text.LatexNodes2Text(text, math_mode="remove", strict_latex_spaces=True)
