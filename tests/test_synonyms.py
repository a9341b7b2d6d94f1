"""Synonyms, variants and opposites, on small made-up corpora."""

import random

import finder_inputs
import numpy as np
import pytest

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.cache.build import Build
from kg_thesaurus.corpus import shards, stream, vocabulary
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.relations.all_finders import find_relations
from kg_thesaurus.relations.encoded import Encoded
from kg_thesaurus.relations.synonyms.finder import MOST_PER_WORD, find
from kg_thesaurus.relations.synonyms.pairs import Parts, affixed, decode, encode
from kg_thesaurus.relations.synonyms.patterns import sightings
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.inputs import open_inputs
from kg_thesaurus.sync import ranked_lists
from kg_thesaurus.sync.relation_inputs import relation_inputs as gathered


def relation_inputs(folder, lines):
    file = folder / "text.txt"
    file.write_text("\n".join(lines), encoding="utf-8")
    with open_inputs([file], Reading(), Progress()) as files:
        analysis = shards.analyse(files, Reading(), "words", folder / "s", Workers(), Progress())
        text = stream.join(files, analysis.shards, folder / "s")
    vocabulary.build_corpus(text, WordSettings(1)).save(folder)
    build = Build(folder)
    lists = ranked_lists.from_corpus(build, "document", "score", Workers(), Progress()).lists
    return gathered(build, lists, None, None, Workers())


def relations(inputs):
    texts = inputs.corpus.vocabulary.texts
    return {(texts[s.word1], texts[s.word2]): s for s in find(inputs)}


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    pick = random.Random(0).choice
    people = ("doctor", "nurse", "surgeon", "student", "visitor", "porter")
    verbs = ("saw", "treated", "reported", "feared", "described", "missed")
    places = ("ward", "clinic", "theatre", "hospital", "ambulance", "corridor")
    things = ("hemorrhage", "hemorrhage", "haemorrhage", "stable angina", "unstable angina")
    lines = [
        f"The {pick(people)} {pick(verbs)} the {pick(things)} in the {pick(places)}."
        for _ in range(600)
    ]
    states = ("stable", "unstable")
    lines += [
        f"The {pick(people)} {pick(verbs)} that the {pick(places)} is {pick(states)}."
        for _ in range(200)
    ]
    lines += [
        "The pulse is either stable or unstable.",
        "Pyrexia, also known as fever, is common.",
        "They fear hypertension rather than hypotension.",
        "They need food or",
        "",
        "Water is scarce.",
    ]
    return relation_inputs(tmp_path_factory.mktemp("clinic"), lines)


def test_a_spelling_is_a_sure_variant_of_the_more_frequent_one(clinic):
    found = relations(clinic)["haemorrhage", "hemorrhage"]
    assert (found.relation, found.sure) == ("variant", True)


def test_opposites_come_with_their_sentence(clinic):
    found = {frozenset(pair): each for pair, each in relations(clinic).items()}
    pair = found[frozenset(("stable", "unstable"))]
    assert pair.relation == "opposite" and "negating prefix" in pair.reason
    [(sentence, _, _)] = clinic.corpus.quote(np.array([find(clinic)[pair]]))
    assert sentence == "The pulse is either stable or unstable."


def test_another_name_is_suggested_but_not_sure(clinic):
    [found] = [
        s for pair, s in relations(clinic).items() if "fever" in pair and find(clinic)[s] >= 0
    ]
    assert (found.relation, found.sure) == ("synonym", False) and "another name" in found.reason


def test_terms_are_compared_by_the_words_that_differ(clinic):
    def pair(*keys):
        return encode(*np.array([[clinic.corpus.numbers[key]] for key in keys]))

    parts = Parts(clinic.corpus.vocabulary)
    assert parts.compare(pair("stableangina", "unstableangina")).cores == pair("stable", "unstable")
    assert parts.compare(pair("stableangina", "angina")).nested
    assert pair("hypertension", "hypotension") in affixed(clinic.corpus)[1]


def test_wordings_stay_within_a_sentence(clinic):
    keys, seen = clinic.corpus.vocabulary.keys, sightings(clinic)

    def joined(kind):
        return [{keys[a], keys[b]} for a, b in zip(*decode(seen[kind].pairs), strict=True)]

    assert joined("alternative") == [{"stable", "unstable"}]


def test_suggestions_are_few_and_repeatable(clinic):
    found = find(clinic)
    assert found == find(clinic) and len(found) <= MOST_PER_WORD * clinic.corpus.size
    assert all(0 < s.confidence <= 1 and s.word2 < s.word1 and s.reason for s in found)


def test_an_encoder_whose_cosines_are_all_high_gives_the_same_closeness():
    random_ = np.random.default_rng(0)
    vectors = random_.normal(size=(30, 64))[random_.integers(30, size=900)] + random_.normal(
        size=(900, 64)
    )
    a, b = random_.integers(900, size=(2, 500))
    closeness = []
    for shared in (0, 5):  # the second is like E5
        own = vectors + shared
        own = (own / np.linalg.norm(own, axis=1, keepdims=True)).astype(np.float32)
        closeness.append(Encoded.of(own, np.zeros((900, 0), int)).closeness(a, b))
    assert (own[a] * own[b]).sum(axis=1).min() > 0.8
    assert np.abs(closeness[0] - closeness[1]).mean() < 0.02


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("We heat the kiln, also known as the furnace, at night.", "kiln furnace"),
        ("Slip, or engobe, is thin clay.", "slip engobe"),
        ('It waits in a drying room called "the loft."', "room loft"),
        ("A saggar is another name for a muffle.", "saggar muffle"),
        ("# Glossary\n\n## Biscuit\n\nSynonym for bisque.", "biscuit bisque"),
        ("窯変は、火変とも呼ばれる。", "窯変 火変"),
        ("釉薬とは、陶器の表面を覆う層のことである。グレーズともいう。", "釉薬 グレーズ"),
        ("Buy clay, sand, or chalk, or do without.", ""),
    ],
)
def test_the_text_gives_other_names(tmp_path, text, pair):
    (tmp_path / "text.md").write_text(text, encoding="utf-8")
    corpus = finder_inputs.analysed(tmp_path / "text.md", tmp_path / "shards")
    texts = corpus.vocabulary.texts
    found = {f"{texts[a]} {texts[b]}".lower() for a, b, *_ in corpus.aliases.tolist()}
    assert found == ({pair} if pair else set())


def test_sudachi_groups_are_evidence(tmp_path):
    pick = random.Random(0).choice
    people, verbs = ("先生", "学生", "母", "友人"), ("買った", "売った", "壊した", "探した")
    things = ("スマートフォン", "スマートフォン", "スマホ")
    lines = [f"{pick(people)}が{pick(things)}を{pick(verbs)}。" for _ in range(200)]
    inputs = relation_inputs(tmp_path, lines)
    [found] = [s for pair, s in relations(inputs).items() if set(pair) == set(things)]
    assert found.relation == "synonym" and "Sudachi" in found.reason


@pytest.mark.parametrize("text", ["Apple.", "Apple. Pear.", "An apple or a pear."])
def test_a_tiny_corpus_has_nothing_sure(tmp_path, text):
    assert not any(each.sure for each in find(relation_inputs(tmp_path, [text])))


def test_relations_do_not_depend_on_how_the_text_is_cut_into_tasks(clinic, monkeypatch):
    whole = find_relations(clinic)
    monkeypatch.setattr("kg_thesaurus.relations.inputs.CHUNK_TOKENS", 100)
    assert len(list(clinic.scan(len))) > 2
    assert whole and find_relations(clinic) == whole
