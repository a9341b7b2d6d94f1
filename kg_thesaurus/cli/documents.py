"""kgt documents: add, remove and list."""

from typing import Annotated

from typer import Argument, Option, Typer

import kg_thesaurus as kgt
from kg_thesaurus.cli import output
from kg_thesaurus.cli.output import Terminal
from kg_thesaurus.cli.shared import Encoding, Json, Name, TextColumn, opened
from kg_thesaurus.options import Target
from kg_thesaurus.sources.formats import Reading

app = Typer(
    help="Change what is found, at once. Counts and lists follow at the next sync.",
    no_args_is_help=True,
)


@app.command()
def add(
    paths: Annotated[
        list[str] | None, Argument(metavar="[PATH...]", help="Files, folders, or - for a pipe.")
    ] = None,
    cypher: Annotated[
        str | None, Option(metavar="QUERY", help="New nodes of a query that it follows.")
    ] = None,
    format_: Annotated[
        str | None, Option("--format", help="The files' format. Default: by extension.")
    ] = None,
    text_column: TextColumn = None,
    encoding: Encoding = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Add documents. One with a known id replaces the earlier.

    Example: kgt documents add today.jsonl
    """
    reading, target = Reading(format_, encoding, text_column), Target(thesaurus)
    added = kgt.sync.add_documents(paths or (), target, Terminal(), reading=reading, cypher=cypher)
    _report("added", added, json)


@app.command()
def remove(
    names: Annotated[
        list[str], Argument(metavar="NAME...", help="A document's id, a file, or FILE#LINE.")
    ],
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Take documents out of the graph, the cache and every quotation, but not out of files."""
    _report("removed", kgt.sync.remove_documents(names, Target(thesaurus), Terminal()), json)


@app.command("list")
def list_(
    waiting: Annotated[bool, Option("--waiting", help="Only those that wait for a sync.")] = False,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Every document that lookups find."""
    with opened(thesaurus) as source:
        output.show(source.documents(waiting=waiting), json, empty="There are none.")


def _report(done: str, count: int, as_json: bool) -> None:
    if as_json:
        output.show([{done: count}], as_json)
    else:
        output.say(f"Documents {done}: {count:,}.")
