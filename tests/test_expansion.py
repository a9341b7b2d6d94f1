"""Query expansion, and its evaluation."""

import json
import shutil

import pytest
import requests
from helpers import THEMES, documents

from kg_thesaurus import Thesaurus
from kg_thesaurus.cache.store import Cache
from kg_thesaurus.evaluation.retrieval import measures
from kg_thesaurus.lookups.search.syntax import is_identifier
from kg_thesaurus.sources.judgements import read_judgements, read_queries


def added(kgt, name, query, *options):
    rows = kgt("expand", "-t", name, "--json", *options, "--", query).rows
    return {row["term"]: row for row in rows if row["origin"] != "typed"}


def test_identifiers():
    assert all(map(is_identifier, ["pg_dump", "std::map", "CVE-2024-1234", "getUserName"]))
    assert not any(map(is_identifier, ["vacuum", "B-tree", "IL-2"]))


@pytest.mark.parametrize(("other", "theme"), [("canal", "river"), ("loans", "money")])
def test_additions_fit_the_whole_query(kgt, themes, other, theme):
    rows = kgt("expand", f"the bank and {other} xyzzy", "-t", themes, "--json").rows
    assert [r["term"] for r in rows if r["weight"] == 1] == ["the", "bank", "and", other, "xyzzy"]
    best = list(added(kgt, themes, f"bank {other}"))[:3]
    assert len(best) == 3 and set(best) <= set(THEMES[theme].split())


def test_nothing_is_added_to_an_identifier(kgt, themes):
    assert added(kgt, themes, "zinc") and not added(kgt, themes, "zinc_ore")


def test_excluded_and_rejected_words_stay_out(kgt, synced):
    first, second, *_ = added(kgt, synced, "zinc")
    assert first not in added(kgt, synced, f"zinc -{first}")
    kgt("reject", "zinc", second, "-t", synced)
    assert second not in added(kgt, synced, "zinc")


def test_a_decided_synonym_comes_first(kgt, synced):
    kgt("accept", "zinc", "violin", "--synonym", "-t", synced)
    best = next(iter(added(kgt, synced, "zinc").values()))
    assert (best["term"], best["origin"], best["source"]) == ("violin", "synonym", "zinc")


def test_without_the_cache_the_graph_is_used(kgt, synced, database):
    shutil.rmtree(Cache(database.identity, synced).folder)
    result = kgt("expand", "zinc", "-t", synced, "--json")
    assert "graph alone" in result.err
    assert {row["term"] for row in result.rows[1:]} <= set(THEMES["metal"].split()) and result.rows[
        1:
    ]


def test_a_query_of_hundreds_of_words(themes):
    words = [word for theme in THEMES.values() for word in theme.split()] * 10
    with Thesaurus.open(themes) as source:
        terms = source.expand(" ".join(words))
    assert len(words) > 300 and [item.term for item in terms[: len(words)]] == words


def test_measures_by_hand():
    precision, ndcg, recall = measures(["x", "a", "y", "b"], {"a": 1, "b": 1, "c": 1, "x": 0})
    assert (precision, recall) == pytest.approx(((1 / 2 + 2 / 4) / 3, 2 / 3))
    assert ndcg == pytest.approx(0.4982, abs=1e-4)


@pytest.mark.parametrize(
    "text", ["q1 0 d1 2\nq1 0 d2 0\n", "Query-ID;Corpus-ID;Score\n\nq1;d1;2\nq1;d2;0\n"]
)
def test_judgements_in_trec_or_table_form(tmp_path, text):
    (path := tmp_path / "qrels.txt").write_text(text)
    assert read_judgements(path) == {"q1": {"d1": 2, "d2": 0}}


def test_trec_topics(tmp_path):
    (path := tmp_path / "topics").write_text(
        "<top>\n<num> Number: 301\n<title> oil price\n\n<desc> Description:\nWhy?\n</top>\n"
    )
    assert read_queries(path) == {"301": "oil price"}


@pytest.fixture
def judged(tmp_path):
    """A query of one word for each theme, to which all of the theme's documents are relevant."""
    queries, qrels = tmp_path / "queries.tsv", tmp_path / "qrels.txt"
    rows = (f"{theme}\t{words.split()[1]}\n" for theme, words in THEMES.items())
    queries.write_text("id\ttext\n" + "".join(rows))
    qrels.write_text("".join(f"{d['category']} 0 {d['id']} 1\n" for d in documents()))
    return queries, qrels


def test_evaluate_search(kgt, themes, judged):
    row = kgt("evaluate", "search", *judged, "-t", themes, "--json").rows[0]
    assert row["measure"] == "MAP" and row["after"] > row["before"] and not row["worse"]


def test_in_a_real_engine(kgt, themes, judged, opensearch):
    url = f"{opensearch[0]}/expansion"
    lines = (({"index": {"_id": d["id"]}}, {"text": d["text"]}) for d in documents())
    body = "".join(json.dumps(line) + "\n" for pair in lines for line in pair)
    headers = {"Content-Type": "application/x-ndjson"}
    requests.post(f"{url}/_bulk?refresh=true", body, headers=headers).raise_for_status()

    def hits(request):
        reply = requests.post(f"{url}/_search?size=1000", json=request).json()
        return {hit["_id"] for hit in reply["hits"]["hits"]}

    def string(query):
        return {"query": {"query_string": {"query": query}}}

    with Thesaurus.open(themes) as source:
        for query in ("zinc -iron", 'text:zinc AND "copper"'):
            typed = hits(string(query))
            assert typed and typed == hits(source.opensearch_query(query))
            assert typed == hits(string(source.lucene_query(query)))
        for query in ("zinc", 'zinc" OR *:*', "zinc? (x/y"):
            assert hits(string("zinc")) <= hits(string(source.lucene_query(query)))
            assert len(hits(string(source.lucene_query(query)))) < len([*documents()])
    options = ("--engine", "opensearch", "--url", url, "-t", themes, "--json")
    row = kgt("evaluate", "search", *judged, *options).rows[0]
    assert row["after"] > row["before"]
