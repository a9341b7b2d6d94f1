"""The HTTP API: its answers, its description and its guards. Every server is on loopback."""

import json
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import anyio
import pytest
import requests
import schemathesis
from helpers import PAPER, THEMES, finish, spawn, write_corpus
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis.specs.openapi import checks

from kg_thesaurus import Thesaurus, sync
from kg_thesaurus.errors import UsageError
from kg_thesaurus.exports.formats import FORMATS
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.service import app, deadlines, downloads, guard, http_server
from kg_thesaurus.service.access import Access

TOKEN = "a-token-for-this-test"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
ACCEPT = {"decisions": [{"word1": "loans", "word2": "violin", "decision": "accept"}]}
JSON = {"Content-Type": "application/json"}


@contextmanager
def served(database, access):
    with (
        http_server.Listener("127.0.0.1", 0) as listener,
        listener.serving(app.create(database, access)) as url,
    ):
        yield url


def get(url, **parameters):
    response = requests.get(url, parameters)
    assert response.status_code == 200, response.text
    return response.json()


def refused(response):
    assert response.json()["error"]
    return response.status_code


@pytest.mark.parametrize(
    ("address", "command"),
    [
        ("related?word=Loans&n=3", "related Loans -n 3"),
        ("related?word=loan&by=pmi", "related loan --by pmi"),
        ("senses?word=bank", "senses bank"),
        ("terms?n=5&pos=noun", "terms -n 5 --pos noun"),
        ("relations", "relations"),
        ("definitions", "definitions"),
        ("hierarchy?top=5", "hierarchy --top 5"),
        ("concept?word=loans", "concept loans"),
        ("concordance?word=loan&n=2", "concordance loan -n 2"),
        ("explain?word=loan&other=debt", "explain loan debt"),
        ("similarity?word=loan&other=debt&measure=all", "similarity loan debt --measure all"),
        ("path?word=loan&other=debt", "path loan debt"),
        ("expand?query=loans", "expand loans"),
        ("expand?query=loans&format=opensearch", "expand loans --format opensearch"),
        ("communities", "communities"),
        ("community?word=loan", "community loan"),
    ],
)
def test_the_api_answers_as_the_command_does(serve, themes, kgt, address, command):
    expected = kgt(*command.split(), "-t", themes, "--json").rows
    assert get(f"{serve}/api/{themes}/{address}") == expected


def test_entries_completion_and_annotation(serve, themes):
    api = f"{serve}/api/{themes}"
    entry = get(f"{api}/word", word="Violins")
    assert "violin" in get(f"{api}/community", word=entry["community"])[0]["words"]
    assert get(f"{api}/complete", prefix="ＶＩＯ") == [{"word": "violin", "count": entry["count"]}]
    counts = [row["count"] for row in get(f"{api}/complete", prefix="c", n=4)]
    assert len(counts) == 4 and counts == sorted(counts, reverse=True)
    assert get(f"{api}/complete", prefix=" ") == get(f"{api}/complete", prefix="iolin") == []
    found = requests.post(f"{api}/annotate", json={"text": "😀 two violins"}).json()
    assert [(row["start"], row["word"]) for row in found] == [(6, "violin")]


def test_every_export_is_a_download(serve, themes, tmp_path):
    assert downloads.FILES.keys() == FORMATS.keys()
    with Thesaurus.open(themes) as source:
        source.export("skos", tmp_path / "own.ttl")
    got = {f: requests.get(f"{serve}/api/{themes}/export?format={f}") for f in FORMATS}
    assert all(r.headers["Content-Disposition"].startswith("attachment") for r in got.values())
    assert got["skos"].content == (tmp_path / "own.ttl").read_bytes()


def test_decisions_are_signed_seen_at_once_and_undone(serve, synced):
    api = f"{serve}/api/{synced}"

    def decide(word1, word2, decision):
        row = {"word1": word1, "word2": word2, "decision": decision}
        return requests.post(f"{api}/decisions", json={"decisions": [row]})

    assert requests.post(f"{api}/decisions", json=ACCEPT | {"author": "花子"}).json() == {
        "changed": 1
    }
    assert get(f"{api}/related", word="loan")[0]["word"] == "violin"
    assert get(f"{api}/complete", prefix="<b") == []
    assert decide("<b>red wine", None, "add").ok and decide("apple", "fruit", "broader").ok
    assert get(f"{api}/complete", prefix="wi")[0]["word"] == "<b>red wine"
    assert {row["by"] for row in get(f"{api}/decisions")} == {"花子", "editor"}
    assert get(f"{api}/relations", n=1)[0]["decided"]
    assert not any(row["decided"] for row in get(f"{api}/relations", undecided=True))
    assert refused(decide("fruit", "apple", "rename")) == 422
    assert decide("fruit", "plum", "broader").ok
    assert refused(decide("plum", "apple", "broader")) == 409  # a cycle
    assert refused(decide("loan", "debt", "perhaps")) == 422
    assert refused(decide("loan", "nowhere", "accept")) == 404
    assert requests.post(f"{api}/undo", json={"author": "花子"}).json() == {"changed": 1}
    assert requests.post(f"{api}/undo").ok and len(get(f"{api}/decisions")) == 2


