"""kgt status, sources, drop and db."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

import kg_thesaurus as kgt
from kg_thesaurus.cli import output
from kg_thesaurus.cli.output import Terminal
from kg_thesaurus.cli.shared import Json, Name, Yes, opened

if TYPE_CHECKING:
    from kg_thesaurus.graph import header as stored

app = Typer()
db = Typer(help="Manage the local Neo4j.", no_args_is_help=True)


@app.command()
def status(thesaurus: Name = None, json: Json = False) -> None:
    """Each thesaurus: whether it is whole, its size, documents waiting for a sync, and sources."""
    from kg_thesaurus.graph import connection
    from kg_thesaurus.graph import header as stored
    from kg_thesaurus.graph.kept import read_ledger

    with connection.Database.connect(Terminal()) as database:
        headers = (
            [stored.choose_header(database, thesaurus)]
            if thesaurus is not None
            else stored.all_headers(database)
        )
        waiting = [read_ledger(database, header).unsynced for header in headers]
        output.note(f"In {database.place}:")
    sizes = ("words", "edges", "communities", "waiting")
    columns = ("name", "status", "kind", *sizes, "sources", "settings")
    rows = [
        vars(h) | ({"waiting": n} if json else {"waiting": n or None, "sources": _brief_sources(h)})
        for h, n in zip(headers, waiting, strict=True)
    ]
    output.show(rows, json, columns, "There is no thesaurus yet. Try `kgt demo`.")
    for header in headers:
        if header.status == stored.INTERRUPTED:
            output.note(f"The last sync of '{header.name}' did not end. Run it again to finish.")


def _brief_sources(header: stored.Header) -> list[str]:
    names = [header.queries.get(source, source) for source in header.sources]
    return names if len(names) <= 6 else [*names[:5], f"and {len(names) - 5:,} more"]


@app.command()
def sources(thesaurus: Name = None, json: Json = False) -> None:
    """What a thesaurus is made from. `kgt sync --drop SOURCE` takes one out."""
    with opened(thesaurus) as source:
        output.show(source.sources(), json)


@app.command()
def drop(
    name: Annotated[str | None, Argument(help="The thesaurus, as with --thesaurus.")] = None,
    forget_decisions: Annotated[
        bool, Option("--forget-decisions", help="Delete the editors' decisions too.")
    ] = False,
    thesaurus: Name = None,
    yes: Yes = False,
) -> None:
    """Remove a thesaurus, with the documents that it keeps and its history for `kgt undo`.

    Decisions and your own data stay, hidden, and come back with a sync under the same name.
    """

    name = next(given for given in (name, thesaurus, "default") if given is not None)
    kept = kgt.sync.drop(name, Terminal(yes=yes), forget_decisions=forget_decisions)
    output.say(f"Dropped '{name}'." + (f" {kept:,} nodes with your data are kept." if kept else ""))


@db.command()
def start(json: Json = False) -> None:
    """Start the local Neo4j. Other commands do this by themselves."""
    from kg_thesaurus.server import local

    local.start(Terminal())
    server_status(json)


@db.command()
def stop() -> None:
    """Stop the local Neo4j. Its data stays."""
    from kg_thesaurus.server import local

    output.say("Neo4j has stopped." if local.stop() else "Neo4j was not running.")


@db.command("status")
def server_status(json: Json = False) -> None:
    """Whether the local Neo4j is running, where, and how to sign in."""
    from kg_thesaurus.server import local

    row: dict[str, object] = {"running": False, "folder": str(local.folder())}
    if server := local.running():
        row |= {"running": True, "version": server.version, "pid": server.pid, "uri": server.uri}
        row |= {"browser": server.browser, "user": local.USER}
        row["password_file"] = str(local.password_file())
    if os.environ.get("NEO4J_URI"):
        output.note("NEO4J_URI is set, so other commands use that server, not this one.")
    if json:
        output.show([row], json)
    else:
        output.say("\n".join(f"{key.replace('_', ' ')}: {value}" for key, value in row.items()))
