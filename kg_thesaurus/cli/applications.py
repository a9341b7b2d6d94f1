"""kgt classify, retrieve and gaps."""

import textwrap
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import kg_thesaurus as kgt
from kg_thesaurus.cli import output
from kg_thesaurus.cli.shared import Encoding, Json, Most, Name, TextColumn, opened
from kg_thesaurus.errors import UsageError
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.lists import read_words

app = Typer()
Paths = Annotated[
    list[str] | None,
    Argument(metavar="[PATH...]", help="Documents. Default: those that the thesaurus came from."),
]
Method = Annotated[str, Option(metavar="default|paper", help="Ours, or Nagamatsu and Tanaka's.")]
Measure = Annotated[
    str | None,
    Option(help="For the paper's method. Default: ck, or cooccur2 without dependencies."),
]


@app.command()
def classify(
    paths: Paths = None,
    category: Annotated[
        list[str] | None, Option("--category", "-c", help="A category's name. Repeat it for each.")
    ] = None,
    categories: Annotated[Path | None, Option(metavar="FILE", help="Names, one a line.")] = None,
    method: Method = "default",
    measure: Measure = None,
    text_column: TextColumn = None,
    encoding: Encoding = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Assign documents to categories, from the categories' names alone.

    Example: kgt classify news/ -c sport -c politics -c business
    """

    names = [*(category or ()), *(read_words(categories, encoding) if categories else ())]
    reading = Reading(None, encoding if paths or not categories else None, text_column)
    with opened(thesaurus) as source:
        chosen = _measure(source, method, measure)
        output.show(source.classify(names, paths or (), measure=chosen, reading=reading), json)


@app.command()
def retrieve(
    question: Annotated[str, Argument(help="In any words; or a category's name.")],
    paths: Paths = None,
    n: Annotated[int, Option("-n", min=1, help="How many documents.")] = 10,
    method: Method = "default",
    measure: Measure = None,
    text_column: TextColumn = None,
    encoding: Encoding = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Find the documents that answer a question, each with its best passage.

    Example: kgt retrieve "undo my last commit"
    """

    reading = Reading(None, encoding, text_column)
    with opened(thesaurus) as source:
        chosen = _measure(source, method, measure)
        found = source.retrieve(question, paths or (), n, measure=chosen, reading=reading)
    if json or not found:
        output.show(found, json, empty="No document fits.")
    for row in () if json else found:
        place = " ".join(filter(None, (row.file, row.document)))
        output.say(f"{row.score:.2f}  {output.cell(place)}  ({output.cell(row.terms)})")
        output.say(textwrap.indent(textwrap.fill(output.cell(row.passage), 94), " " * 6) + "\n")


@app.command()
def gaps(
    log: Annotated[
        Path, Argument(metavar="QUERY_LOG", help="A query a line, or a table of query and count.")
    ],
    n: Most = 200,
    encoding: Encoding = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """The words that users type and the text lacks, with the terms that they probably mean.

    The words join the review queue. The queries are not stored.
    """
    with opened(thesaurus) as source:
        found = source.gaps(log, n, encoding=encoding)
    output.show(found, json, empty="The text has every word of these queries.")
    if any(gap.terms for gap in found):
        output.note("To make one a label and a rule: kgt accept WORD TERM --as synonym")


def _measure(source: "kgt.Thesaurus", method: str, measure: str | None) -> str | None:
    if method not in ("default", "paper"):
        raise UsageError(f"--method may be default or paper, not '{method}'.")
    if method == "default" or measure:
        return measure
    if not source.header.dependencies:
        output.note("Using cooccur2. For the paper's ck, run `kgt sync dependencies` first.")
    return "ck" if source.header.dependencies else "cooccur2"