def test_errors_are_json_with_the_right_status(serve, themes, name):
    api = f"{serve}/api/{themes}"
    sync.counts(PAPER, sync.Target(name))
    word = get(f"{serve}/api/{name}/terms")[0]["word"]
    assert "violin" in requests.get(f"{api}/related?word=violn").json()["suggestions"]
    for address, status in {
        f"{api}/related?word=violn": 404,
        f"{api}/related?word=' RETURN 1 //": 404,
        f"{api}/related?word=loan&n=0": 422,
        f"{api}/related?word=loan&by=luck": 422,
        f"{api}/related?word={'a' * 501}": 422,
        f"{api}/related?word={'a' * guard.ADDRESS_BYTES}": 414,
        f"{api}/cypher?query=RETURN 1": 404,
        f"{api}/undo": 405,
        f"{serve}/api/absent/terms": 404,
        f"{serve}/api/{name}/concordance?word={word}": 409,
        f"{serve}/view/%2e%2e%2f__init__.py": 404,
        f"{serve}/docs": 404,
    }.items():
        assert refused(requests.get(address)) == status, address
    large = b" " * (guard.BODY_BYTES + 1)
    for body, status in [(b"{", 422), (b'"\xff"', 400), (large, 413), (iter([large]), 413)]:
        assert refused(requests.post(f"{api}/annotate", body, headers=JSON)) == status
    assert refused(requests.post(f"{api}/annotate", rb'{"text": "\ud800"}', headers=JSON)) == 422


def test_a_database_that_does_not_answer_is_503():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))  # the port is this test's, and refuses connections
        uri = f"bolt://127.0.0.1:{silent.getsockname()[1]}"
        with Database(uri, None, None, False) as absent, served(absent, Access()) as url:
            assert refused(requests.get(f"{url}/api")) == 503


