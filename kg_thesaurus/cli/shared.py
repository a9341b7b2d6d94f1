"""Options that several commands take, and opening a thesaurus for one."""

from typing import Annotated

from typer import Argument, Option

import kg_thesaurus as kgt
from kg_thesaurus.cli.output import Terminal
from kg_thesaurus.errors import UsageError

Name = Annotated[
    str | None,
    Option(
        "--thesaurus",
        "-t",
        metavar="NAME",
        help="The thesaurus. Default: `default`, or for a lookup the only one.",
    ),
]
Author = Annotated[
    str | None, Option(metavar="NAME", help="Who decides. Default: KGT_AUTHOR, or your login name.")
]
Json = Annotated[bool, Option("--json", help="Print an array of objects.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Go ahead without asking.")]
Encoding = Annotated[
    str | None,
    Option(help="The files' encoding. Default: as declared, or detected."),
]
Word = Annotated[str, Argument(help="A word or phrase, in any of its forms.")]
Other = Annotated[str, Argument(help="Another word or phrase.")]
TextColumn = Annotated[
    list[str] | None, Option(help="The column, key or path (posts.body) with the text. Repeatable.")
]
Alpha = Annotated[float, Option(min=0.001, help="How much ck favours dependencies.")]
Pos = Annotated[
    str | None,
    Option(help="Only noun, name, verb, adjective or adverb; or several, with commas between."),
]
Where = Annotated[
    list[str] | None,
    Option(metavar="FIELD=VALUE", help="Only in these documents. May be repeated."),
]
Most = Annotated[int, Option("-n", min=1, help="How many words.")]


def opened(name: str | None, author: str | None = None, *, yes: bool = False) -> "kgt.Thesaurus":
    """Open a thesaurus that reports to the terminal."""
    return kgt.Thesaurus.open(name, Terminal(yes=yes), author=author)


def conditions(where: list[str] | None) -> dict[str, list[str]]:
    """The values that --where gives for each field."""
    found: dict[str, list[str]] = {}
    for item in where or ():
        field, equals, value = item.partition("=")
        if not equals:
            raise UsageError(f"A condition is given as FIELD=VALUE, not as '{item}'.")
        found.setdefault(field.strip(), []).append(value)
    return found
