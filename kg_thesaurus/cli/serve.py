"""kgt serve."""

import os
from typing import Annotated

from typer import Option, Typer

from kg_thesaurus.cli import output
from kg_thesaurus.cli.shared import Author
from kg_thesaurus.errors import import_extra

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
