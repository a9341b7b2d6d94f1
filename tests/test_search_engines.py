"""Hit counts from a real OpenSearch, Solr and MediaWiki."""

import itertools
import json

import pytest
import requests
import servers
from helpers import THEMES, documents, dump, http_server, shared_texts

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import EngineError
from kg_thesaurus.sources.search import matrix
from kg_thesaurus.sources.search.hit_counts import fetch_counts
from kg_thesaurus.sources.search.settings import Search

WORDS = sorted({word for words in THEMES.values() for word in words.split()})


def count(url, *words):
    clauses = [{"match_phrase": {"text": word}} for word in words]
    return requests.post(
        f"{url}/_count", json={"query": {"bool": {"filter": clauses}}}, timeout=30
    ).json()["count"]


@pytest.fixture(scope="module")
def index(opensearch):
    servers.index(url := f"{opensearch[0]}/themes", [d["text"] for d in documents()])
    return url


@pytest.fixture
def watched(index):
    """The index, behind a proxy that lists the requests."""
    asked = []

    def forward(request):
        if request.command == "GET":
            return 200, requests.get(index, timeout=30).content
        asked.append(json.loads(request.body))
        reply = requests.post(index + request.path, json=asked[-1], timeout=30)
        return reply.status_code, reply.content

    with http_server(forward) as url:
        yield url, asked


@pytest.mark.parametrize(
    ("corpus", "words"),
    [
        (
            "en_20newsgroups",
            ["the", "of", "space shuttle", "NASA", "hockey", "gun", 'a "quote', "AND", "C++", "x*"],
        ),
        ("ja_kyoto_wiki", ["の", "京都", "天皇", "平安時代", "寺", "鉄道", "仏教", "バス"]),
    ],
)
def test_counts_equal_those_of_one_query_a_pair(opensearch, shared, monkeypatch, corpus, words):
    monkeypatch.setattr(matrix, "FILTERS", 6)
    servers.index(url := f"{opensearch[0]}/{corpus}", [text[:700] for text in shared_texts(corpus)])
    table = fetch_counts(words, Search("opensearch", url, "text"), Progress())
    assert (
        table.singles == [count(url, word) for word in table.words] and max(table.singles) > 10_000
    )
    expected = {(a, b): count(url, a, b) for a, b in itertools.combinations(table.words, 2)}
    found = {(table.words[a], table.words[b]): n for a, b, n in table.pairs.tolist()}
    assert found == {pair: n for pair, n in expected.items() if n}
    assert table.total == count(url)


def test_only_what_is_missing_is_asked(kgt, name, watched, tmp_path, database, corpus):
    (url, asked), path = watched, tmp_path / "words.txt"

    def run(words, *options):
        asked.clear()
        path.write_text("\n".join(words))
        result = kgt(
            "sync", "search", path, "--engine", "elasticsearch", "--url", url, *options, "-t", name
        )
        assert result.status == 0, result.err
        return result.err

    first = run([*WORDS[1:], "unicorn"])
    assert "up to 3 requests" in first and "without hits: (1) unicorn" in first
    assert len(asked) == 2 and "unicorn" not in json.dumps(asked[1])
    run([*WORDS[1:], "unicorn"])
    assert asked == []
    run(WORDS)
    assert [next(iter(body["aggs"]["n"])) for body in asked] == ["filters", "filters"]
    assert WORDS[0] in json.dumps(asked[1]["query"])

    kgt("sync", "corpus", corpus, "--terms", path, "-t", f"{name}-terms")
    engine, stand_in = (
        kgt("related", "bank", "-n", 99, "-t", n, "--json").rows for n in (name, f"{name}-terms")
    )
    assert [{**row, "similarity": None} for row in stand_in] == engine

    before = dump(database, name)
    for options, requests_made in ((["--max-age", 1], 0), (["--refresh"], 2)):
        run(WORDS, *options)
        assert (len(asked), dump(database, name)) == (requests_made, before)


def test_spice_picks_a_meaning(index):
    table = fetch_counts(
        ["bank", "loan", "canal"], Search("opensearch", index, spice=("river",)), Progress()
    )
    assert table.singles == [count(index, "bank", "river"), count(index, "canal", "river"), 0]


