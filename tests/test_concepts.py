"""Concepts: what an import keeps, what an editor can state, and that nothing chains."""

import json
import random

import pytest
from helpers import INPUTS, query

from kg_thesaurus import Thesaurus

HEAD = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .\n"


@pytest.fixture
def run(kgt, name, tmp_path):
    """Runs a command on a small thesaurus. A string with a line break becomes a file."""

    def call(*arguments):
        if "\n" in str(arguments[-1]):
            ending = (
                "ttl" if "skos:" in arguments[-1] else "csv" if arguments[0] == "review" else "txt"
            )
            (path := tmp_path / f"given.{ending}").write_text(arguments[-1], encoding="utf-8")
            arguments = (*arguments[:-1], path)
        return kgt(*arguments, "-t", name)

    assert call("sync", "corpus", INPUTS / "base.txt", "--min-count", 1).status == 0
    return call


def done(result):
    assert result.status == 0, result.err
    return result


def rules(run):
    lines = [
        line.split(" => ") for line in done(run("export", "solr")).out.split("\n") if "=>" in line
    ]
    return {left: set(right.split(", ")) - {left} for left, right in lines if left[0] != "#"}


def added(run, word):
    rows = run("expand", word, "--json").rows
    return {
        row["term"]: row["weight"] for row in rows if row["origin"] in ("synonym", "abbreviation")
    }


def concepts(run, word):
    return sorted(sorted(row["terms"]) for row in run("concept", word, "--json").rows)


def skos(run, *options):
    rdflib = pytest.importorskip("rdflib")
    return rdflib.Graph().parse(data=done(run("export", "skos", *options)).out, format="turtle")


def test_a_line_is_one_set_and_a_shared_word_joins_nothing(run):
    done(run("import", "bat, racket, paddle\nbat, flying fox\n"))
    found = rules(run)
    assert found["bat"] == {"racket", "paddle", "flying fox"} == set(added(run, "bat"))
    assert found["racket"] == {"bat", "paddle"} == set(added(run, "racket"))
    assert concepts(run, "bat") == [["bat", "flying fox"], ["bat", "paddle", "racket"]]
    assert run("import", "--json", "bat, racket, paddle\n").rows[0]["changed"] == 0
    assert "several concepts" in run("term", "define", "bat", "A thing.").err


def test_arrows_lead_one_way_with_their_weights(run):
    done(
        run(
            "import",
            "couch => furniture\nwardrobe => furniture\nlaptop => notebook|0.8, ultrabook|0.5\n",
        )
    )
    assert rules(run)["couch"] == {"furniture"} and "furniture" not in rules(run)
    assert added(run, "laptop") == {"notebook": 0.8, "ultrabook": 0.5} and not added(
        run, "furniture"
    )
    assert "SYNONYM(0.5): ultrabook" in run("export", "querqy").out
    assert "synonym_graph" in run("export", "opensearch").out
    assert {"id": "kgt-1", "synonyms": "couch => couch, furniture"} in json.loads(
        run("export", "elasticsearch").out
    )["synonyms_set"]
    done(run("undo", "couch", "furniture"))
    assert "couch" not in rules(run)
    assert "Not kept: the weights" in run("import", "sofa|0.5, settee\n").err


def test_a_denial_parts_two_concepts_and_both_keep_the_shared_word(run):
    done(run("term", "add", "bank", "lender", "shore"))
    for other in ("lender", "shore"):
        done(run("accept", other, "bank", "--synonym"))
    assert concepts(run, "bank") == [["bank", "lender", "shore"]]
    done(run("term", "split", "lender", "shore"))
    assert concepts(run, "bank") == [["bank", "lender"], ["bank", "shore"]]
    assert rules(run)["shore"] == {"bank"} == set(added(run, "shore"))
    done(run("import", "cell, pile, jail\n"))
    done(run("term", "split", "pile", "jail"))
    assert concepts(run, "cell") == [["cell", "jail"], ["cell", "pile"]]
    done(run("term", "split", "jail"))
    assert concepts(run, "jail") == [["jail"]] and concepts(run, "cell") == [["cell", "pile"]]


