"""kgt accept, reject, review and undo."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from kg_thesaurus.cli import output
from kg_thesaurus.cli.shared import Encoding, Name, opened
from kg_thesaurus.errors import UsageError
from kg_thesaurus.sources.reviews import read_decisions

app = Typer()
Pair = Annotated[list[str] | None, Argument(metavar="[A B]", help="Two words.")]
Sheet = Annotated[
    Path | None,
    Option("--file", metavar="FILE", help="A sheet of word1 and word2. A decision column wins."),
]


@app.command()
def accept(
    words: Pair = None,
    synonym: Annotated[bool, Option("--synonym", help="They mean the same.")] = False,
    file: Sheet = None,
    thesaurus: Name = None,
) -> None:
    """Put two words at the top of each other's lists. This outlives every sync."""
    _decide(thesaurus, words, file, "synonym" if synonym else "accept")


@app.command()
def reject(words: Pair = None, file: Sheet = None, thesaurus: Name = None) -> None:
    """Take two words out of each other's lists. This outlives every sync."""
    _decide(thesaurus, words, file, "reject")


@app.command()
def review(
    file: Annotated[Path, Argument(help="A sheet from `kgt export review`, with decisions.")],
    encoding: Encoding = None,
    thesaurus: Name = None,
) -> None:
    """Store the decisions in a sheet: accept, reject, synonym or clear."""
    _decide(thesaurus, None, file, None, encoding)


@app.command()
def undo(words: Pair = None, thesaurus: Name = None) -> None:
    """Take back the last accept, reject or review; or, given two words, the decision on them."""
    if words:
        _decide(thesaurus, words, None, None)
        return
    with opened(thesaurus) as source:
        output.say(
            f"Pairs put back in '{source.name}', in {source.database.place}: {source.undo()}."
        )


def _decide(
    name: str | None,
    words: list[str] | None,
    file: Path | None,
    decision: str | None,
    encoding: str | None = None,
) -> None:

    if len(words or ()) != (0 if file else 2):
        raise UsageError("Give two words, or a file. Put a phrase in quotes.")
    rows = read_decisions(file, decision, encoding) if file else []
    with opened(name) as source:
        changed = source.decide([(words[0], words[1], decision)] if words else rows)
        output.say(f"Pairs changed in '{source.name}', in {source.database.place}: {changed:,}.")
    if changed:
        output.note("`kgt undo` takes this back. The next sync updates the communities.")
