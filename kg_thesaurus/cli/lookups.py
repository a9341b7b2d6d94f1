"""The commands that read a thesaurus."""

import json as json_module
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from kg_thesaurus.cli import output
from kg_thesaurus.cli.curation import store
from kg_thesaurus.cli.output import Terminal, cell
from kg_thesaurus.cli.shared import Alpha, Author, Encoding, Json, Most, Name, Other, Word, opened
from kg_thesaurus.errors import KgtError, UsageError
from kg_thesaurus.graph import queries
from kg_thesaurus.sources import files

app = Typer()
RELATED_COLUMNS = ("word", "score", "chi2", "count", "similarity", "decision")


@app.command()
def related(
    word: Word,
    n: Most = 10,
    by: Annotated[str, Option(help="score, chi2, similarity, or any other measure.")] = "score",
    sense: Annotated[int | None, Option(min=1, help="Only this sense; see `kgt senses`.")] = None,
    alpha: Alpha = 2.0,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """A word's related words.

    Example: kgt related printer -n 5 --by similarity
    """
    with opened(thesaurus) as source:
        items = source.related(word, n, by, sense, alpha=alpha)
    output.show(items, json, RELATED_COLUMNS, f"'{word}' has no related words of that kind.")


@app.command()
def relations(
    word: Annotated[str | None, Argument(help="Default: every word.")] = None,
    relation: Annotated[
        str | None,
        Option(
            "--as", metavar="RELATION", help="abbreviation, variant, synonym, broader or opposite."
        ),
    ] = None,
    sure: Annotated[bool, Option("--sure", help="Only the sure and the decided.")] = False,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """How words relate, and why. word2 is the full form, the preferred term or the broader one."""
    with opened(thesaurus) as source:
        found = source.relations(word, relation=relation, sure=sure)
    columns = ("word1", "relation", "word2", "confidence", "sure", "reason")
    output.show(found, json, columns, "There are no such relations.")


@app.command()
def senses(word: Word, thesaurus: Name = None, json: Json = False) -> None:
    """A word's related words, divided by meaning."""
    with opened(thesaurus) as source:
        found = source.senses(word)
    output.show(found, json, ("sense", "words"), f"'{word}' has no related words.")


@app.command()
def similarity(
    word: Word,
    other: Other,
    measure: Annotated[
        str | None, Option(help="One measure, or `all`. Default: score, similarity and chi2.")
    ] = None,
    alpha: Alpha = 2.0,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Score any pair of words.

    Measures: score, similarity, chi2, pmi, jaccard, dice, t-test, cosine, vector-dice,
    vector-jaccard, overlap, lin, lin-triples, cooccur1, cooccur2, ck, depth, link.
    """
    with opened(thesaurus) as source:
        output.show(source.similarity(word, other, measure, alpha=alpha), json)


@app.command()
def explain(
    word: Word,
    other: Other,
    examples: Annotated[int, Option(min=0, help="How many sentences to quote.")] = 3,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Why two words are related: counts, shared contexts and example sentences."""
    with opened(thesaurus) as source:
        why = source.explain(word, other, examples)
    if json:
        output.show([why], json)
        return
    lines: dict[str, Any] = {
        f"{why.unit.capitalize()} with {why.word1}": why.count1,
        f"{why.unit.capitalize()} with {why.word2}": why.count2,
        "With both": why.count,
        "Expected by chance": why.expected,
        "χ²": why.chi2,
        "Similarity": why.similarity,
        "Score": why.score,
        "Your decision": why.decision,
        "Shared contexts": " | ".join(why.contexts) or None,
    }
    for label, value in lines.items():
        if value is not None:
            output.say(f"{label}: {cell(value)}")
    if why.examples:
        apart = "No sentence counts for both. Each by itself:"
        output.say(f"\n{'Together:' if why.examples[0].together else apart}")
    for example in why.examples:
        place = ", ".join(filter(None, (example.file, example.document)))
        output.say(f"\n  {example.sentence}\n    {place}")


@app.command()
def path(word: Word, other: Other, thesaurus: Name = None, json: Json = False) -> None:
    """The strongest chain of up to 12 steps from one word to another."""
    with opened(thesaurus) as source:
        if not (steps := source.path(word, other)):
            raise KgtError(f"No chain of up to 12 steps joins '{word}' and '{other}'.")
    output.show(steps, json)


@app.command()
def community(
    word: Annotated[str, Argument(help="A word, or a community's id.")],
    name: Annotated[
        str | None, Option(metavar="TEXT", help="Give it this name. An empty one removes it.")
    ] = None,
    author: Author = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """A word's smallest community."""
    if name is not None:
        store(thesaurus, author, json, lambda source: source.name_community(word, name))
        return
    with opened(thesaurus) as source:
        found = source.community(word)
    if json:
        output.show([found], json)
    else:
        output.say(
            f"{' > '.join([*(found.within or ()), found.name or found.label])}  [{found.id}]"
        )
        output.say(f"{found.size:,} words: {', '.join(found.words)}")


@app.command()
def communities(
    depth: Annotated[
        int | None, Option(min=1, help="Down to this level. Default: 2, or all with --json.")
    ] = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """The tree of communities."""
    with opened(thesaurus) as source:
        tree = source.communities(depth or (None if json else 2))
    rows = (
        {
            "id": c.id,
            "size": c.size,
            "community": "· " * (c.level - 1) + (c.name or _caption(c.label, c.words)),
        }
        for c in tree
    )
    output.show(tree if json else rows, json)


def _caption(label: str, words: list[str]) -> str:
    return ", ".join(words) if 0 < len(words) <= 10 else label


@app.command()
def expand(
    query: Annotated[str | None, Argument(help="What a user typed.")] = None,
    queries: Annotated[
        Path | None, Option(metavar="FILE", help="One query a line. A result a line comes out.")
    ] = None,
    n: Annotated[
        int | None, Option("-n", min=0, help="At most so many terms for each word.")
    ] = None,
    format_: Annotated[
        str, Option("--format", metavar="table|json|lucene|opensearch", help="What to print.")
    ] = "table",
    field: Annotated[str, Option(help="The field to search, for opensearch.")] = "text",
    encoding: Encoding = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Add weighted terms to a query, and say where each came from.

    Example: kgt expand "river bank" --format lucene
    """
    if format_ not in ("table", "json", "lucene", "opensearch"):
        raise UsageError(f"--format may be table, json, lucene or opensearch, not '{format_}'.")
    if (query is None) == (queries is None):
        raise UsageError("Give a query, or --queries FILE.")
    texts = [query or ""]
    if queries:
        with files.open_text(queries, encoding) as lines:
            texts = [line for line in files.lines(lines, queries) if line.strip()]
    with opened(thesaurus) as source:
        for text in texts:
            if format_ == "lucene":
                output.say(source.lucene_query(text, n))
            elif format_ == "opensearch":
                output.print_json(source.opensearch_query(text, field, n))
            else:
                output.show(
                    source.expand(text, n),
                    json or format_ == "json",
                    ("term", "weight", "origin", "source"),
                )


@app.command()
def cypher(
    query: Annotated[
        str | None, Argument(help="Cypher, or a query's name. Default: list the library.")
    ] = None,
    param: Annotated[
        list[str] | None,
        Option("--param", "-p", metavar="K=V", help="A parameter: JSON if it is, or else text."),
    ] = None,
    write: Annotated[bool, Option("--write", help="Allow the query to write.")] = False,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Run Cypher, or a query of the library. $thesaurus is set.

    Example: kgt cypher shared_neighbours -p word=mean -p other=median
    """
    from kg_thesaurus.graph import connection
    from kg_thesaurus.graph import cypher as runner

    library = queries.library()
    if query is None:
        rows = (
            {"name": q.name, "parameters": [*q.example][1:], "summary": q.summary}
            for q in library.values()
        )
        output.show(rows, json)
        return

    named = library.get(query.replace("-", "_"))
    parameters = dict(_parameter(item, named.example if named else {}) for item in param or ())
    with connection.Database.connect(Terminal()) as database:
        if write:
            output.note(f"Writing in {database.place}.")
        output.show(runner.run(database, thesaurus, query, parameters, write=write), json)


def _parameter(item: str, example: dict[str, Any]) -> tuple[str, Any]:
    key, equals, value = item.partition("=")
    if not equals:
        raise UsageError(f"A parameter is given as NAME=VALUE, not as '{item}'.")
    if isinstance(example.get(key), str) or value in ("null", "NaN", "Infinity"):
        return key, value
    try:
        return key, json_module.loads(value)
    except ValueError:
        return key, value
