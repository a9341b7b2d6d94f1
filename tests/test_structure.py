"""Every format gives the same blocks and spans, with no markup or code in its prose."""

import json
import re
import zipfile

import pytest
from helpers import INPUTS

from kg_thesaurus.errors import InputError
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.readers.by_format import read_documents
from kg_thesaurus.text.marks import Mark, marks_of, sentences_of
from kg_thesaurus.text.structure import BlockKind, SpanKind

NEEDS = {"adoc": "all2md", "pptx": "pptx"}
HTML = """<h1>Pottery</h1><p>A <b>kiln</b> fires <em>stoneware</em> with <code>cone_six</code>.
<h2>Glazes</h2><ul><li>Celadon</li><li>Tenmoku</li></ul><pre>import zzlib</pre>"""
MARKDOWN = """# Pottery

A **kiln** fires *stoneware* with `cone_six`.

## Glazes

- Celadon
- Tenmoku

```python
import zzlib
```
"""
SOURCES = {
    "html": HTML,
    "md": MARKDOWN,
    "mdx": "import ZzChart from './chart';\n\n" + MARKDOWN,
    "ipynb": json.dumps({"cells": [{"cell_type": "markdown", "source": MARKDOWN}]}),
    "json": json.dumps([{"text": HTML}]),
    "csv": f'id,text\n1,"{HTML}"\n',
    "rst": """Pottery
=======

A **kiln** fires *stoneware* with ``cone_six``.

Glazes
------

- Celadon
- Tenmoku

.. code-block:: python

   import zzlib
""",
    "adoc": """= Pottery

A *kiln* fires _stoneware_ with `cone_six`.

== Glazes

* Celadon
* Tenmoku

----
import zzlib
----
""",
    "tex": r"""\section{Pottery}
A \textbf{kiln} fires \emph{stoneware} with \texttt{cone\_six}.
\subsection{Glazes}
\begin{itemize} \item Celadon \item Tenmoku \end{itemize}
\begin{verbatim}
import zzlib
\end{verbatim}
""",
}


def read(path):
    if needed := NEEDS.get(path.suffix[1:]):
        pytest.importorskip(needed)
    return list(read_documents(path, Reading()))


def written(folder, name, content):
    (folder / name).write_text(content, encoding="utf-8")
    return read(folder / name)


def prose(document):
    return " ".join(sentences_of(document.blocks).analysed) if document.blocks else document.text


@pytest.mark.parametrize("ending", SOURCES)
def test_one_page_has_one_structure_in_every_format(ending, tmp_path):
    (document,) = written(tmp_path, f"page.{ending}", SOURCES[ending])
    title, paragraph, heading, *items = [b for b in document.blocks if b.kind != BlockKind.CODE]
    assert (title.kind, title.text) == (BlockKind.TITLE, "Pottery")
    assert (heading.kind, heading.text) == (BlockKind.HEADING, "Glazes")
    assert heading.depth > title.depth
    assert paragraph.text == "A kiln fires stoneware with cone_six."
    spans = {(SpanKind.BOLD, "kiln"), (SpanKind.EMPHASIS, "stoneware"), (SpanKind.CODE, "cone_six")}
    assert set(paragraph.spans) == spans
    assert [(b.kind, b.text) for b in items] == [
        (BlockKind.ITEM, t) for t in ("Celadon", "Tenmoku")
    ]
    assert "zz" not in prose(document).lower()