def test_an_editor_describes_a_concept(run, name, database, tmp_path):
    before = done(run("export", "skos")).out
    steps = [
        ("define", "battery", 'A "store" of power.'),
        ("note", "batteries", "Not of guns."),
        ("label", "battery", "電池", "--language", "ja"),
        ("label", "battery", "accumulator"),
        ("match", "battery", "http://example.org/Q1", "--as", "close"),
        ("deprecate", "gas boiler", "heat pump"),
    ]
    for step in steps:
        done(run("term", *step, "--author", "Aya"))
    [record] = run("concept", "accumulator", "--json").rows
    assert (record["word"], record["definition"]) == ("battery", 'A "store" of power.')
    assert {"text": "電池", "language": "ja", "kind": "preferred"} in record["labels"]
    assert [(r["kind"], r["value"]) for r in record["notes"] + record["matches"]] == [
        ("scopeNote", "Not of guns."),
        ("closeMatch", "http://example.org/Q1"),
    ]
    assert "closeMatch" in run("concept", "battery").out
    assert run("definitions", "--json").rows[0]["definition"] == record["definition"]
    assert rules(run)["gas boiler"] == {"heat pump"} and "heat pump" not in rules(run)
    shown = "MATCH (w:Word {thesaurus: $name, text: 'battery'}) RETURN w.definition"
    assert query(database, shown, name=name) == [[record["definition"]]]
    assert run("cypher", "concepts", "-p", "word=battery", "--json").rows[0]["notes"] == [
        "Not of guns."
    ]
    kinds = {(row["decision"], row["by"]) for row in run("decisions", "--json").rows}
    assert {(kind, "Aya") for kind in ("define", "note", "label", "match", "deprecate")} <= kinds
    assert len(skos(run)) and "owl:deprecated true" in (described := run("export", "skos").out)

    done(run("export", "backup", "-o", tmp_path / "b.jsonl"))
    for _ in steps:
        done(run("undo", "--author", "Aya"))
    assert run("export", "skos").out == before and query(database, shown, name=name) == [[None]]
    done(run("restore", tmp_path / "b.jsonl", "--replace"))
    assert run("export", "skos").out == described


@pytest.mark.parametrize(
    "step",
    [
        ("define", "battery", "A store of power."),
        ("note", "battery", "Not of guns."),
        ("label", "battery", "電池", "--language", "ja"),
        ("match", "battery", "http://example.org/Q1"),
    ],
)
def test_a_statement_is_taken_back(run, step):
    before = run("concept", "battery", "--json").rows
    done(run("term", *step))
    assert run("concept", "battery", "--json").rows != before
    done(run("term", *step, "--remove"))
    assert run("concept", "battery", "--json").rows == before


def test_a_concept_that_is_deprecated_by_its_uri_leads_on(run):
    done(run("term", "note", "gas boiler", "Being phased out."))
    done(
        run("term", "deprecate", run("concept", "gas boiler", "--json").rows[0]["uri"], "heat pump")
    )
    assert rules(run)["gas boiler"] == {"heat pump"}


def test_a_concept_has_the_parent_that_a_loaded_taxonomy_gives(run, tmp_path):
    (tmp_path / "tree.csv").write_text("child,parent\nbattery,cell\ncell,farm\n")
    done(run("sync", "taxonomy", tmp_path / "tree.csv"))
    assert run("concept", "battery", "--json").rows[0]["broader"] == ["farm"]
    done(run("reject", "battery", "farm"))
    assert run("concept", "battery", "--json").rows[0]["broader"] == []


def test_statements_by_sheet_and_python_outlast_the_text(run, name, tmp_path):
    done(
        run(
            "review",
            "word1,word2,decision\nfarm,Land for crops.,define\nfarm,Hof@de,label\n"
            "farm,,deprecate\n",
        )
    )
    with Thesaurus.open(name) as thesaurus:
        assert thesaurus.define_term("farm", "Land for crops.") == 0
        assert thesaurus.deprecate_term("farm", remove=True) == 1
        (tmp_path / "other.txt").write_text(
            (INPUTS / "base.txt").read_text().replace("farm", "house")
        )
        done(run("sync", "corpus", tmp_path / "other.txt", "--replace", "--min-count", 1))
        [record] = thesaurus.concept("farm")
    assert (record.definition, record.deprecated, len(record.labels)) == (
        "Land for crops.",
        False,
        2,
    )
    assert (
        run("term", "match", "farm", "no uri").status
        == run("term", "note", "farm", " ").status
        == 1
    )


def test_dropping_keeps_or_forgets_them(run, kgt, name, database):
    done(run("import", "bat, racket\n"))
    done(run("term", "define", "farm", "Land."))
    done(kgt("drop", name, "--yes"))
    done(run("sync", "corpus", INPUTS / "base.txt", "--min-count", 1))
    assert run("definitions", "farm", "--json").rows[0]["definition"] == "Land."
    done(kgt("drop", name, "--yes", "--forget-decisions"))
    assert query(database, "MATCH (n:Kgt) WHERE n.kgt STARTS WITH $p RETURN n", p=f"{name}/") == []


