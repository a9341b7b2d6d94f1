"""The entry point: gather the commands, and turn errors into messages and exit statuses."""

import atexit
import gc
import importlib
import io
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from kg_thesaurus import __version__
from kg_thesaurus._runtime.workers import fewer_collections
from kg_thesaurus.cli import (
    admin,
    applications,
    curation,
    demo,
    documents,
    evaluate,
    exports,
    lookups,
    output,
    serve,
    sync,
    terms,
)
from kg_thesaurus.cli.hints import HINTS
from kg_thesaurus.errors import KgtError, UsageError

app = typer.Typer(
    name="kgt",
    help="Turn documents or hit counts into a related-terms thesaurus in Neo4j. Try `kgt demo`.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(sync.app, name="sync")
for module in (terms, lookups, curation, exports, serve, applications, demo, admin):
    app.add_typer(module.app)
app.add_typer(documents.app, name="documents")
app.add_typer(curation.term, name="term")
app.add_typer(evaluate.app, name="evaluate")
app.add_typer(admin.db, name="db")


def _version(asked: bool) -> None:
    if asked:
        output.say(f"kgt {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    _import_driver()


def _import_driver() -> None:
    """Import Neo4j's driver without pandas and Arrow, which would take it half a second more.

    It wants them only to accept their values as parameters, and no command passes any. Python
    refuses to import a module whose entry in `sys.modules` is None.
    """
    unneeded = {"pandas", "pyarrow"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(unneeded))  # type: ignore[arg-type]
    try:
        importlib.import_module("neo4j")
    finally:
        for name in unneeded:
            del sys.modules[name]


def run() -> None:
    """Run the command in sys.argv."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    atexit.register(gc.freeze)  # spares the collector a last pass over all that numba has made
    try:
        with _exit_on_signals(), fewer_collections(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: output.note(f"Warning: {message}")
            app(prog_name="kgt")
    except SystemExit as ending:
        if ending.code == 130:
            output.note("Interrupted. Running the command again is safe.")
        raise
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (KgtError, OSError, MemoryError) as error:
        output.note(f"Error: {_describe(error)}")
        sys.exit(2 if isinstance(error, UsageError) else 1)


@contextmanager
def _exit_on_signals() -> Iterator[None]:
    """Let `kill`, or a terminal that closes, end a command as Ctrl-C does: after its clean-up."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    fatal = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _describe(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory. Raise --min-count, or use less text."
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        cause = (
            error.strerror or f"A file could not be written, perhaps for lack of space ({error})"
        )
        return f"{place}{cause}. Running the command again is safe."
    return error.worded(HINTS) if isinstance(error, KgtError) else str(error)
