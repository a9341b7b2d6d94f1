"""Documents that are nodes of the graph, and the MENTIONS from them to words."""

import re
from collections import Counter

import pytest
from helpers import PAPER, THEMES, documents, dump, query

from kg_thesaurus import Thesaurus, sync
from kg_thesaurus.errors import InputError, UsageError
from kg_thesaurus.graph import mentions

RECORDS = list(documents())
WORDS = set(" ".join(THEMES.values()).split())


class Articles:
    """The user's nodes, under a label of this test's own."""

    def __init__(self, database, name):
        self.database, self.name = database, name
        self.query = f"MATCH (d:{name}) RETURN d"
        self.add(RECORDS)

    def run(self, text, **parameters):
        text = text.replace(":Article", f":{self.name}")
        return query(self.database, text, **{"name": self.name} | parameters)

    def add(self, records):
        self.run("UNWIND $rows AS row CREATE (d:Article) SET d = row", rows=records)

    def link(self, name=None, **options):
        target, said = sync.Target(name or self.name), sync.Progress()
        sync.corpus(target=target, progress=said, cypher=self.query, link_documents=True, **options)
        return " ".join(said.notes)

    def links(self, name=None, value="r.count"):
        rows = self.run(
            "MATCH (d)-[r:MENTIONS]->(w:Kgt {thesaurus: $name}) WHERE r.kgt > 0 "
            f"RETURN d.id, w.text, {value}",
            name=name or self.name,
        )
        assert len({(id_, word) for id_, word, _ in rows}) == len(rows)
        return {(id_, word): found for id_, word, found in rows}

    def counted(self, **respelt):
        texts = self.run("MATCH (d:Article) WHERE d.text IS NOT NULL RETURN d.id, d.text")
        uses = ((id_, word) for id_, text in texts for word in re.findall(r"\w+", text))
        pairs = ((id_, respelt.get(word, word)) for id_, word in uses if word in WORDS)
        return Counter(pair for pair in pairs if pair[1])


@pytest.fixture
def articles(database, name):
    return Articles(database, name)


def test_a_query_gives_what_the_file_gives(kgt, articles, name, database, themes):
    articles.run("CREATE (:Article {id: 'blank'})")
    articles.run("MATCH (d:Article) SET d.day = date('2020-01-02'), d.embedding = [0.5, 0.1]")
    twice = f"UNWIND [1, 2] AS i MATCH (d:{name}|Word) WHERE d:Kgt OR d:{name} RETURN d"
    assert kgt("sync", "corpus", "--cypher", twice, "-t", name).status == 0
    assert kgt("sync", "-t", name, "--json").rows[0]["files_analysed"] == 0
    assert kgt("concordance", "pear", "--where", "day=2020-01-02", "-t", name, "--json").rows
    assert "UNWIND" in kgt("status", "-t", name).out and not articles.links()
    for columns in ("d.id, d.text", "d.text AS prose", "d {.text}"):
        target = sync.Target(name, replace=True)
        sync.corpus(target=target, cypher=f"MATCH (d:{name}) RETURN {columns}")
        words = [
            {k: v for k, v in dump(database, n).items() if "word/" in k} for n in (name, themes)
        ]
        assert words[0] == words[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("MATCH (d:Article) SET d.seen = true RETURN d", "may only read"),
        ("MATCH (d:Article) RETURN", "Neo4j refused"),
        ("MATCH (d:Article:Absent) RETURN d", "finds no documents"),
        ("MATCH (d:Article) RETURN d.id, d.category", "text under 'category', 'id'"),
        ("MATCH (d:Article) RETURN d, d AS e", "several nodes"),
        ("MATCH (d:Article) RETURN d.text", "needs its node"),
        (" ", "empty"),
    ],
)
def test_a_bad_query_changes_nothing(articles, name, database, text, cause):
    articles.query = text.replace("Article", name)
    with pytest.raises((InputError, UsageError), match=cause):
        articles.link()
    assert not dump(database, name) and not articles.run("MATCH (d:Article {seen: true}) RETURN d")


