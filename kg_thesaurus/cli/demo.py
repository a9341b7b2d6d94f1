"""kgt demo."""

from typer import Typer

from kg_thesaurus import sync
from kg_thesaurus._runtime.imports import deferred
from kg_thesaurus.cli import output
from kg_thesaurus.cli.lookups import RELATED_COLUMNS
from kg_thesaurus.cli.output import Terminal
from kg_thesaurus.cli.shared import Json, Name, opened
from kg_thesaurus.cli.summary import summarise
from kg_thesaurus.options import Target

with deferred():
    from kg_thesaurus.sources import demo as text

app = Typer()


@app.command()
def demo(thesaurus: Name = None, json: Json = False) -> None:
    """Build the thesaurus `demo` from numpy's and scipy's docstrings, and show some lookups."""

    progress, name = Terminal(), text.NAME if thesaurus is None else thesaurus
    with progress.stage("Collecting docstrings"):
        path = text.write_corpus()
    summary = sync.corpus([path], target=Target(name), progress=progress)
    if not json:
        with opened(name) as source:
            for word in ("eigenvalue", "median"):
                output.say(f"\n$ kgt related {word} -n 6")
                output.show(source.related(word, 6), json, RELATED_COLUMNS)
            output.say(f"\n$ kgt community sine\n{', '.join(source.community('sine').words)}\n")
    summarise(summary, json)
