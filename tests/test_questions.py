"""Questions in everyday words, the passages that answer them, and the words that users miss."""

import csv
import json
import threading

import numpy as np
import pytest
import requests
from helpers import documents, query
from hypothesis import given
from hypothesis import strategies as st
from test_encoder import loaded

from kg_thesaurus import Thesaurus, sync
from kg_thesaurus.corpus.shard_files import sentences_in
from kg_thesaurus.encoders.models import Encoder
from kg_thesaurus.errors import InputError
from kg_thesaurus.lookups.search import engine, passage_vectors
from kg_thesaurus.lookups.search.passages import Passage, passages_of
from kg_thesaurus.options import DEFAULT_ENCODER
from kg_thesaurus.sources.query_logs import read_query_log
from kg_thesaurus.text.structure import Block, BlockKind

FILLER = "The furnace melts the ore, and the iron runs into a mould to cool. " * 6
PAGES = {
    "car": "The automobile needs new tyres. Take the automobile to a garage. An automobile rusts.",
    "handbook": f"<h1>Handbook</h1><h2>Smelting</h2><p>{FILLER * 2}</p><h2>First aid</h2>"
    f"<p>{'Cool a burn under running water, and call a physician at once. ' * 6}</p>",
}


def write_pages(path, **more):
    rows = [*documents(), *({"id": id_, "text": text} for id_, text in (PAGES | more).items())]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def encoded(name, tmp_path):
    loaded(DEFAULT_ENCODER)
    options = sync.CorpusOptions(encoder=DEFAULT_ENCODER)
    sync.corpus([write_pages(tmp_path / "c.jsonl")], options, sync.Target(name))
    with Thesaurus.open(name) as source:
        yield source


@given(st.lists(st.tuples(st.booleans(), st.integers(1, 60)), max_size=30))
def test_passages_hold_every_sentence_once(parts):
    blocks = [
        Block(BlockKind.HEADING if is_heading else BlockKind.PARAGRAPH, 1, f"S{n}" + " word" * size)
        for n, (is_heading, size) in enumerate(parts)
    ]
    found = sentences_in(blocks, by_line=False)
    passages = list(passages_of(found.shown, np.array(found.layout, int)))
    assert " ".join(p.text for p in passages).split() == " ".join(found.shown).split()
    assert all(len(p.text) < 1400 for p in passages)


