"""Write docs/commands.md from the commands' own help: python scripts/document_commands.py"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from kg_thesaurus.cli.main import app

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"
HEAD = """# Commands

This page is generated from `--help`. With `--json`, a command prints an array of objects on
standard output. Progress and notes go to standard error. The exit status is 0 for success, 1 for a
failure or an unknown word, 2 for misuse and 130 after Ctrl-C.
"""


def sections(command: Any, name: str, parent: Any = None) -> Iterator[str]:
    context = typer.Context(command, parent, name, terminal_width=100, max_content_width=100)
    yield f"\n## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for child_name, child in getattr(command, "commands", {}).items():
        yield from sections(child, child_name, context)


def render() -> str:
    return HEAD + "".join(sections(typer.main.get_command(app), "kgt"))


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