def test_an_imported_concept_follows_its_editor(run):
    rdflib = pytest.importorskip("rdflib")
    vocabulary = (
        HEAD
        + """:a a skos:Concept ; skos:prefLabel "felid"@en ; skos:altLabel "cat"@en .
        :b a skos:Concept ; skos:prefLabel "house cat"@en ; skos:altLabel "cat"@en, "puss"@en ;
          skos:broader :a . :c skos:prefLabel "lynx"@en ; skos:broader :a ."""
    )
    done(run("import", vocabulary))
    assert run("concept", "felid", "--json").rows[0]["narrower"] == ["house cat", "lynx"]
    assert run("similarity", "house cat", "lynx", "--measure", "link").err.count("taxonomy") == 0
    done(run("term", "define", "http://example.org/b", "A pet."))
    done(run("term", "rename", "house cat", "domestic cat"))
    done(run("reject", "puss", "domestic cat"))
    done(run("reject", "lynx", "felid", "--as", "broader"))
    graph, b, names = skos(run), rdflib.URIRef("http://example.org/b"), rdflib.SKOS
    assert str(graph.value(b, names.prefLabel)) == "domestic cat"
    assert set(map(str, graph.objects(b, names.altLabel))) == {"cat", "house cat"}
    assert list(graph.subjects(names.broader, rdflib.URIRef("http://example.org/a"))) == [b]
    assert "lynx / felid (not broader)" in done(run("import", vocabulary)).err
    assert run("definitions", "domestic cat", "--json").rows[0]["definition"] == "A pet."


def made_up_vocabulary(seed):
    chance, lines = random.Random(seed), [HEAD, ':s a skos:ConceptScheme ; skos:prefLabel "S" .']
    words = [
        "battery",
        "Batteries",
        "MS",
        "ms",
        "heat pump",
        'say \\"hi\\"',
        *(f"term {n}" for n in range(12)),
    ]
    for n in range(20):
        first, *others = chance.sample(words, chance.randint(1, 4))
        facts = [
            f'skos:prefLabel "{first}"@{chance.choice(["en", "en", "en-GB", "de"])}',
            "skos:inScheme :s",
        ]
        facts += [f'skos:{chance.choice(["alt", "hidden"])}Label "{word}"@en' for word in others]
        optional = [
            f'skos:prefLabel "語{n}"@ja',
            f'skos:definition "Line\\n{n}"@en ; skos:scopeNote "Notiz"@de',
            f"skos:exactMatch <http://other.org/{n}> ; <http://other.org/rank> {n}",
            f"<http://www.w3.org/2002/07/owl#deprecated> true ; "
            f"<http://purl.org/dc/terms/isReplacedBy> :c{19 - n}",
            *(f"skos:broader :c{chance.randrange(n)}" for _ in range(2 if n else 0)),
            f"skos:related :c{chance.randrange(20)}",
        ]
        facts += [fact for fact in optional if chance.random() < 0.4]
        lines.append(f":c{n} a skos:Concept ; {' ; '.join(facts)} .")
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(4))
def test_made_up_vocabularies_come_out_whole(seed, run):
    rdflib, source = pytest.importorskip("rdflib"), made_up_vocabulary(seed)
    done(run("import", source))
    done(run("sync"))
    given, exported = rdflib.Graph().parse(data=source, format="turtle"), skos(run)
    assert set(given) - set(exported) == set()
    for kind in (rdflib.SKOS.broader, rdflib.SKOS.prefLabel):
        own = {
            triple
            for triple in exported.triples((None, kind, None))
            if (triple[0], None, None) in given
        }
        assert own == set(given.triples((None, kind, None)))


@pytest.mark.slow
def test_physh_comes_out_whole(run, shared):
    rdflib = pytest.importorskip("rdflib")
    done(run("import", shared / "skos" / "physh.ttl"))
    done(run("sync"))
    assert set(rdflib.Graph().parse(shared / "skos" / "physh.ttl")) - set(skos(run)) == set()


def test_what_skosmos_and_annif_ask_for(run, tmp_path):
    (tmp_path / "ja.txt").write_text(
        "電池と太陽光と風力と発電所の話。電池は発電所にある。", encoding="utf-8"
    )
    done(run("sync", "corpus", "--add", tmp_path / "ja.txt"))
    done(run("term", "label", "battery", "accumulator"))
    graph = skos(run)
    for language in ("en", "ja"):
        unnamed = f"""SELECT ?x {{
            VALUES ?type {{ skos:Concept skos:Collection skos:ConceptScheme }}
            ?x a ?type FILTER NOT EXISTS {{ ?x skos:prefLabel ?l
            FILTER langMatches(lang(?l), "{language}") }} }}"""
        assert list(graph.query(unnamed)) == []
    own = {node for node in graph.objects() if str(node).startswith("urn:kgt:")}
    assert own and own <= set(graph.subjects())
