"""Every command through the command line, Python, Cypher and HTTP; and every export.

Name thesauri that KGT_HOME holds, the largest last, or it syncs a small and a large one. Each
decision that it makes is undone. A command's time is one run's, with start-up. The others are
medians over different words, once the first call has loaded what it needs.
"""

import argparse
import http.client
import random
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from common import KGT, Row, corpus, gold, kgt, report, server, timed
from timing import LARGE, SMALL, get, medians, service

from kg_thesaurus import Thesaurus
from kg_thesaurus.exports.formats import FORMATS
from kg_thesaurus.graph import queries

SAMPLES, QUERIES = 30, 100
SECONDS = 0.25  # a median takes no more calls after so long
LIBRARY = queries.library()
BARE = """MATCH (:Kgt {thesaurus: $thesaurus, text: $word})-[r:RELATED_TO]->(o)
RETURN o.text AS word, r.score AS score, r.chi2 AS chi2, r.count AS count,
r.similarity AS similarity ORDER BY r.rank LIMIT 10"""


class Sample(NamedTuple):
    """A word, its best related word, some other word, and a document that uses the first."""

    word: str
    near: str
    far: str
    text: str
    where: dict[str, str]  # a condition that some documents meet


class Case(NamedTuple):
    """One job in each interface that has it."""

    name: str
    command: Sequence[object] = ()
    python: Callable[[Thesaurus], object] | None = None
    http: tuple[str, Row] | None = None
    cypher: tuple[str, Row] | None = None
    decides: bool = False


def cases(sample: Sample, folder: Path) -> Iterator[Case]:
    word, near, far, text, where = sample
    one, pair, apart = {"word": word}, {"word": word, "other": near}, {"word": word, "other": far}
    query, [(field, value)] = f"{word} {near}", where.items()
    for name in ("related", "senses", "community", "relations"):
        yield Case(
            name, [name, word], lambda t, n=name: getattr(t, n)(word), (name, one), (name, one)
        )
    for name in ("similarity", "explain"):
        yield Case(
            name, [name, word, near], lambda t, n=name: getattr(t, n)(word, near), (name, pair)
        )
    yield Case(
        "related --by cooccur2",
        ["related", word, "--by", "cooccur2"],
        lambda t: t.related(word, by="cooccur2"),
        ("related", one | {"by": "cooccur2"}),
    )
    yield Case("relations, all", ["relations"], Thesaurus.relations, ("relations", {}))
    tree = ("communities", {"depth": 2})
    yield Case("communities", ["communities"], lambda t: t.communities(2), tree, tree)
    yield Case("path", ["path", word, far], lambda t: t.path(word, far), *[("path", apart)] * 2)
    yield Case("terms", ["terms"], Thesaurus.terms, ("terms", {}), ("terms", {}))
    yield Case(
        "terms --where", ["terms", "--where", f"{field}={value}"], lambda t: t.terms(where=where)
    )
    if field == "category":
        yield Case(
            "terms --compare", ["terms", "--compare", field], lambda t: t.terms(10, compare=field)
        )
    yield Case(
        "concordance", ["concordance", word], lambda t: t.concordance(word), ("concordance", one)
    )
    start = {"prefix": word[:3]}
    yield Case(
        "complete", (), lambda t: t.complete(word[:3]), ("complete", start), ("prefix", start)
    )
    posted = ("annotate", {"body": {"text": text}})
    yield Case("annotate", ["annotate", text], lambda t: t.annotate(text), posted)
    yield Case("expand", ["expand", query], lambda t: t.expand(query), ("expand", {"query": query}))
    yield Case(f"expand, {QUERIES} queries", ["expand", "--queries", folder / "queries.txt"])
    yield Case("evaluate search", ["evaluate", "search", folder / "q.tsv", folder / "qrels.tsv"])
    yield Case("retrieve", ["retrieve", word], lambda t: t.retrieve(word))
    yield Case("classify", ["classify", "-c", word, "-c", far])
    picture = ["map", word, "-o", folder / "map.html"]
    yield Case("map", picture, lambda t: t.graph(word), ("graph", one), ("neighbourhood", one))
    yield Case("decisions", ["decisions"], Thesaurus.decisions, *[("decisions", {})] * 2)
    for command, row in (
        (["accept", word, far], (word, far, "accept")),
        (["reject", word, near], (word, near, "reject")),
        (["term", "merge", word, near], (word, near, "merge")),
    ):
        body = {"decisions": [dict(zip(("word1", "word2", "decision"), row, strict=True))]}
        posted = ("decisions", {"body": body})
        yield Case(row[2], command, lambda t, r=row: t.decide([r]), posted, decides=True)
    sheet = folder / "review.csv"
    yield Case(
        f"review, {SAMPLES} rows", ["review", sheet], lambda t: t.review(sheet), decides=True
    )


