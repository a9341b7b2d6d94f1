"""kgt terms, definitions, concept, hierarchy, concordance and annotate."""

import io
import os
import sys
from itertools import groupby
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from kg_thesaurus.cli import output
from kg_thesaurus.cli.shared import Encoding, Json, Name, Pos, Where, Word, conditions, opened
from kg_thesaurus.sources import files
from kg_thesaurus.sources.formats import FORMATS, Reading
from kg_thesaurus.sources.readers.by_format import read_documents

app = Typer()
_STANDINGS: dict[str | None, str] = {"suggested": " ?", "decided": " ✓"}
CONTEXT_CELLS = 40  # on each side of the word


@app.command()
def terms(
    n: Annotated[
        int | None, Option("-n", min=1, help="How many. Default: 50, or 10 for each group.")
    ] = None,
    pos: Pos = None,
    where: Where = None,
    compare: Annotated[
        str | None, Option(metavar="FIELD", help="The distinctive terms for each of its values.")
    ] = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """The field's terms, the best first.

    Example: kgt terms -n 500 --pos noun --where year=2020
    """
    with opened(thesaurus) as source:
        found = source.terms(
            n or (10 if compare else 50), pos, where=conditions(where), compare=compare
        )
    columns = ("group", "word", "keyness", "termhood", "count", "documents", "pos")
    output.show(found, json, columns, "There are no such terms.")


@app.command()
def definitions(
    word: Annotated[str | None, Argument(help="Default: every word that has one.")] = None,
    sure: Annotated[bool, Option("--sure", help="Only those that are safe unreviewed.")] = False,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """What words mean, in the text's own words or an editor's."""
    with opened(thesaurus) as source:
        found = source.definitions(word, sure=sure)
    if json or not found:
        output.show(found, json, empty="There is no such definition.")
        return
    for one in found:
        place = f"{Path(one.file).name} {one.document}".strip() if one.file else "decided"
        output.say(f"{one.word}  ({one.confidence:.2f}, {place})\n  {one.definition}")


@app.command()
def concept(word: Word, thesaurus: Name = None, json: Json = False) -> None:
    """The whole record of each concept that a word is a label of."""
    with opened(thesaurus) as source:
        records = source.concept(word)
    if json:
        output.show(records, json)
        return
    for one in records:
        rows = [
            ("deprecated", "yes" if one.deprecated else ""),
            ("replaced by", ", ".join(one.replaced_by)),
            *((label.kind, f"{label.text} ({label.language or '-'})") for label in one.labels),
            ("definition", one.definition),
            *((remark.kind, remark.value) for remark in (*one.notes, *one.matches)),
            ("broader", ", ".join(one.broader)),
            ("narrower", ", ".join(one.narrower)),
        ]
        output.say(f"{one.word}  <{one.uri}>")
        for name, value in rows:
            if value:
                output.say(f"  {name:<12} {output.cell(value)}")


@app.command()
def hierarchy(
    word: Annotated[str | None, Argument(help="Default: the whole tree.")] = None,
    top: Annotated[
        int | None, Option(min=1, metavar="N", help="The best N concepts, and those above them.")
    ] = None,
    sure: Annotated[bool, Option("--sure", help="Only sure and decided links.")] = False,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """The tree of concepts, by topic. A ? marks a link that is only suggested, and ✓ a decided one.

    Example: kgt hierarchy --top 200
    """
    with opened(thesaurus) as source:
        branches = source.hierarchy(word, top=top, sure=sure)
    if json:
        output.show(branches, json)
        return
    for topic, own in groupby(branches, lambda branch: branch.topic):
        lines = (f"{'  ' * (b.depth + 1)}{b.word}{_STANDINGS.get(b.standing, '')}" for b in own)
        output.say("\n".join([f"[{topic or 'no topic'}]", *lines]))


@app.command()
def concordance(
    word: Word,
    n: Annotated[int, Option("-n", min=1, help="How many sentences.")] = 20,
    where: Where = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """A word, or any phrase as it is written, in its contexts, with their documents."""
    from rich import cells

    with opened(thesaurus) as source:
        lines = source.concordance(word, n, where=conditions(where))
    if json or not lines:
        output.show(lines, json, empty=f"The text does not use '{word}'.")
        return
    for line in lines:
        left = cells.set_cell_size(line.left[::-1], CONTEXT_CELLS)[::-1]
        right = cells.set_cell_size(f"[{line.word}]{line.right}", CONTEXT_CELLS + 15)
        output.say(f"{left}{right}  {Path(line.file).name} {line.document}".rstrip())


@app.command()
def annotate(
    source: Annotated[str, Argument(metavar="FILE_OR_TEXT", help="Or - for standard input.")],
    nested: Annotated[bool, Option("--nested", help="Also the terms inside longer ones.")] = False,
    encoding: Encoding = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """The terms in any text, with their offsets in characters.

    In a file that is not plain text, the offsets are into the prose that kgt reads from it.
    """
    text = _text(source, encoding)
    with opened(thesaurus) as opened_:
        output.show(opened_.annotate(text, nested=nested), json, empty="It has no terms.")


def _text(source: str, encoding: str | None) -> str:
    if source == "-":
        return io.TextIOWrapper(
            sys.stdin.buffer, encoding or "utf-8-sig", "replace", newline=""
        ).read()
    path, reading = Path(source), Reading(encoding=encoding)
    if not os.path.isfile(source) and (" " in source or files.extension(path) not in FORMATS):
        return source
    if reading.format_of(path) != "text":
        return "\n\n".join(document.text for document in read_documents(path, reading))
    files.check_size(path, whole=True)
    with files.open_text(path, encoding, newline="") as file:
        return file.read()
