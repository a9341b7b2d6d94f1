"""Engines against their documented replies, and the faults that real ones won't make on demand."""

import hashlib
import logging
import re
import sqlite3
import time
from contextlib import closing
from urllib.parse import parse_qs, urlsplit

import pytest
from helpers import dump, http_server

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import EngineError, UsageError
from kg_thesaurus.sources.search import client
from kg_thesaurus.sources.search.hit_counts import fetch_counts
from kg_thesaurus.sources.search.settings import Search

PAGES = [{"a", "b"}] * 5 + [{"c", "d"}] * 4 + [{"a", "c"}]
REPLIES = {
    "mediawiki": lambda n: {"query": {"searchinfo": {"totalhits": n}}},
    "solr": lambda n: {"responseHeader": {}, "response": {"numFound": n, "numFoundExact": True}},
    "pubmed": lambda n: {
        "esearchresult": {
            "count": str(n),
            "warninglist": {"quotedphrasesnotfound": ["x"] * (not n)},
        }
    },
    "json": lambda n: {"hits": {"total": {"value": n, "relation": "eq"}}},
}
WHOLE = {
    "timed_out": False,
    "_shards": {"total": 2, "successful": 2},
    "hits": {"total": {"value": 9, "relation": "eq"}},
}


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(client, "FIRST_PAUSE", 0.001)


def parameters(request):
    return {name: values[0] for name, values in parse_qs(urlsplit(request.path).query).items()}


def honest(request, engine):
    given = parameters(request)
    if "echoParams" in given:
        return 200, {"responseHeader": {"params": {"df": "text"}}}
    if field := given.get("analysis.fieldname"):
        chain = [["StandardTokenizer", []]]
        return 200, {"analysis": {"field_names": {field: {"index": chain, "query": chain}}}}
    words = re.findall(r'"(.*?)"', given.get("srsearch") or given.get("term") or given["q"])
    return 200, REPLIES[engine](sum(page >= set(words) for page in PAGES))


def search(engine, url, **options):
    template = {"count_path": "hits.total.value"} if engine == "json" else {}
    url += "/?q={query}" * bool(template) + f"{'&' if template else '/'}{time.time_ns()}"
    return Search(engine, url, **{"rate": 1000, **template, **options})


@pytest.mark.parametrize(
    ("engine", "field", "query"),
    [
        ("mediawiki", None, r'"C++ x  \*\?" "oak"'),
        ("solr", "body", r'body:"C++\"x\" *?" AND body:"oak"'),
        ("pubmed", None, '"C++ x   ?"[tiab:~0] AND "oak"[tiab]'),
        ("json", None, '"C++ x  *?" "oak"'),
    ],
)
def test_dialects(engine, field, query):
    seen = []
    with http_server(lambda request: seen.append(request) or honest(request, engine)) as url:
        table = fetch_counts(
            list("abcde"), search(engine, url, contact="me@example.org"), Progress()
        )
        assert (table.singles, table.pairs.tolist()) == (
            [6, 5, 5, 4, 0],
            [[0, 1, 5], [0, 2, 1], [2, 3, 4]],
        )
        assert len(seen) == 5 + 6 + 6 * (engine == "solr")
        assert "me@example.org" in seen[0].headers["User-Agent"]
        with pytest.raises(EngineError, match="No word has any hits"):
            fetch_counts(
                ['C++"x" *?'], search(engine, url, field=field, spice=("oak",)), Progress()
            )
    assert query in parameters(seen[-1]).values()
    assert engine != "mediawiki" or parameters(seen[-1])["maxlag"] == "5"


def test_an_unruly_server_still_gives_the_right_thesaurus(kgt, name, database, tmp_path):
    def stall(request):
        time.sleep(0.5)

    def drip(request):
        request.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        for _ in range(50):
            request.wfile.write(b" ")
            time.sleep(0.02)

    lag = {"error": {"code": "maxlag"}}
    partial = {"warnings": {"search": {"warnings": "timed out"}}, **REPLIES["mediawiki"](1)}
    faults = [
        *(
            (429, b"", {"Retry-After": "0.3"}),
            None,
            (200, lag, {"Retry-After": "0"}),
            (503, b"busy"),
            None,
        ),
        *(
            stall,
            drip,
            None,
            (200, partial),
            (200, b'{"query": {"sea'),
            (200, b"{}", {"Content-Length": 99}),
        ),
    ]
    times = []

    def unruly(request):
        times.append(time.monotonic())
        fault = faults.pop(0) if faults else None
        return fault(request) if callable(fault) else fault or honest(request, "mediawiki")

    (tmp_path / "w.txt").write_text("a\nb\nc\nd\n")
    command = (
        "sync",
        "search",
        tmp_path / "w.txt",
        "--engine",
        "mediawiki",
        "--timeout",
        0.3,
        "--rate",
        40,
    )
    with http_server(unruly) as url:
        assert kgt(*command, "--url", url, "-t", name).status == 0
        assert not faults and times[1] - times[0] >= 0.3
        times.clear()
        kgt(*command, "--url", url, "--refresh", "-t", f"{name}-calm")
    assert dump(database, name) == dump(database, f"{name}-calm")
    assert len(times) == 10 and times[-1] - times[0] >= 8 / 40


