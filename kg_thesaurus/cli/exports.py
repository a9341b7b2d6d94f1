"""kgt export, restore, map and browse."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import kg_thesaurus as kgt
from kg_thesaurus.cli import output
from kg_thesaurus.cli.output import Terminal
from kg_thesaurus.cli.shared import Json, Name, Pos, Where, Yes, conditions, opened
from kg_thesaurus.cli.summary import summarise
from kg_thesaurus.cli.sync import Replace
from kg_thesaurus.options import Target

app = Typer()
Top = Annotated[
    int | None,
    Option(
        min=1,
        metavar="N",
        help="Only the best N terms, by termhood. In SKOS and rules, N concepts.",
    ),
]
Centre = Annotated[str | None, Argument(help="Default: the top communities.")]


@app.command()
def export(
    format_: Annotated[
        str,
        Argument(
            metavar="FORMAT",
            help="skos, solr, opensearch, elasticsearch, querqy, graphml, csv, review or backup.",
        ),
    ],
    out: Annotated[
        str,
        Option("--output", "-o", metavar="FILE", help="It may end in .gz or, for a sheet, .xlsx."),
    ] = "-",
    n: Annotated[
        int | None,
        Option(
            "-n",
            min=1,
            help="For each word. Default: 0 in rules, 5 in reviews, 10 in SKOS, else all.",
        ),
    ] = None,
    min_score: Annotated[
        float | None, Option(min=0, help="Default: 0.15 in rules from a whole corpus, else 0.")
    ] = None,
    top: Top = None,
    pos: Pos = None,
    base_uri: Annotated[str | None, Option(help="For skos. Default: urn:kgt:NAME:")] = None,
    draft: Annotated[
        bool, Option("--draft", help="For skos: add topics, and suggested parents and definitions.")
    ] = False,
    synonyms_path: Annotated[
        str | None, Option(help="For opensearch: name the file from `export solr`, not the rules.")
    ] = None,
    thesaurus: Name = None,
) -> None:
    """Write the thesaurus, with your curation, for another program.

    Example: kgt export solr -o synonyms.txt
    """
    with opened(thesaurus) as source:
        target = sys.stdout.buffer if out == "-" else out
        names = {"base_uri": base_uri, "synonyms_path": synonyms_path, "draft": draft}
        source.export(format_.lower(), target, n=n, min_score=min_score, top=top, pos=pos, **names)
    if out != "-":
        output.note(f"Wrote {out}")


@app.command()
def restore(
    file: Annotated[Path, Argument(help="From `kgt export backup`.")],
    replace: Replace = False,
    thesaurus: Annotated[
        str | None, Option("--thesaurus", "-t", metavar="NAME", help="Default: the name it had.")
    ] = None,
    yes: Yes = False,
    json: Json = False,
) -> None:
    """Load a backup, with its curation, into this server."""

    summarise(kgt.sync.restore(file, Target(thesaurus, replace), Terminal(yes=yes)), json)


@app.command("map")
def picture(
    word: Centre = None,
    out: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="It ends in .html, .svg or .png.")
    ] = Path("map.html"),
    n: Annotated[int, Option("-n", min=2, max=300, help="How many words.")] = 60,
    pictures: Annotated[
        int, Option(min=0, metavar="N", help="In HTML: how many more words get their own picture.")
    ] = 100,
    top: Top = None,
    pos: Pos = None,
    by: Annotated[
        str | None, Option(metavar="termhood|count", help="The best terms, or the most frequent.")
    ] = None,
    where: Where = None,
    thesaurus: Name = None,
) -> None:
    """Draw words and their links: as a page that works offline, or as a figure.

    Without a word, --top, --pos, --by and --where choose terms, and it draws their χ² network.
    """
    from kg_thesaurus.views import map as maps

    with opened(thesaurus) as source:
        maps.write_map(source, word, n, out, top, pos, pictures, by=by, where=conditions(where))
    output.say(f"Wrote {out}" + (". Open it in a web browser." if maps.is_page(out) else ""))


@app.command()
def browse(
    word: Centre = None,
    open_: Annotated[bool, Option("--open/--no-open", help="Open the link, too.")] = True,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Open Neo4j Browser on the server, with a query ready."""
    import webbrowser

    from kg_thesaurus.views import browser

    with opened(thesaurus) as source:
        invitation = browser.invite(source, word)
    if json:
        output.show([invitation._asdict()], json)
        return
    output.say(f"{invitation.url}\n\n{invitation.sign_in}\nThen run the query in the editor.")
    if invitation.config:
        output.say(f"To keep pictures small and rejected pairs out, run {invitation.config}")
        output.say(f"For colours, drop this file on the page: {invitation.style}")
    if open_:
        webbrowser.open(invitation.url)
