"""kgt serve and mcp."""

import os
from typing import Annotated

from typer import Option, Typer

from kg_thesaurus.cli import output
from kg_thesaurus.cli.shared import Author, Name
from kg_thesaurus.errors import InputError, import_extra

app = Typer()


@app.command()
def serve(
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Any but loopback needs a token in KGT_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 is any free port.")] = 8474,
    write: Annotated[
        bool | None,
        Option("--write/--read-only", help="Take decisions? Default: only on loopback."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A name by which other machines reach it. Repeatable."),
    ] = None,
    open_: Annotated[bool, Option("--open", help="Open the workbench in a web browser.")] = False,
    author: Author = None,
) -> None:
    """Serve every thesaurus over HTTP: a workbench for editors, and an API.

    Example: kgt serve --open
    """
    import webbrowser

    from kg_thesaurus.graph import connection
    from kg_thesaurus.service import access, http_server
    from kg_thesaurus.service import app as service

    rules = access.Access.on(host, os.environ.get("KGT_TOKEN"), write, allow_host or ())
    for module in ("fastapi", "httptools", "uvicorn"):
        import_extra(module, "serve")
    with (
        connection.Database.connect(output.Terminal()) as database,
        http_server.Listener(host, port) as listener,
    ):
        application = service.create(database, rules, author)
        output.note(f"The workbench is at {listener.url}/")
        output.note(f"The API is described at {listener.url}/openapi.json")
        mode = "It takes decisions" if rules.writable else "It is read-only"
        output.note(f"{mode}{', and needs the token' if rules.token else ''}. Ctrl+C stops it.")
        if open_:
            webbrowser.open(listener.url)
        listener.serve(application)


@app.command()
def mcp(
    write: Annotated[
        bool, Option("--write", help="Let the model decide, where no person has.")
    ] = False,
    author: Annotated[
        str, Option(metavar="NAME", help="Its decisions are signed `NAME (model)`.")
    ] = "assistant",
    thesaurus: Name = None,
) -> None:
    """Give a language model the lookups, retrieval and review as tools.

    It speaks the Model Context Protocol on standard input and output. Name it in your client.
    """
    for module in ("fastapi", "mcp"):
        import_extra(module, "mcp")
    import anyio

    from kg_thesaurus.graph import connection, header
    from kg_thesaurus.service import tools

    with connection.Database.connect(output.Terminal()) as database:
        try:
            thesaurus = header.choose_header(database, thesaurus).name
        except InputError:  # with several to choose from, each call names one
            if thesaurus is not None:
                raise
        anyio.run(tools.serve, tools.create(database, thesaurus, author, write=write))