@pytest.mark.parametrize(
    ("engine", "reply"),
    [
        ("mediawiki", {"query": {"searchinfo": {"totalhits": 7, "approximate_totalhits": True}}}),
        ("mediawiki", {"query": {"search": []}}),
        ("solr", {"responseHeader": {"partialResults": True}, "response": {"numFound": 7}}),
        ("solr", {"response": {"numFound": 7, "numFoundExact": False}}),
        ("pubmed", {"esearchresult": {"ERROR": "failed", "count": "0"}}),
        ("pubmed", {"esearchresult": {"count": "7", "errorlist": {"phrasesnotfound": ["c"]}}}),
        ("json", {"hits": {"total": {"value": 10000, "relation": "gte"}}}),
        *(("json", REPLIES["json"](value)) for value in (None, "10,000+", -1, True, 2.5)),
    ],
)
def test_a_doubtful_count_is_never_stored_and_the_rest_is_kept(engine, reply):
    asked = []

    def answer(request):
        if "analysis" in request.path or "echoParams" in request.path:
            return honest(request, engine)
        asked.append(request)
        return (200, reply) if broken and len(asked) > 6 else honest(request, engine)

    with http_server(answer) as url:
        source, broken = search(engine, url), True
        with pytest.raises(EngineError, match="counts so far are kept"):
            fetch_counts(list("abcd"), source, Progress())
        broken, asked = False, []
        assert fetch_counts(list("abcd"), source, Progress()).pairs.tolist() == [
            [0, 1, 5],
            [0, 2, 1],
            [2, 3, 4],
        ]
    assert len(asked) == 4


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"timed_out": True}, "part of the index"),
        ({"_shards": {"total": 2, "successful": 1}}, "part of the index"),
        ({"hits": {"total": {"value": 10000, "relation": "gte"}}}, "only a bound"),
        ({}, "no exact count"),
    ],
)
def test_a_partial_matrix_is_refused(change, cause):
    def answer(request):
        if request.command == "GET":
            return 200, {}
        assert (
            b'"track_total_hits": true' in request.body
            and "allow_partial_search_results=false" in request.path
        )
        return 200, WHOLE | change

    with http_server(answer) as url, pytest.raises(EngineError, match=cause):
        fetch_counts(["a", "b"], search("opensearch", url), Progress())


def test_the_budget(kgt, name, tmp_path):
    asked = []
    (tmp_path / "w.txt").write_text("\n".join(f"w{n}" for n in range(200)))
    with http_server(lambda request: asked.append(request) or honest(request, "solr")) as url:
        command = (
            "sync",
            "search",
            tmp_path / "w.txt",
            "--engine",
            "solr",
            "--url",
            url,
            "-t",
            name,
        )
        assert ("20,301 requests" in kgt(*command).err, asked) == (True, [])
        assert ("budget of 3" in kgt(*command, "--budget", 3).err, len(asked)) == (True, 3)


def test_a_key_reaches_only_the_engine(kgt, name, tmp_path, monkeypatch, home, database, caplog):
    monkeypatch.setenv("KGT_SEARCH_KEY", key := "s3cret/+key")
    caplog.set_level(logging.DEBUG, "urllib3")
    (tmp_path / "w.txt").write_text("a\nb\nc\n")
    replies, shown = [lambda request: (401, f"bad key {key} in {request.path}".encode())], ""

    def answer(request):
        assert parameters(request)["api_key"] == key
        return replies.pop()(request) if replies else honest(request, "json")

    with http_server(answer) as url:
        monkeypatch.setenv("KGT_SEARCH_SERVER", url)
        command = (
            "sync",
            "search",
            tmp_path / "w.txt",
            "--engine",
            "json",
            "--count-path",
            "hits.total.value",
        )
        for status in (1, 0):
            result = kgt(
                *command, "--url", url + "/?q={query}&api_key={key}", "--rate", 99, "-t", name
            )
            shown += result.out + result.err
            assert result.status == status
    assert "s3cret" not in shown + caplog.text + kgt("status", "--json").out
    assert not any(b"s3cret" in file.read_bytes() for file in (home / "hits").iterdir())
    for url in (
        "http://127.0.0.1/?q={query}&api_key=s3cret",
        "http://me:s3cret@127.0.0.1/?q={query}",
    ):
        with pytest.raises(UsageError, match="no secret"):
            Search("json", url, count_path="n")


@pytest.mark.parametrize("contact", [None, "me", "@me", "Jo Smith"])
def test_wikimedia_needs_a_contact(contact):
    source = Search("wikipedia", language="ja", budget=0, contact=contact)  # nothing can be sent
    assert source.address == "https://ja.wikipedia.org/w/api.php"
    with pytest.raises(UsageError, match="--contact"):
        fetch_counts(["a", "b"], source, Progress())


