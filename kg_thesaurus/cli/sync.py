"""kgt sync ..."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option, Typer

import kg_thesaurus as kgt
from kg_thesaurus.cli.output import Terminal
from kg_thesaurus.cli.shared import Encoding, Json, Name, TextColumn, Yes
from kg_thesaurus.cli.summary import summarise
from kg_thesaurus.errors import UsageError
from kg_thesaurus.options import ClusterOptions, Scope, Target
from kg_thesaurus.sources.inputs import STDIN, checked_paths
from kg_thesaurus.sources.lists import read_words

app = Typer(invoke_without_command=True)

Replace = Annotated[
    bool, Option("--replace", help="Allow other sources, or the loss of most of its words.")
]
Clear = Annotated[
    list[str] | None,
    Option(metavar="SETTING", help="Forget a setting, such as stop-words, clustering or all."),
]
Drop = Annotated[
    list[str] | None,
    Option(metavar="SOURCE", help="Take out one of `kgt sources`, with its documents. Repeatable."),
]
Measure = Annotated[
    str | None, Option(help="Rank the lists by this measure; see `kgt similarity`. Default: score.")
]
Weight = Annotated[
    str | None, Option(metavar="score|chi2|none", help="The edge weight for clustering.")
]
Clusters = Annotated[
    int | None, Option(min=1, metavar="K", help="Make K communities. Default: stop by itself.")
]
Plain = Annotated[
    bool, Option("--plain", help="Cluster as the paper does: unweighted, unrefined, one level.")
]


def _file(help_: str) -> object:
    return Option(metavar="FILE", help=help_)


def _target(
    name: str | None, replace: bool, measure: str | None, clear: list[str] | None, *clustering: Any
) -> Target:
    return Target(name, replace, ClusterOptions(*clustering), measure, tuple(clear or ()))


@app.callback()
def again(
    context: Context,
    drop: Drop = None,
    clear: Clear = None,
    replace: Replace = False,
    thesaurus: Name = None,
    yes: Yes = False,
    json: Json = False,
) -> None:
    """Build or update a thesaurus. By itself, it repeats the last sync.

    Sources and settings carry over from one sync to the next, until you change or --clear them.
    """
    if context.invoked_subcommand is None:
        target = Target(thesaurus, replace, clear=tuple(clear or ()))
        summarise(kgt.sync.again(target, Terminal(yes=yes), drop=drop or ()), json)
    elif drop or clear or replace or thesaurus is not None or yes or json:
        raise UsageError(f"Put the options after `{context.invoked_subcommand}`.")


@app.command()
def corpus(
    paths: Annotated[
        list[str] | None,
        Argument(
            metavar="[PATH...]", help="Files, folders, or - for stdin. Default: as last time."
        ),
    ] = None,
    add: Annotated[
        bool, Option("--add", help="Keep the earlier sources, and store these documents.")
    ] = False,
    drop: Drop = None,
    exclude: Annotated[
        list[str] | None,
        Option(metavar="GLOB", help="Leave out these files or subfolders, as '*.txt'. Repeatable."),
    ] = None,
    cypher: Annotated[
        str | None, Option(metavar="QUERY", help="Read the documents that this finds in Neo4j.")
    ] = None,
    link_documents: Annotated[
        bool | None, Option(help="Keep MENTIONS from the query's nodes to their words.")
    ] = None,
    terms: Annotated[Path | None, _file("Relate only these words and phrases.")] = None,
    min_count: Annotated[
        int | None, Option(min=1, metavar="N", help="Leave out rarer words. Default: by size.")
    ] = None,
    stop_words: Annotated[Path | None, _file("Words to leave out.")] = None,
    protect: Annotated[Path | None, _file("Terms to keep whole and as written.")] = None,
    variants: Annotated[Path | None, _file("A table of variant and preferred.")] = None,
    tokenised: Annotated[
        bool, Option("--tokenised", "--tokenized", help="One sentence a line, split by spaces.")
    ] = False,
    phrases: Annotated[bool | None, Option(help="Find multi-word terms. Default: yes.")] = None,
    language: Annotated[
        str | None, Option(help="The tag of the text that is not Japanese. Default: detected.")
    ] = None,
    context: Annotated[
        str | None,
        Option(metavar="document|sentence", help="With --terms: where words occur together."),
    ] = None,
    format_: Annotated[
        str | None,
        Option("--format", help="Such as text, lines, html, rst or table. Default: by name."),
    ] = None,
    text_column: TextColumn = None,
    encoding: Encoding = None,
    encoder: Annotated[
        str | None,
        Option(
            metavar="NAME|FOLDER|none", help="A pretrained encoder. Default: MiniLM, for English."
        ),
    ] = None,
    wordnet: Annotated[
        bool | None,
        Option(help="Use WordNet for English relations. Default: yes, unless the encoder is none."),
    ] = None,
    skip_unreadable: Annotated[
        bool, Option("--skip-unreadable", help="Go on without the files that cannot be read.")
    ] = False,
    workers: Annotated[int | None, Option(min=1, help="Default: one for each core.")] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Analyse and count on a Dask cluster.")
    ] = None,
    measure: Measure = None,
    weight: Weight = None,
    clusters: Clusters = None,
    plain: Plain = False,
    clear: Clear = None,
    replace: Replace = False,
    thesaurus: Name = None,
    yes: Yes = False,
    json: Json = False,
) -> None:
    """Documents to a clustered thesaurus.

    Reads text, HTML, Markdown, MDX, notebooks, reStructuredText, AsciiDoc, LaTeX, subtitles, RIS,
    PubMed, JSON, CSV, Excel, Parquet, PDF, Word, PowerPoint and EPUB, also compressed.

    Example: kgt sync corpus docs/ --stop-words stop.txt
    """
    if add and not paths and cypher is None:
        raise UsageError("--add needs paths, - for standard input, or --cypher.")
    files = {"terms": terms, "stop_words": stop_words, "protected": protect, "variants": variants}
    words = kgt.sync.WordSettings(
        min_count=min_count,
        language=language,
        tokenised=tokenised or None,
        phrases=phrases,
        context=context,
    )
    reading = kgt.sync.Reading(format_, encoding, text_column, exclude)
    lists = {name: path for name, path in files.items() if path}
    options = kgt.sync.CorpusOptions(
        words, reading, skip_unreadable, workers, scheduler, lists, encoder, wordnet
    )
    target = _target(thesaurus, replace, measure, clear, weight, clusters, plain or None)
    given = [path if path == STDIN else Path(path) for path in checked_paths(paths or ())]
    sources: Any = {
        "add": add,
        "cypher": cypher,
        "link_documents": link_documents,
        "drop": drop or (),
    }
    summarise(kgt.sync.corpus(given, options, target, Terminal(yes=yes), **sources), json)


@app.command()
def counts(
    file: Annotated[Path, Argument(help="CSV, TSV or Excel: word1, word2, count; or square.")],
    documents: Annotated[
        float | None, Option(min=1, metavar="N", help="How many were counted, for pmi and t-test.")
    ] = None,
    encoding: Encoding = None,
    measure: Measure = None,
    weight: Weight = None,
    clusters: Clusters = None,
    plain: Plain = False,
    clear: Clear = None,
    replace: Replace = False,
    thesaurus: Name = None,
    yes: Yes = False,
    json: Json = False,
) -> None:
    """A table of pair counts to a clustered thesaurus.

    Example: kgt sync counts examples/hit-counts.csv --plain
    """
    target = _target(thesaurus, replace, measure, clear, weight, clusters, plain or None)
    summary = kgt.sync.counts(
        file, target, Terminal(yes=yes), encoding=encoding, documents=documents
    )
    summarise(summary, json)


@app.command()
def search(
    words_file: Annotated[Path, Argument(help="One word or phrase a line.")],
    engine: Annotated[
        str, Option(help="opensearch, elasticsearch, solr, mediawiki, wikipedia, pubmed or json.")
    ],
    url: Annotated[
        str | None, Option(help="The index, core or api.php; for json, a template with {query}.")
    ] = None,
    field: Annotated[str | None, Option(help="The field to search. Default: the engine's.")] = None,
    language: Annotated[str, Option(help="Which Wikipedia.")] = "en",
    count_path: Annotated[
        str | None, Option(help="For json: where the count is, such as hits.total.")
    ] = None,
    spice: Annotated[
        list[str] | None, Option(help="A word to add to every query. May be repeated.")
    ] = None,
    contact: Annotated[
        str | None, Option(envvar="KGT_CONTACT", help="Your e-mail or page, for the User-Agent.")
    ] = None,
    rate: Annotated[float | None, Option(help="Requests a second. Default: the engine's.")] = None,
    budget: Annotated[int | None, Option(min=0, help="Stop after this many requests.")] = None,
    timeout: Annotated[
        float | None, Option(help="Seconds to wait for a reply. Default: 60.")
    ] = None,
    refresh: Annotated[bool, Option("--refresh", help="Ask for every count again.")] = False,
    max_age: Annotated[
        float | None, Option(min=0, metavar="DAYS", help="Ask again for older counts.")
    ] = None,
    documents: Annotated[
        float | None, Option(min=1, metavar="N", help="The engine's size, for pmi and t-test.")
    ] = None,
    encoding: Encoding = None,
    measure: Measure = None,
    weight: Weight = None,
    clusters: Clusters = None,
    plain: Plain = False,
    clear: Clear = None,
    replace: Replace = False,
    thesaurus: Name = None,
    yes: Yes = False,
    json: Json = False,
) -> None:
    """A search engine's hit counts to a clustered thesaurus.

    KGT_SEARCH_KEY, or KGT_SEARCH_USER and KGT_SEARCH_PASSWORD, go only to KGT_SEARCH_SERVER.

    Example: kgt sync search words.txt --engine opensearch --url http://localhost:9200/articles
    """
    source = kgt.sync.Search(
        engine=engine,
        url=url,
        field=field,
        language=language,
        count_path=count_path,
        spice=tuple(spice) if spice else None,
        contact=contact,
        rate=rate,
        budget=budget,
        timeout=timeout,
        max_age=0 if refresh else max_age,
        documents=documents,
    )
    target = _target(thesaurus, replace, measure, clear, weight, clusters, plain or None)
    summarise(
        kgt.sync.search(words_file, source, target, Terminal(yes=yes), encoding=encoding), json
    )


@app.command("clusters")
def recluster(
    community: Annotated[str | None, Option(metavar="ID", help="Only this community.")] = None,
    word: Annotated[str | None, Option(help="Only this word and its list.")] = None,
    words: Annotated[Path | None, _file("Only these words.")] = None,
    weight: Weight = None,
    clusters: Clusters = None,
    plain: Plain = False,
    linkage: Annotated[
        str | None, Option(metavar="average|single|complete", help="A baseline; needs --clusters.")
    ] = None,
    density: Annotated[
        float | None, Option(help="First cut weak edges, down to this share of all pairs.")
    ] = None,
    clear: Clear = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Export a subgraph, cluster it by Newman's method, and write the labels back.

    Example: kgt sync clusters --weight chi2 --clusters 9
    """
    if sum(choice is not None for choice in (community, word, words)) > 1:
        raise UsageError("Give only one of --community, --word and --words.")
    scope = Scope(community, word, tuple(read_words(words)) if words else ())
    clustering = ClusterOptions(weight, clusters, plain or None, linkage, density)
    target = Target(thesaurus, clustering=clustering, clear=tuple(clear or ()))
    summarise(kgt.sync.clusters(target, scope, Terminal()), json)


@app.command()
def dependencies(
    paths: Annotated[
        list[Path] | None, Argument(help="CoNLL-U files or folders. Default: parse a sample.")
    ] = None,
    sample: Annotated[int, Option(min=1, help="How many sentences of the corpus to parse.")] = 5000,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Add the dependencies that the measures ck and lin-triples need."""
    summary = kgt.sync.dependencies(paths or (), Target(thesaurus), Terminal(), sentences=sample)
    summarise(summary, json)


@app.command()
def taxonomy(
    source: Annotated[
        str, Argument(help="`wordnet`, its folder, a SKOS file, or a table of child and parent.")
    ],
    encoding: Encoding = None,
    replace: Replace = False,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Load a taxonomy and link the words to it, for the measures depth and link.

    Example: kgt sync taxonomy wordnet
    """
    summarise(
        kgt.sync.taxonomy(source, Target(thesaurus, replace), Terminal(), encoding=encoding), json
    )
