"""Synonym rules, loaded in real OpenSearch, Solr and Querqy."""

import json

import pytest
import requests
import servers
from helpers import INPUTS

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.sources.own_files import is_export
from kg_thesaurus.sources.search.hit_counts import fetch_counts
from kg_thesaurus.sources.search.settings import Search

ENGLISH = [
    ("MRI", "magnetic resonance imaging"),
    ("car", "automobile"),
    ("C++", "cpp"),
    ("loan", "line of credit"),
    ("AIDS", "acquired immunodeficiency syndrome"),
    ("IT", "information technology"),
    ("CAT", "computed axial tomography"),
    ("WHO", "World Health Organization"),
    ("vitamin A", "retinol"),
    ("IVF", "in vitro fertilization"),
]
JAPANESE = [("銀行", "バンク"), ("車", "クルマ"), ("国際宇宙ステーション", "ISS"), ("買う", "購入")]
# A query, a document, and whether the one finds the other.
CASES = {
    "en": [
        ("MRI", "magnetic resonance images", True),
        ("mri", "magnetic resonance images", True),
        ("magnetic resonance imaging", "two MRIs", True),
        ("cars", "automobiles", True),
        ("automobile", "the car's door", True),
        ("C++", "cpp", True),
        ("cpp", "C++", True),
        ("C", "cpp", False),
        ("cpp", "C", False),
        ("loans", "a line of credit", True),
        ("line of credit", "loan", True),
        ("IVF", "in vitro fertilization", True),
        ("in vitro fertilization", "IVF", True),
        ("mined", "mining", True),
        ("ore", "ores", True),
        ("the", "the car's door", False),
        ("aid", "acquired immunodeficiency syndrome", False),
        ("acquired immunodeficiency syndrome", "hearing aid", False),
        ("information technology", "it has its uses", False),
        ("cats", "computed axial tomography", False),
        ("who", "World Health Organization", False),
        ("vitamin", "retinol", False),
    ],
    "ja": [
        ("バンク", "銀行に行く", True),
        ("銀行の窓口", "バンク", True),
        ("銀行", "銀メダルの行方", False),
        ("バンク", "銀メダルの行方", False),
        ("車", "クルマ", True),
        ("電車", "クルマ", False),
        ("ISS", "国際宇宙ステーションに着く", True),
        ("国際宇宙ステーション", "ＩＳＳ", True),
    ],
}


@pytest.fixture
def export(kgt, name, tmp_path):
    def call(format_, *options):
        result = kgt("export", format_, "-o", tmp_path / format_, *options, "-t", name)
        assert result.status == 0, result.err
        return tmp_path / format_

    return call


@pytest.fixture
def decide(kgt, name, tmp_path):
    def call(pairs):
        rows = "".join(f"{a},{b},9\n" for a, b in pairs)
        (tmp_path / "c.csv").write_text("word1,word2,count\n" + rows, "utf-8")
        assert kgt("sync", "counts", tmp_path / "c.csv", "-t", name).status == 0
        for pair in pairs:
            assert kgt("accept", *pair, "--synonym", "-t", name).status == 0

    return call


def in_opensearch(server, name, body, texts):
    servers.index(url := f"{server[0]}/{name}", texts, json.loads(body.read_text("utf-8")))

    def search(query):
        body = {"query": {"match": {"text": query}}, "size": 99}
        reply = requests.post(f"{url}/_search", json=body, timeout=30).json()
        return [hit["_source"]["text"] for hit in reply["hits"]["hits"]]

    return search


def in_solr(server, name, path, texts):
    rules = path.read_text("utf-8")
    field_type = "".join(line[1:] for line in rules.splitlines()[1:] if line.startswith("#"))
    schema = servers.solr_schema(field_type)
    url = servers.solr_core(server, name, schema, {"synonyms.txt": rules}, texts)

    def search(query):
        escaped = "".join(c if c.isalnum() or c == " " else "\\" + c for c in query)
        reply = requests.get(f"{url}/select", {"q": escaped, "rows": 99}, timeout=30).json()
        return [document["text"] for document in reply["response"]["docs"]]

    return search


@pytest.mark.parametrize("language", CASES)
@pytest.mark.parametrize("engine", ["opensearch", "solr"])
def test_each_kind_of_rule_fires(request, name, decide, export, engine, language):
    server, cases = request.getfixturevalue(engine), CASES[language]
    if (engine, language) == ("solr", "ja"):  # bigrams know nothing of inflection
        cases = [*cases, ("買った", "購入", True), ("購入", "本を買った", True)]
    decide(ENGLISH if language == "en" else JAPANESE)
    load = in_solr if engine == "solr" else in_opensearch
    search = load(server, name, export(engine), {text for _, text, _ in cases})
    assert [case for case in cases if (case[1] in search(case[0])) != case[2]] == []


