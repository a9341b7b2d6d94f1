"""AsciiDoc, as HTML, by all2md. It needs the extra `asciidoc`."""

import re

from kg_thesaurus.errors import import_extra

# all2md would leave these macros in the prose. Each is replaced by what a reader would see.
_MACROS = (
    (r"(?<![ \t])[ \t]+$", ""),
    (r"^(?:include|ifn?def|ifeval|endif|toc|video|audio)::.*\[.*\]\n", ""),
    (r"\(\(\(.*?\)\)\)|\b(?:indexterm|anchor|icon|stem|latexmath|image):(?!:)\S*?\[.*?\]", ""),
    (r"\(\((.+?)\)\)", r"_\1_"),
    (r"\b(?:kbd|btn|menu):[^\s\[]*\[(.*?)\]", r"`\1`"),
    (r"\b(?:https?|link|mailto|xref):[^\s\[]*\[([^\],^]*)[^\]]*\]", r"\1"),
    (r"\s*footnote:[\w-]*\[(.*?)\]", r" (\1)"),
    (r"\b[a-z]+:([\w.-]+)\[\d?\]", r"`\1`"),  # a project's own, as in linkgit:git[1]
)


def to_html(source: str) -> str:
    """A document, without its comments and attributes. No file is included."""
    parser = import_extra("all2md.parsers.asciidoc", "asciidoc").AsciiDocParser()
    for macro, shown in _MACROS:
        source = re.sub(macro, shown, source, flags=re.MULTILINE)
    renderer = import_extra("all2md.renderers.html", "asciidoc")
    options = renderer.HtmlRendererOptions(standalone=False)
    return renderer.HtmlRenderer(options).render_to_string(parser.parse(source.encode()))