@given(st.lists(st.integers(0, 9), min_size=1, max_size=40).filter(any), st.integers(200, 90_000))
def test_the_budget_holds_and_openings_come_first(sizes, budget):
    def cut(numbers):
        return ((Passage("", f"{r}" * 700) for r in range(sizes[n])) for n in numbers)

    texts, owners = passage_vectors.within_budget(np.array(sizes), cut, budget)
    assert 0 < sum(map(len, texts)) <= budget and list(owners) == sorted(owners)
    assert sum(text[0] == "0" for text in texts) == min(np.count_nonzero(sizes), budget // 160)


def test_a_question_finds_its_passage_by_meaning(encoded):
    best = encoded.retrieve("my car is broken")[0]
    assert best.document == "car" and "automobile" in best.terms
    best = encoded.retrieve("doctor for a scalded hand")[0]
    assert best.document == "handbook" and best.passage.startswith("First aid\nCool a burn")
    assert "automobile" in {item.term for item in encoded.expand("my car is broken")}
    assert len(encoded.expand("quantum chromodynamics theorem")) == 3  # nothing fits
    assert not any("furnace" in row.passage for row in encoded.retrieve("iron -furnace"))
    sync.add_documents([{"id": "new", "text": "The puppy barks."}], sync.Target(encoded.name))
    assert encoded.retrieve("noisy dog")[0].document == "new"
    sync.remove_documents("car", sync.Target(encoded.name))
    assert "car" not in {row.document for row in encoded.retrieve("my car is broken", n=300)}


def test_only_new_passages_are_encoded_and_the_service_does_not_wait(
    encoded, serve, tmp_path, monkeypatch
):
    encoded.retrieve("car")
    write_pages(tmp_path / "c.jsonl", dog="The puppy barks at the piano.")
    sync.again(sync.Target(encoded.name))
    texts, released, encode = [], threading.Event(), Encoder.encode

    def held_up(self, given, *others):
        if others:
            texts.extend(given)
            released.wait(30)
        return encode(self, given, *others)

    monkeypatch.setattr(Encoder, "encode", held_up)
    monkeypatch.setattr(engine, "BRIEF_WAIT", 0.1)
    url = f"{serve}/api/{encoded.name}/retrieve"
    assert requests.get(url, {"query": "puppy"}).json()[0]["document"] == "dog"
    assert requests.get(url, {"query": "noisy hound"}).json() == []
    released.set()
    assert encoded.retrieve("noisy hound")[0].document == "dog"
    assert texts == ["The puppy barks at the piano."]


def test_typing_errors_and_editors_definitions_lead_without_an_encoder(synced):
    with Thesaurus.open(synced) as source:
        assert ("orchestra", "spelling") in {(e.term, e.origin) for e in source.expand("orchsetra")}
        assert len(source.expand("load")) == 1  # a real word, though near to loan
        source.define_term("mortgage", "Borrowing against a house.")
        assert source.retrieve("borrow for a house")[0].terms[0] == "mortgage"


LOG = "violn for jane.doe@example.org\nviolin lessons\nViOLN\nmortage 4111111111111111\nvioln\n"


def test_gaps_are_reviewed_and_become_rules_and_no_query_is_stored(kgt, synced, database, tmp_path):
    def run(*arguments):
        return kgt(*arguments, "-t", synced)

    (log := tmp_path / "log.txt").write_text(LOG)
    assert run("gaps", log, "--json").rows == [
        {"word": "violn", "queries": 3, "terms": ["violin"]},
        {"word": "lessons", "queries": 1, "terms": []},
        {"word": "mortage", "queries": 1, "terms": ["mortgage"]},
    ]
    stored = repr(
        query(database, "MATCH (n) WHERE n.kgt STARTS WITH $p RETURN n{.*}", p=f"{synced}/")
    )
    assert not any(piece in stored for piece in ("jane", "lessons", "41111111"))
    run("export", "review", "-o", sheet := tmp_path / "r.csv")
    header, first, second, *_ = csv.reader(sheet.read_text("utf-8-sig").splitlines())
    first[2], second[2] = "yes", "no"
    with sheet.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, first, second])
    assert run("review", sheet).status == 0
    with Thesaurus.open(synced) as source:
        assert not {"violn", "mortage"} & {row.word1 for row in source.suggestions()}
        assert run("related", "mortage").status == 1
        run("sync")
        assert "violn" in run("export", "solr").out and '"violn"' in run("export", "skos").out
        assert [gap.word for gap in source.gaps(["violn", "mortage"])] == ["mortage"]
        source.undo()
        assert [row.word1 for row in source.suggestions()[:2]] == ["violn", "mortage"]


def test_gaps_by_meaning_and_by_another_spelling(encoded, kgt):
    found = {gap.word: gap.terms for gap in encoded.gaps({"fiddle": 5, "zinc": 9, "cellos": 2})}
    assert [*found] == ["fiddle"] and "violin" in found["fiddle"]
    sync.add_documents(
        ["The color of a pear has a color. Color is color."], sync.Target(encoded.name)
    )
    sync.again(sync.Target(encoded.name))
    assert encoded.gaps(["colour"])[0].terms[0] == "color"
    encoded.accept("colour", "color", relation="variant")
    for _ in ("before the sync", "after it"):
        assert "colour" in kgt("export", "solr", "-t", encoded.name).out
        sync.again(sync.Target(encoded.name))
    assert encoded.word("color").count == 4


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("log.txt", "red, ripe\npear\n\nred, ripe\n"),
        ("log.txt", "red, ripe\t2\npear\t1\n"),
        ("log.csv", 'Site search\n\nSearch Term;Searches\n"red, ripe";2\npear;1\nTotal;3\n'),
        ("log.csv", 'time,query\n1,"red, ripe"\n2,pear\n3,"red, ripe"\n'),
    ],
)
def test_logs_as_people_save_them(tmp_path, file, text):
    (tmp_path / file).write_text(text, "utf-16")
    assert read_query_log(tmp_path / file) == {"red, ripe": 2, "pear": 1}


def test_a_bad_count_is_named_without_its_query(tmp_path):
    (log := tmp_path / "log.csv").write_text("query,count\nprivate,1.5\n")
    with pytest.raises(InputError, match="line 2: the count is not a whole number"):
        read_query_log(log)