@pytest.mark.parametrize(
    ("file", "wanted", "unwanted"),
    [
        ("articles.json", "return label,parcel,courier,café", "span|div|nbsp|href|eacute"),
        ("guide.rst", "kiln,shelf,cooling chart", "toctree|maxdepth|linenos|func"),
        ("page.mdx", "duties,barley,brewer,wort", "TabItem|groupId|sidebar|import"),
        ("orchard.ipynb", "orchard", "cell_type|kernelspec|nbformat"),
        ("paper.tex", "river delta,silt,estuary,Schrödinger", "documentclass|emph|citep"),
        ("talk.vtt", "", "WEBVTT|align|position|-->"),
        ("pubmed.txt", "", "PMID|FAU|ppublish|Doe|Journal Article"),
        ("deck.pptx", "dairy,butter,yoghurt,churn,gasket,creamery", "<"),
    ],
)
def test_files_give_their_prose_alone(file, wanted, unwanted):
    text = " ".join(map(prose, read(INPUTS / file)))
    assert len(text.split()) > 8
    assert [word for word in wanted.split(",") if word.lower() not in text.lower()] == []
    assert not re.findall(f"[zZ]z[a-zA-Z]+|{unwanted}", text)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<h1>Glossary</h1><dl><dt>Slip</dt><dd>Liquid clay.</dd></dl>"),
        ("a.md", "# Glossary\n\n**Slip**: liquid clay.\n\n# Notes\n\n**Grog**: fired clay."),
        ("a.md", "# Glossary\n\n- Slip: liquid clay."),
        ("a.md", "# Glossary\n\n## Slip\n\nLiquid clay."),
        ("a.md", "# Glossary\n\n|Term|Meaning|\n|-|-|\n|Slip|Liquid clay.|"),
        ("a.rst", ".. glossary::\n\n   Slip\n      Liquid clay.\n"),
        ("a.adoc", "== Glossary\n\nSlip:: Liquid clay.\n"),
        (
            "a.tex",
            r"\section{Glossary}\begin{description}\item[Slip] Liquid clay.\end{description}",
        ),
    ],
)
def test_a_glossary_however_it_is_laid_out(name, content, tmp_path):
    (document,) = written(tmp_path, name, content)
    assert [text for mark, text in marks_of(document.blocks) if mark == Mark.GLOSSARY] == ["Slip"]


def test_a_sentence_runs_on_across_subtitles(tmp_path):
    cues = "1\n00:00:01,000 --> 00:00:02,000\nThe <i>tide</i> turns\n\n"
    cues += "2\n00:00:02,000 --> 00:00:03,000\nat noon.\n"
    for name in ("a.srt", "saved.txt"):
        assert " ".join(prose(*written(tmp_path, name, cues)).split()) == "The tide turns at noon."


@pytest.mark.parametrize(
    "export",
    [
        "TY  - JOUR\nAU  - Doe, J\nTI  - Moss\nAB  - It holds\nwater.\nPY  - 2020\nER  - \n\n" * 2,
        "FN Clarivate Analytics Web of Science\nVR 1.0\n"
        + "PT J\nAU Doe, J\nTI Moss\nAB It holds\n   water.\nPY 2020\nER\n\n" * 2
        + "EF\n",
        "".join(
            f"PMID- {n}\nDP  - 2020 Jan\nTI  - Moss\nAB  - It holds\n      water.\nAU  - Doe J\n\n"
            for n in (1, 2)
        ),
    ],
    ids=["RIS", "Web of Science", "PubMed"],
)
def test_each_reference_is_a_document(export, tmp_path):
    documents = written(tmp_path, "export.txt", export)
    assert list(map(prose, documents)) == ["Moss It holds water."] * 2
    assert documents[0].fields["year"] == "2020"


def test_a_book_is_read_in_the_order_of_its_spine(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.epub", "w") as book:
        book.writestr(
            "META-INF/container.xml", '<container><rootfile full-path="x/a.opf"/></container>'
        )
        items = "".join(
            f'<item id="{n}" href="{n}%20.xhtml" media-type="text/html"/>' for n in "ab"
        )
        spine = '<itemref idref="b"/><itemref idref="a"/>'
        book.writestr(
            "x/a.opf", f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>"
        )
        book.writestr("x/a .xhtml", "<html><body><p>Second</p></body></html>")
        book.writestr("x/b .xhtml", "<html><head><title/></head><body><p>First</p></body></html>")
    assert list(map(prose, read(tmp_path / "a.epub"))) == ["First", "Second"]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.org", "* Heading", "markup"),
        ("a.py", "import os", "code"),
        ("a.xml", "<a>Oak</a>", "XML"),
        ("a.txt", r"{\rtf1\ansi Oak}", "office file"),
        ("a.ipynb", "{", "notebook"),
        ("a.epub", "Oak", "EPUB"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(name, content, said, tmp_path):
    with pytest.raises(InputError, match=f"{name}.*{said}"):
        written(tmp_path, name, content)