def test_a_cluster_with_a_lower_limit(opensearch):
    body = {"settings": {"index.max_adjacency_matrix_filters": 20}}
    servers.index(url := f"{opensearch[0]}/strict", [" ".join(WORDS)], body)
    assert len(fetch_counts(WORDS, Search("opensearch", url), Progress()).pairs) == 49 * 48 // 2


def test_a_wrong_index_or_field(kgt, name, index, tmp_path):
    (tmp_path / "w.txt").write_text("zinc\niron\n")
    command = ("sync", "search", tmp_path / "w.txt", "--engine", "opensearch", "-t", name)
    assert "no such index" in kgt(*command, "--url", f"{index}-typo").err
    assert "--field" in kgt(*command, "--url", index, "--field", "typo").err


RULES = ["car, automobile", "銀行, バンク", "loan, line of credit"]
RULED = ["a car", "car loan", "automobile", "銀行", "バンク", "line of credit", "line credit"]
RULE_FREE = {"automobile": 1, "car": 2, "line of credit": 1, "loan": 1, "バンク": 1, "銀行": 1}


def singles(engine, url):
    table = fetch_counts(list(RULE_FREE), Search(engine, url), Progress())
    return dict(zip(table.words, table.singles, strict=True))


def test_a_users_synonyms_in_solr(solr):
    def core(name, *ruled):
        rules = '<filter name="synonymGraph" synonyms="rules.txt" '
        rules += 'tokenizerFactory="solr.StandardTokenizerFactory"/>'
        chains = "".join(
            f'<analyzer type="{kind}"><tokenizer name="standard"/>{rules * (kind in ruled)}'
            '<filter name="stop"/></analyzer>'
            for kind in ("index", "query")
        )
        schema = servers.solr_schema(
            f'<fieldType name="own" class="solr.TextField">{chains}</fieldType>'
        )
        return servers.solr_core(solr, name, schema, {"rules.txt": "\n".join(RULES)}, RULED)

    assert singles("solr", core("unruled")) == singles("solr", core("ruled", "query")) == RULE_FREE
    with pytest.raises(EngineError, match="without its synonyms"):
        singles("solr", core("indexed", "index"))


def test_a_users_synonyms_in_opensearch(opensearch):
    def index(name, analyser, **field):
        analysis = {
            "filter": {"rules": {"type": "synonym", "synonyms": RULES}},
            "analyzer": {analyser: {"tokenizer": "standard", "filter": ["lowercase", "rules"]}},
        }
        mappings = {"properties": {"text": {"type": "text", **field}}}
        body = {"settings": {"analysis": analysis}, "mappings": mappings}
        servers.index(url := f"{opensearch[0]}/{name}", RULED, body)
        return url

    assert singles("opensearch", index("ruled", "default_search")) == RULE_FREE
    with pytest.raises(EngineError, match="without its synonyms"):
        singles("opensearch", index("indexed", "own", analyzer="own"))


def test_mediawiki(kgt, name, tmp_path):
    if not servers.installed("mediawiki"):
        pytest.skip("run `python scripts/servers.py install mediawiki` first")
    texts = (
        ["A solar panel and a battery."] * 4
        + ["The panel is solar.", "A battery and a violin."]
        + ["violin, cello"] * 3
    )
    (tmp_path / "w.txt").write_text("solar panel\nbattery\nviolin\ncello\nunicorn\n")
    with servers.mediawiki(texts) as url:
        result = kgt(
            "sync",
            "search",
            tmp_path / "w.txt",
            "--engine",
            "mediawiki",
            "--url",
            url,
            "--rate",
            50,
            "-t",
            name,
        )
    assert "unicorn" in result.err and result.status == 0
    why = kgt("explain", "solar panel", "battery", "-t", name, "--json").rows[0]
    assert [why["count1"], why["count2"], why["count"]] == [4, 5, 4]
    assert set(kgt("community", "cello", "-t", name, "--json").rows[0]["words"]) == {
        "violin",
        "cello",
    }