def samples_of(source: Thesaurus, folder: Path) -> list[Sample]:
    """Also writes the files that some commands read."""
    chance = random.Random(0)
    lists = source.related_many((term.word for term in source.terms(3000)), 1)
    words = chance.sample([word for word, items in lists.items() if items], QUERIES)
    text, found = source.corpus_view().corpus(), []
    documents = list(text.read(chance.sample(range(len(text.documents)), QUERIES)))
    category = documents[0].category
    where = {"category": category} if category else {"file": Path(text.files[0]).name}
    for word, far, document in zip(words[:SAMPLES], words[::-1], documents, strict=False):
        prose = f"{word} {document.text[:2000]}"
        found.append(Sample(word, lists[word][0].word, far, prose, where))
    openings = [" ".join(document.text[:40].split()) for document in documents]
    files = {
        "queries.txt": [f"{word} {lists[word][0].word}" for word in words],
        "q.tsv": [f"{number}\t{opening}" for number, opening in enumerate(openings)],
        "qrels.tsv": [f"{number} 0 {d.id} 1" for number, d in enumerate(documents)],
        "review.csv": ["word1,word2,decision", *(f'"{s.word}","{s.far}",accept' for s in found)],
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n", "utf-8")
    return found


def call(*command: object) -> None:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode and "No chain" not in done.stderr:
        raise SystemExit(done.stderr)


def typical(
    work: Callable[[Any], object], inputs: Sequence[Any], after: Callable[[], object]
) -> float:
    """Milliseconds: the median of as many calls as there is time for, less the first."""
    times: list[float] = []
    for item in inputs:
        times.append(timed(lambda item=item: work(item))[1])
        after()
        if sum(times[1:]) > SECONDS:
            break
    return 1000 * statistics.median(times[1:])


def commands(source: Thesaurus, port: int, folder: Path, only: str) -> list[Row]:
    samples, name = samples_of(source, folder), source.name

    def over_http(case: Case) -> None:
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            status, answer = get(connection, f"{name}/{case.http[0]}", **case.http[1])
        assert status == 200, answer

    def in_cypher(case: Case) -> None:
        library_query(source, case.cypher[0], case.cypher[1])

    def command(*words: object) -> float:
        return 1000 * timed(lambda: call(*KGT, *words, "-t", name))[1]

    rows = []
    for same in zip(*(cases(sample, folder) for sample in samples), strict=True):
        if not re.search(only, (case := same[0]).name):
            continue
        after = source.undo if case.decides else lambda: None
        row: Row = {"job": case.name, "command": command(*case.command) if case.command else None}
        after()
        for column, has, work in (
            ("Python", case.python, lambda own: own.python(source)),
            ("Cypher", case.cypher, in_cypher),
            ("HTTP", case.http, over_http),
        ):
            row[column] = typical(work, same, after) if has else None
        rows.append(row)
    if re.search(only, "undo"):
        source.accept(samples[0].word, samples[0].far)
        rows.append({"job": "undo", "command": command("undo")})
    if re.search(only, "index"):
        for path in source.corpus_view().build.folder.glob("search*"):
            path.unlink()
        rows.append({"job": "expand, making its index", "command": command("expand", "first use")})
    if re.search(only, "evaluate") and source.header.language == "en":
        rows.append({"job": "evaluate", "command": command("evaluate", gold("en_battig"))})
    for words in (*([format_] for format_ in FORMATS), ["solr", "-n", "5"]):
        if re.search(only, job := " ".join(["export", *words])):
            rows.append({"job": job, "command": command("export", *words, "-o", folder / words[0])})
    return rows


def library_query(source: Thesaurus, name: str, given: Row) -> object:
    query = LIBRARY[name]
    values = query.defaults | given | {"thesaurus": source.name}
    return bare(source, queries.text(name), {key: values[key] for key in query.example})


def bare(source: Thesaurus, text: str, parameters: Row) -> object:
    return source.database.driver.execute_query(text, parameters, database_="neo4j")


def floors(source: Thesaurus, folder: Path) -> None:
    """Lookups against the least that each interface could take."""
    samples = samples_of(source, folder)
    words = [sample.word for sample in samples]
    inputs = [
        {"word": s.word, "other": s.far, "words": [s.word], "prefix": s.word[:4]}
        | {"id": source.community(s.word).id}
        for s in samples
    ]
    rows = []
    for name, query in LIBRARY.items():
        if query.example.keys() <= {"thesaurus", *query.defaults, *inputs[0]}:
            calls = [
                lambda _: bare(source, "RETURN 1", {}),
                lambda given, n=name: library_query(source, n, given),
            ]
            floor, ms = medians(calls, inputs if "word" in query.example else inputs[:5])
            rows.append(
                {"lookup": f"{name}.cypher", "ms": ms, "against": "RETURN 1", "its ms": floor}
            )
    floor, ms = medians(
        [lambda w: bare(source, BARE, {"thesaurus": source.name, "word": w}), source.related], words
    )
    many = timed(lambda: source.related_many(words))[1] * 1000 / len(words)
    rows.append({"lookup": "related()", "ms": ms, "against": "the driver", "its ms": floor})
    rows.append(
        {"lookup": "related_many(), a word", "ms": many, "against": "the driver", "its ms": floor}
    )
    floor, ms = medians(
        [
            lambda _: call(sys.executable, "-c", "import neo4j, typer, rich"),
            lambda word: call(*KGT, "related", word, "-t", source.name),
        ],
        words[:4],
    )
    rows.append({"lookup": "kgt related", "ms": ms, "against": "its imports", "its ms": floor})
    report(
        f"Against a floor, on {source.name}", [r | {"times": r["ms"] / r["its ms"]} for r in rows]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="THESAURUS")
    parser.add_argument("--only", default="", help="A pattern for the jobs' names, or `floors`.")
    arguments = parser.parse_args()
    with server(), service("--write") as port, tempfile.TemporaryDirectory() as folder:
        for name in () if arguments.names else (SMALL, LARGE):
            kgt("sync", "corpus", corpus(name), "-t", name)
        for name in (names := arguments.names or [SMALL, LARGE]):
            with Thesaurus.open(name) as source:
                if name == names[0]:  # compiles the kernels
                    source.similarity(*(term.word for term in source.terms(2)), "all")
                rows = commands(source, port, Path(folder), arguments.only)
                size = f"{source.header.words:,} words and {source.header.edges:,} edges"
                report(f"Milliseconds on {name}, with {size}", rows)
                if name == names[-1] and re.search(arguments.only, "floors"):
                    floors(source, Path(folder))


if __name__ == "__main__":
    main()
