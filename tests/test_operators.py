"""A query with operators matches the same documents before and after expansion."""

import random

import pytest
import requests
import servers
from helpers import THEMES, documents
from hypothesis import given, settings
from hypothesis import strategies as st

from kg_thesaurus import Thesaurus
from kg_thesaurus.lookups.search.syntax import parse

WORDS = " ".join(THEMES.values()).split()
RECORDS = [
    {
        "text": f"{document['text']} {2018 + number % 5}",
        "content-type": ("pdf", "html")[number % 2],
        "year": str(2018 + number % 5),
    }
    for number, document in enumerate(documents())
]
SCHEMA = """<schema name="test" version="1.6">
<fieldType name="words" class="solr.TextField"><analyzer>
<tokenizer class="solr.StandardTokenizerFactory"/><filter class="solr.LowerCaseFilterFactory"/>
<filter class="solr.StopFilterFactory"/></analyzer></fieldType>
<dynamicField name="*" type="words" indexed="true" stored="true"/></schema>"""
REPORTED = (
    "bank -(loan OR credit)",
    "+(zinc iron) copper",
    '"zinc iron"~10',
    "(zinc pear)^2 iron",
    "zinc -2020",
    "zinc content-type:pdf",
    "zinc year:[2019 TO 2021}",
    "zinc && !iron || pear",
    '"the" -zinc',
)


def clause(chance, depth):
    word, other = chance.sample(WORDS, 2)
    simple = [
        *(word, word, word, f"{word}^2", f"{word}~1", f"{word[:3]}*", f"{word[0]}?{word[2:]}"),
        *(f'"{word} and the {other}"', f'"{word} {other}"~{chance.randint(1, 12)}', f"/{word}s?/"),
        *("2020", "content-type:pdf", "year:[2019 TO 2020]", "year:{2020 TO *]", f"text:{word}"),
    ]
    if depth and chance.random() < 0.35:
        field, boost = chance.choice(["", "", "text:"]), chance.choice(["", "", "^1.5"])
        body = f"{field}({clauses(chance, depth - 1)}){boost}"
    else:
        body = chance.choice(simple)
    return chance.choice(["", "", "", "", "+", "-", "NOT ", "!"]) + body


def clauses(chance, depth):
    text = clause(chance, depth)
    for _ in range(chance.randint(1, 2)):
        text += chance.choice([" ", " ", " AND ", " OR ", " && ", " || "]) + clause(chance, depth)
    return text


@pytest.fixture(scope="module", params=["opensearch", "solr"])
def hits(request):
    """The documents that a query string matches in a real engine, under a default operator."""
    server = request.getfixturevalue(request.param)
    records = [record | {"id": str(number)} for number, record in enumerate(RECORDS)]
    if request.param == "solr":
        url = servers.solr_core(server, "operators", SCHEMA)
        requests.post(f"{url}/update?commit=true", json=records).raise_for_status()
    else:
        url = f"{server[0]}/operators"
        analysis = {"analyzer": {"default": {"type": "standard", "stopwords": "_english_"}}}
        requests.put(url, json={"settings": {"analysis": analysis}}).raise_for_status()
        for record in records:
            requests.post(f"{url}/_doc", json=record).raise_for_status()
        requests.post(f"{url}/_refresh")

    def search(query, operator):
        if request.param == "solr":
            form = {"q": query, "q.op": operator, "rows": 999, "fl": "id"}
            reply = requests.post(f"{url}/select", form)
            assert reply.ok, (query, reply.text)
            return {found["id"] for found in reply.json()["response"]["docs"]}
        string = {"query": query, "default_field": "text", "default_operator": operator}
        body = query if isinstance(query, dict) else {"query": {"query_string": string}}
        reply = requests.post(f"{url}/_search?size=999&_source=id", json=body)
        assert reply.ok, (query, reply.text)
        return {found["_source"]["id"] for found in reply.json()["hits"]["hits"]}

    search.takes_bodies = request.param == "opensearch"
    return search


def test_operators_match_the_same_documents_after_expansion(themes, hits):
    chance, telling = random.Random(0), 0
    queries = [*REPORTED, *(clauses(chance, 2) for _ in range(120))]
    with Thesaurus.open(themes) as source:
        for query in (query for query in queries if parse(query).has_syntax):
            expanded = source.lucene_query(query)
            for operator in ("AND", "OR"):
                typed = hits(query, operator)
                assert hits(expanded, operator) == typed, (operator, query, expanded)
                telling += 0 < len(typed) < len(RECORDS) and "*:*" in expanded
            if hits.takes_bodies:
                assert hits(source.opensearch_query(query), "OR") == typed, query
        curly = source.lucene_query("zinc -“copper and the iron”")
    assert telling > 60 and hits(curly, "OR") == hits('zinc -"copper and the iron"', "OR")


def test_an_engine_takes_any_text(hits):
    chance = random.Random(0)
    pieces = [*" \"():-+*^[]\\/!=?{}$'", " ", " ", "zinc", "iron", " AND ", " OR ", " NOT ", "&&"]
    for _ in range(250):
        query = "zinc " + "".join(chance.choices(pieces, k=chance.randint(1, 7)))
        assert hits(f"({parse(query).lucene}) OR pear", "OR") >= hits("pear", "OR"), query


@pytest.mark.parametrize(
    ("query", "lucene", "wanted", "excluded"),
    [
        ("replication -logical", "replication -logical", ["replication"], ["logical"]),
        ('title:index "full text"', 'title:index "full text"', ["full text"], []),
        ("a NOT (b OR c) d", "a NOT (b OR c) d", ["a", "d"], ["b", "c"]),
        ("battery -(gas OR boiler)", "battery -(gas OR boiler)", ["battery"], ["gas", "boiler"]),
        ("battery -(gas OR boiler", "battery -(gas OR boiler)", ["battery"], ["gas", "boiler"]),
        ("+(solar wind) battery", "+(solar wind) battery", ["solar", "wind", "battery"], []),
        ("“heat pump” -“gas boiler”", '"heat pump" -"gas boiler"', ["heat pump"], ["gas boiler"]),
        ("std::map -vector", r"std\:\:map -vector", ["std::map"], ["vector"]),
        ('_query_:"{!x}"', r'_query_\: "{!x}"', ["_query_:", "{!x}"], []),
        ("what is C++ (really)?", r"what is C\+\+ \(really\)\?", None, []),
        ('5" disk OR', r"5\" disk or", None, []),
        ("note: /usr/bin --force", r"note\: \/usr\/bin \-\-force", None, []),
    ],
)
def test_syntax_keeps_its_meaning_and_the_rest_is_text(query, lucene, wanted, excluded):
    parsed = parse(query)
    assert (parsed.lucene, parsed.excluded) == (lucene, excluded)
    assert parsed.wanted == (wanted or query.split())


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*'ab "():-+*~^[]{}/!<.2\\', " OR ", "NOT", " TO "])).map("".join))
def test_no_typed_letter_is_dropped(query):
    assert parse(f"b {query}").lucene.count("b") == 1 + query.count("b")