@pytest.mark.slow
def test_mentions_follow_the_documents_and_the_editor(articles, name, monkeypatch, tmp_path):
    monkeypatch.setattr(mentions, "BATCH", 500)
    monkeypatch.setattr(mentions, "READ_BATCH", 500)
    articles.link()
    assert articles.links() == articles.counted()
    assert "MENTIONS" not in articles.link()

    before = articles.links(value="elementId(r)")
    articles.run("MATCH (d:Article {id: 'd0'}) DETACH DELETE d")
    articles.run("MATCH (d:Article {id: 'd1'}) SET d.text = 'A pear is a pear.'")
    articles.add([{"id": "new", "text": "The zinc was in the boat."}])
    written = re.search(r"([\d,]+) were written", articles.link())[1]
    assert articles.links() == articles.counted()
    assert int(written.replace(",", "")) < len(before) / 4
    assert len(before.items() - articles.links(value="elementId(r)").items()) < 20

    with Thesaurus.open(name) as thesaurus:
        thesaurus.merge_terms("plum", "peach")
        thesaurus.rename_term("cash", "coin")
        thesaurus.remove_term("drum")
        sync.again(sync.Target(name))
        thesaurus.export("backup", tmp_path / "backup")
    expected = articles.counted(plum="peach", cash="coin", drum=None)
    assert articles.links() == expected

    sync.restore(tmp_path / "backup", copy := sync.Target(f"{name}-copy"))
    sync.again(copy)
    assert articles.links(copy.name, "r.weight") == articles.links(value="r.weight")
    assert sync.drop(copy.name, forget_decisions=True) == 0 and articles.links() == expected
    sync.corpus(target=sync.Target(name), link_documents=False)
    sync.again(sync.Target(name))
    assert not articles.links()


def test_linking_touches_nothing_else(articles, name):
    nodes = "MATCH (d:Article) RETURN labels(d), properties(d) ORDER BY d.id"
    theirs = "MATCH (:Article)-[r:MENTIONS]->(w) RETURN w.text, r.note, r.retired ORDER BY w.text"
    before, word = articles.run(nodes), "(w:Word {thesaurus: $name, text: $word})"
    articles.link()
    articles.run(
        f"MATCH (d:Article {{id: 'd3'}}), {word} CREATE (d)-[:MENTIONS {{note: 1, count: 9}}]->(w)",
        word="pear",
    )
    articles.run(f"MATCH ()-[r:MENTIONS]->{word} WITH r LIMIT 1 SET r.note = 2", word="zinc")
    stopped = sync.CorpusOptions(sync.WordSettings(stop_words=["zinc", "pear", "boat"]))
    assert sync.corpus((), stopped, sync.Target(name)).kept == 2
    assert articles.links() == articles.counted(zinc=None, pear=None, boat=None)
    sync.again(sync.Target(name, clear=("stop_words",)))
    assert articles.links() == articles.counted()
    assert 2 in articles.links(value="r.note").values()

    sync.counts(PAPER, sync.Target(name, replace=True))
    assert sync.drop(name) == 2
    assert articles.run(theirs) == [["pear", 1, None], ["zinc", 2, True]]
    assert articles.run(nodes) == before


def test_nodes_that_change_or_vanish_during_a_sync(articles, name, monkeypatch):
    write = mentions.Changes.write

    def meanwhile(*arguments):
        articles.run("MATCH (d:Article {id: 'd0'}) DELETE d")
        # As if its element id had been given to another node.
        articles.run("MATCH (d:Article {id: 'd1'}) SET d.text = 'A pear.'")
        return write(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(mentions.Changes, "write", meanwhile)
        assert "changed or left" in articles.link()
    assert articles.links() == {k: n for k, n in articles.counted().items() if k[0] != "d1"}

    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(mentions, "remove", lambda *_: 1 / 0)
        sync.corpus(target=sync.Target(name), link_documents=False)
    sync.again(sync.Target(name))
    assert not articles.links()


def test_a_list_of_terms_is_linked(articles):
    articles.link(options=sync.CorpusOptions(sync.WordSettings(terms=["Pear", "plum", "unicorn"])))
    assert articles.links() == articles.counted(
        **dict.fromkeys(WORDS) | {"pear": "Pear", "plum": "plum"}
    )


def test_documents_are_found_through_the_thesaurus(articles, name):
    alone = ("pear", "zinc", "boat", "cash", "drum", "plum")
    articles.add([{"id": word, "text": f"It is the {word}."} for word in alone])
    articles.link()
    with Thesaurus.open(name) as thesaurus:

        def found():
            rows = thesaurus.cypher("documents", word="pears", breadth=99, limit=999)
            return [row["id"] for row in rows if row["id"] in alone]

        assert found() == ["pear", "plum"]
        thesaurus.accept("zinc", "pear", relation="synonym")
        thesaurus.accept("boat", "zinc", relation="broader")
        thesaurus.accept("pear", "cash", relation="broader")
        assert set(found()[:2]) == {"pear", "zinc"} and found()[2:] == ["boat", "plum"]
        thesaurus.reject("pear", "plum")
        thesaurus.reject("pear", "boat")
        thesaurus.merge_terms("drum", "pear")
        assert set(found()) == {"pear", "zinc", "drum"}
