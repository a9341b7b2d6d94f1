"""kgt evaluate ..."""

from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer
from typer.core import TyperGroup

import kg_thesaurus as kgt
from kg_thesaurus.cli import output
from kg_thesaurus.cli.shared import Alpha, Encoding, Json, Most, Name, opened
from kg_thesaurus.errors import UsageError
from kg_thesaurus.sources.gold import read_category_names, read_gold
from kg_thesaurus.sources.judgements import read_judgements, read_queries
from kg_thesaurus.sources.search.settings import Search


class _GoldByDefault(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        is_file = args[0] not in self.commands and ("." in args[0] or Path(args[0]).exists())
        return super().resolve_command(ctx, ["gold", *args] if is_file else args)


app = Typer(
    cls=_GoldByDefault,
    help="Score a thesaurus, or run the papers' experiments. `kgt evaluate FILE` means `gold`.",
    no_args_is_help=True,
)
Measures = Annotated[
    list[str] | None, Option("--measure", help="Instead of the usual ones. May be repeated.")
]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Draw a plot: .png, .svg or .pdf.")]


@app.command()
def gold(
    file: Annotated[Path, Argument(help="word1, word2, score; word1, word2; or group, word.")],
    n: Most = 10,
    measure: Measures = None,
    encoding: Encoding = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Score the thesaurus against your own pairs or groups, with coverage."""
    from kg_thesaurus.evaluation import own_gold

    wanted = read_gold(file, encoding)
    _run(thesaurus, json, lambda source: own_gold.evaluate(source, wanted, measure or (), n))


@app.command()
def categories(
    measure: Measures = None, plot: Plot = None, thesaurus: Name = None, json: Json = False
) -> None:
    """The first paper's Tables 11, 12, 15 and 17, with gold from the corpus's categories."""
    from kg_thesaurus.evaluation import first_paper

    _run(
        thesaurus,
        json,
        lambda s: first_paper.on_categories(s.corpus_view(), measure or ()),
        plot,
        "cluster_counts",
    )


@app.command("thesaurus")
def existing(
    file: Annotated[Path, Argument(help="The gold thesaurus: rows of group, word.")],
    flat: Annotated[
        Path | None, Option(metavar="FILE", help="Another such thesaurus, to compete.")
    ] = None,
    measure: Measures = None,
    plot: Plot = None,
    encoding: Encoding = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """The first paper's Tables 13, 14, 16 and 17. A loaded taxonomy competes too."""
    from kg_thesaurus.evaluation import first_paper

    wanted, rival = read_gold(file, encoding), read_gold(flat, encoding) if flat else None

    def experiment(source: "kgt.Thesaurus") -> list[Any]:
        return first_paper.on_thesaurus(source.corpus_view(), wanted, measure or (), rival)

    _run(thesaurus, json, experiment, plot, "cluster_counts")


@app.command()
def search(
    queries: Annotated[Path, Argument(help="TREC topics, or rows of id and text.")],
    qrels: Annotated[Path, Argument(help="TREC judgements, or rows of query, doc and grade.")],
    engine: Annotated[
        str | None, Option(help="opensearch, elasticsearch or solr. Default: a built-in BM25.")
    ] = None,
    url: Annotated[str | None, Option(help="The engine's index or core.")] = None,
    field: Annotated[str | None, Option(help="The field to search. Default: text.")] = None,
    id_field: Annotated[
        str | None, Option(help="The field that the judgements name. Default: the engine's id.")
    ] = None,
    encoding: Encoding = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Whether expansion helps on your own judgements: before and after, and the queries most hurt.

    Example: kgt evaluate search queries.tsv qrels.tsv
    """
    from kg_thesaurus.evaluation import retrieval

    if not engine and (url or field or id_field):
        raise UsageError("--url, --field and --id-field need --engine.")
    asked, judged = read_queries(queries, encoding), read_judgements(qrels, encoding)
    own = Search(engine or "", url, field) if engine else None
    _run(thesaurus, json, lambda source: retrieval.evaluate(source, asked, judged, own, id_field))


@app.command()
def timing(plot: Plot = None, thesaurus: Name = None, json: Json = False) -> None:
    """The first paper's time of clustering against size, up to its 4,029 words."""
    from kg_thesaurus.evaluation import first_paper

    _run(thesaurus, json, lambda source: first_paper.timing(source.corpus_view()), plot, "times")


@app.command()
def coverage(
    file: Annotated[Path, Argument(help="Synonyms: rows of word1, word2 or of group, word.")],
    measure: Measures = None,
    alpha: Alpha = 2.0,
    plot: Plot = None,
    encoding: Encoding = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """The second paper's coverage curves: synonyms against random pairs."""
    from kg_thesaurus.evaluation import second_paper

    synonyms = read_gold(file, encoding)

    def experiment(source: "kgt.Thesaurus") -> list[Any]:
        return second_paper.coverage(source.corpus_view(alpha), synonyms, measure or ())

    _run(thesaurus, json, experiment, plot, "coverage")


@app.command()
def classification(
    names: Annotated[
        Path | None, Option(metavar="FILE", help="Rows of category, name, if categories are codes.")
    ] = None,
    measure: Measures = None,
    alpha: Alpha = 2.0,
    plot: Plot = None,
    encoding: Encoding = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """The second paper's category accuracy and precision-recall curves, on the labelled corpus."""
    from kg_thesaurus.evaluation import second_paper

    named = read_category_names(names, encoding) if names else None

    def experiment(source: "kgt.Thesaurus") -> list[Any]:
        return second_paper.classification(
            source.corpus_view(alpha), source.expander(), named, measure or ()
        )

    _run(thesaurus, json, experiment, plot, "precision_recall")


def _run(
    name: str | None,
    as_json: bool,
    experiment: Callable[["kgt.Thesaurus"], list[Any]],
    plot: Path | None = None,
    drawing: str = "",
) -> None:

    from kg_thesaurus._runtime import compiled
    from kg_thesaurus.evaluation import plots

    draw = plots.plotter(plot, getattr(plots, drawing)) if plot else None
    with opened(name) as source, compiled.announced(source.progress):
        rows = experiment(source)
    if draw:
        draw(rows, source.name)
    if as_json:
        output.show(rows, as_json)
        return
    for title, table in groupby(rows, key=lambda row: row["table"]):
        output.say(f"\n{title}")
        output.show(
            ({k: v for k, v in r.items() if k not in ("table", "curve")} for r in table), False
        )