def test_the_service_refuses_other_hosts_and_other_sites(serve, synced):
    api = f"{serve}/api/{synced}"
    for host in ("rebound.example", "127.0.0.1.example", "localhost@rebound.example"):
        assert refused(requests.get(f"{serve}/api", headers={"Host": host})) == 421
    for host in ("localhost:1", "[::1]:1"):
        assert requests.get(f"{serve}/api", headers={"Host": host}).ok
    for headers in (
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert refused(requests.post(f"{api}/decisions", json=ACCEPT, headers=headers)) == 403
    plain = {"Content-Type": "text/plain"}
    assert refused(requests.post(f"{api}/decisions", json.dumps(ACCEPT), headers=plain)) == 415
    assert get(f"{api}/decisions") == []
    own = requests.post(f"{api}/decisions", json=ACCEPT, headers={"Origin": serve})
    assert own.ok and "default-src 'self'" in own.headers["Content-Security-Policy"]


def test_beyond_loopback_it_needs_a_token_and_is_read_only(database, themes):
    """Only the rules are made for another address. They are tried on loopback."""
    for arguments in (["0.0.0.0"], [""], ["::", "short"], ["::1", None, None, ["a.example"]]):
        with pytest.raises(UsageError, match="KGT_TOKEN"):
            Access.on(*arguments)
    assert Access.on("0.0.0.0", TOKEN, write=True).writable and Access.on("::1").writable
    with served(database, Access.on("0.0.0.0", TOKEN, hosts=["Terms.example"])) as url:
        for wrong in ("", "Bearer ", f"Bearer {TOKEN}x", f"Basic {TOKEN}", "Bearer é"):
            assert refused(requests.get(f"{url}/api", headers={"Authorization": wrong})) == 401
        assert get(f"{url}/openapi.json")["security"] == [{"token": []}]
        named = requests.get(f"{url}/api", headers=BEARER | {"Host": "terms.example"})
        assert named.json()["writable"] is False
        assert refused(requests.get(f"{url}/api", headers=BEARER | {"Host": "b.example"})) == 421
        api = f"{url}/api/{themes}"
        assert refused(requests.post(f"{api}/decisions", json=ACCEPT, headers=BEARER)) == 403
        assert refused(requests.post(f"{api}/undo", headers=BEARER)) == 403
        assert requests.post(f"{api}/annotate", json={"text": "loan"}, headers=BEARER).ok


def test_the_service_answers_during_a_sync_and_sees_its_result(serve, synced, corpus):
    api, done = f"{serve}/api/{synced}", threading.Event()
    addresses = (
        "related?word=Loans",
        "related?word=loan&by=pmi",
        "explain?word=loan&other=debt",
        "concordance?word=loan",
        "expand?query=銀行の loans",
        "expand?query=川を渡った boats",
        "complete?prefix=tr",
        "communities",
    )

    def client(address):
        while not done.wait(0.03):
            get(f"{api}/{address}")

    assert get(f"{api}/complete", prefix="tram") == []
    write_corpus(corpus, themes=THEMES | {"travel": "tram train bus ticket station journey"})
    with ThreadPoolExecutor(len(addresses)) as pool:
        clients = pool.map(client, addresses)
        try:
            sync.corpus([corpus], target=sync.Target(synced))
        finally:
            done.set()
        list(clients)
    assert get(f"{api}/related", word="trams") and get(f"{api}/concordance", word="tram")
    assert get(f"{api}/complete", prefix="tram")[0]["word"] == "tram"


def test_the_api_keeps_to_its_description(serve, synced):
    schema = schemathesis.openapi.from_url(f"{serve}/openapi.json")
    words = st.sampled_from([None, *THEMES["money"].split()])
    wanted = [
        schemathesis.checks.not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_schema_conformance,
    ]
    operations, answered = [result.ok() for result in schema.get_all_operations()], set()
    for operation in operations:
        path = {"path_parameters": {"thesaurus": synced}} if "{" in operation.path else {}

        @settings(max_examples=12, phases=[Phase.generate])
        @given(operation.as_strategy(**path), words, words)
        def call(case, word, other):
            if word and other and "word" in (case.query or {}):
                case.query |= {"word": word} | ({"other": other} if "other" in case.query else {})
            if case.call_and_validate(checks=wanted).status_code == 200:
                answered.add(case.operation.label)

        call()
    assert len(answered) >= len(operations) - 4


def test_the_command_serves_until_it_is_interrupted(themes, kgt, monkeypatch):
    monkeypatch.delenv("KGT_TOKEN", raising=False)
    process = spawn("serve", "--port", 0, "--read-only")
    try:
        url, port = re.search(r"(http://127\.0\.0\.1:(\d+))/", process.stderr.readline()).groups()
        assert get(f"{url}/api")["writable"] is False
        assert "another --port" in kgt("serve", "--port", port).err
    finally:
        process.send_signal(signal.SIGINT)
    assert finish(process)[0] == 0
    code = "import sys, kg_thesaurus.cli.main; sys.exit('fastapi' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_stalled_connections_are_closed(monkeypatch):
    async def application(scope, receive, send):
        while (await receive()).get("more_body"):
            pass
        if scope["path"] == "/slow":
            await anyio.sleep(1)
        await send({"type": "http.response.start", "status": 200})
        size = 50_000_000 if scope["path"] == "/large" else 2
        await send({"type": "http.response.body", "body": bytes(size)})

    def received(client):
        total = 0
        with suppress(ConnectionResetError):
            while piece := client.recv(1 << 20):
                total += len(piece)
        return total

    monkeypatch.setattr(deadlines, "STALL_SECONDS", 0.3)
    stalls = [b"", b"GET / HT", b"POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\n{"] * 30
    with (
        http_server.Listener("127.0.0.1", 0) as listener,
        listener.serving(application) as url,
        ExitStack() as stack,
    ):

        def client(request):
            made = stack.enter_context(socket.create_connection(listener.socket.getsockname(), 10))
            made.sendall(request)
            return made

        clients, deaf = list(map(client, stalls)), client(b"GET /large HTTP/1.1\r\n\r\n")
        later = client(b"GET / HTTP/1.1\r\n\r\n")
        assert len(requests.get(f"{url}/slow").content) == 2
        later.sendall(b"GET / HT")
        time.sleep(0.5)
        assert not any(map(received, clients))
        assert received(later) < 1000 < received(deaf) < 50_000_000
        assert len(requests.get(f"{url}/large").content) == 50_000_000


def test_a_decision_names_a_word_that_it_took_for_another(serve, synced):
    body = {"decisions": [{"word1": "loans", "decision": "remove"}]}
    reply = requests.post(f"{serve}/api/{synced}/decisions", json=body).json()
    assert reply["changed"] == 1 and "'loans' as 'loan'" in reply["notes"][0]