def test_a_rule_takes_nothing_from_the_typed_words(name, decide, export, opensearch):
    decide(ENGLISH[:2])
    texts = ["an MRI scan", "magnetic tape", "magnetic resonance imaging scans"]
    search = in_opensearch(opensearch, name, export("opensearch"), texts)
    assert set(search("magnetic resonance imaging")) == set(texts)
    for query in ({"match_phrase": {"text": "MRI scan"}}, {"match": {"text.plain": "MRI"}}):
        reply = requests.post(f"{opensearch[0]}/{name}/_search", json={"query": query}, timeout=30)
        assert [hit["_source"]["text"] for hit in reply.json()["hits"]["hits"]] == texts[:1]


def test_hit_counts_leave_out_the_exported_rules(name, decide, export, opensearch, solr):
    decide(ENGLISH[:4])
    texts = ["cars and a loan", "a car", "an automobile, an MRI", "C++ on a line of credit", "cpp"]
    texts += ["magnetic resonance images", "resonance of magnetic imaging", "C"]
    in_solr(solr, name, export("solr"), texts)
    in_opensearch(opensearch, name, export("opensearch"), texts)
    in_opensearch(opensearch, f"{name}-n", export("opensearch", "-n", 1), texts)
    expected = {word: 1 for pair in ENGLISH[:4] for word in pair} | {"car": 2}
    for engine, url in (
        ("solr", f"{solr[0]}/{name}"),
        ("opensearch", f"{opensearch[0]}/{name}"),
        ("opensearch", f"{opensearch[0]}/{name}-n"),
    ):
        for field in (None, "text"):
            table = fetch_counts(list(expected), Search(engine, url, field), Progress())
            assert dict(zip(table.words, table.singles, strict=True)) == expected
            assert [(table.words[a], table.words[b], n) for a, b, n in table.pairs.tolist()] == [
                ("C++", "line of credit", 1),
                ("MRI", "automobile", 1),
                ("car", "loan", 1),
            ]


def test_rules_fire_in_querqy(kgt, name, decide, export):
    if not servers.installed("querqy"):
        pytest.skip("run `python scripts/servers.py install querqy` first")
    decide([*ENGLISH, *JAPANESE, ("C#", "csharp")])
    kgt("accept", "car", "loan", "-t", name)
    queries = ["mri", "automobiles", "line of credit", "C++", "C#", "csharp", "銀行", "who", "car"]
    found = servers.querqy(export("querqy", "-n", 1), queries)
    assert found["mri"] == {"mri": 1, "magnetic": 0.9, "resonance": 0.9, "imaging": 0.9}
    assert found["automobiles"] == {"automobiles": 1, "car": 0.9}
    assert found["car"] == {"car": 1, "automobile": 0.9, "loan": 0.6}
    assert "loan" in found["line of credit"] and "cpp" in found["C++"] and "バンク" in found["銀行"]
    assert "csharp" in found["C#"] and "c#" in map(str.lower, found["csharp"])
    assert found["who"] == {"who": 1}


def test_related_terms_are_added_only_when_asked_for(kgt, synced, export):
    def added(*options):
        lines = export("solr", *options).read_text().splitlines()
        rules = dict(line.split(" => ") for line in lines if line[0] != "#")
        return rules.get("zinc", "zinc").split(", ")[1:]

    assert added() == []
    assert all(is_export(export(format_)) for format_ in ("solr", "opensearch", "querqy"))
    first, second, third = added("-n", 3)
    kgt("accept", "zinc", "plum", "--synonym", "-t", synced)
    kgt("accept", "zinc", first, "--as", "opposite", "-t", synced)
    kgt("reject", "zinc", second, "-t", synced)
    kgt("accept", "zinc", third, "-t", synced)
    assert added() == ["plum"]
    more = added("-n", 99)
    assert more[:2] == ["plum", third] and first not in more and second not in more


def test_awkward_rules_load(kgt, name, export, opensearch, solr, tmp_path):
    more = "percent,%,9\ntestament,will,9\n#tag,back\\slash,9\n"
    (tmp_path / "c.csv").write_text(
        (INPUTS / "awkward-terms.csv").read_text("utf-8") + more, "utf-8"
    )
    kgt("sync", "counts", tmp_path / "c.csv", "-t", name)
    file = opensearch[1] / f"{name}.txt"
    assert "(3) %, a=>b, will" in kgt("export", "solr", "-n", 5, "-o", file, "-t", name).err
    pairs = {"solar panel": "蓄電池", '3.5" disk': "I/O", "C#": "=SUM(A1)", "#tag": "back\\slash"}
    texts = pairs.values()
    for search in (
        in_opensearch(
            opensearch, name, export("opensearch", "-n", 5, "--synonyms-path", file.name), texts
        ),
        in_opensearch(opensearch, f"{name}-inline", export("opensearch", "-n", 5), texts),
        in_solr(solr, name, file, texts),
    ):
        assert {word: search(word) for word in pairs} == {w: [t] for w, t in pairs.items()}
        assert search("C") == []