def test_wikimedia_gets_a_rest_after_a_slow_reply(monkeypatch):
    monkeypatch.setattr(client, "SLOW_REPLY", 0.05)
    monkeypatch.setattr(client, "REST", 0.3)
    times = []

    def answer(request):
        assert "(https://example.org/?u=me)" in request.headers["User-Agent"]
        times.append(time.monotonic())
        time.sleep(0.06 * (len(times) == 1))
        return honest(request, "mediawiki")

    with http_server(answer) as url:
        source = search("wikipedia", url, contact="https://example.org/?u=me")
        fetch_counts(["a", "b"], source, Progress())
    assert times[1] - times[0] >= 0.36


@pytest.fixture
def credentials(monkeypatch):
    for variable in ("KEY", "USER", "PASSWORD"):
        monkeypatch.setenv(f"KGT_SEARCH_{variable}", "s3cret")


@pytest.mark.parametrize("owner", ["", "http://127.0.0.1:1"])
@pytest.mark.parametrize("engine", ["wikipedia", "pubmed", "solr", "json", "opensearch"])
def test_credentials_go_to_no_other_server(credentials, monkeypatch, engine, owner):
    monkeypatch.setenv("KGT_SEARCH_SERVER", owner)
    seen = []
    with http_server(lambda request: seen.append(request) or (401, b"")) as url:
        with pytest.raises(EngineError, match=f"set KGT_SEARCH_SERVER={url}"):
            fetch_counts(["a", "b"], search(engine, url, contact="me@example.org"), Progress())
        with pytest.raises(UsageError, match="KGT_SEARCH_SERVER"):
            fetch_counts(
                ["a"], Search("json", url + "?q={query}&key={key}", None, "en", "n"), Progress()
            )
    assert len(seen) == 1 and "Authorization" not in seen[0].headers
    assert "s3cret" not in seen[0].path


def test_a_remembered_server_gets_no_other_servers_credentials(kgt, name, tmp_path, monkeypatch):
    seen = []
    (tmp_path / "w.txt").write_text("a\nb\nc\n")
    with http_server(lambda request: seen.append(request) or honest(request, "pubmed")) as url:
        options = ("--engine", "pubmed", "--url", url, "--rate", 999, "-t", name)
        assert kgt("sync", "search", tmp_path / "w.txt", *options).status == 0
        monkeypatch.setenv("KGT_SEARCH_KEY", "s3cret")
        monkeypatch.setenv("KGT_SEARCH_SERVER", "http://127.0.0.1:1")
        (tmp_path / "w.txt").write_text("a\nb\nc\nd\n")
        assert "not sent" in kgt("sync", "-t", name).err
    assert len(seen) == 10 and not any("s3cret" in request.path for request in seen)


@pytest.mark.parametrize(("user", "scheme"), [("me", "Basic "), ("", "ApiKey s3cret")])
def test_credentials_reach_their_server_and_follow_no_redirect(
    credentials, monkeypatch, user, scheme
):
    own, others = [], []
    with (
        http_server(others.append) as other,
        http_server(lambda request: own.append(request) or (307, b"", {"Location": other})) as url,
    ):
        monkeypatch.setenv("KGT_SEARCH_SERVER", f"{url}/")
        monkeypatch.setenv("KGT_SEARCH_USER", user)
        with pytest.raises(EngineError, match=f"redirects to {other}"):
            fetch_counts(["a", "b"], search("opensearch", url), Progress())
    assert own[0].headers["Authorization"].startswith(scheme) and not others


def test_a_phrase_that_pubmed_has_not_indexed():
    def answer(request):
        if re.search(r'"a[ -]b"\[\w+]', parameters(request)["term"]):
            return 200, REPLIES["pubmed"](0)
        return 200, REPLIES["pubmed"](7)

    with http_server(answer) as url:
        assert fetch_counts(["a b", "a-b"], search("pubmed", url), Progress()).singles == [7, 7]
        with pytest.raises(EngineError, match="does not know a phrase"):
            fetch_counts(["a b", "c"], search("pubmed", url, field="tw"), Progress())


@pytest.mark.parametrize(("engine", "count"), [("pubmed", 6), ("solr", 6), ("mediawiki", 99)])
def test_wrong_counts_cached_by_0_1_are_not_reused(home, engine, count):
    with http_server(lambda request: honest(request, engine)) as url:
        source = search(engine, url)
        name = hashlib.sha1(repr((source.source, {})).encode()).hexdigest()[:16]
        (home / "hits").mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(home / "hits" / f"{name}.sqlite")) as store, store:
            store.execute("CREATE TABLE hits AS SELECT 'a' a, 'a' b, 99 n, 1e9 fetched")
        assert fetch_counts(["a"], source, Progress()).singles == [count]


def test_serpapis_reply_for_no_results():
    def answer(request):
        status, reply = honest(request, "json")
        empty = {"search_metadata": {"status": "Success"}, "error": message}
        return status, reply if reply["hits"]["total"]["value"] else empty

    with http_server(answer) as url:
        message = "Google hasn't returned any results for this query."
        assert len(fetch_counts(list("abcd"), search("json", url), Progress()).pairs) == 3
        message = "Your account has run out of searches."
        with pytest.raises(EngineError, match="run out"):
            fetch_counts(list("abcd"), search("json", url), Progress())
