"""Synonyms, variants and opposites, on small made-up corpora."""

import random
from dataclasses import replace

import numpy as np
import pytest

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.cache.build import Build
from kg_thesaurus.corpus import shards, stream, vocabulary
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.relations.all_finders import find_relations
from kg_thesaurus.relations.inputs import RelationInputs
from kg_thesaurus.relations.synonyms.finder import MOST_PER_WORD, find
from kg_thesaurus.relations.synonyms.pairs import Parts, affixed, decode, encode
from kg_thesaurus.relations.synonyms.patterns import sightings
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.inputs import open_inputs
from kg_thesaurus.sync import ranked_lists


def relation_inputs(folder, lines):
    file = folder / "text.txt"
    file.write_text("\n".join(lines), encoding="utf-8")
    with open_inputs([file], Reading(), Progress()) as files:
        analysis = shards.analyse(files, Reading(), "words", folder / "s", Workers(), Progress())
        text = stream.join(files, analysis.shards, folder / "s")
    vocabulary.build_corpus(text, WordSettings(1)).save(folder)
    build = Build(folder)
    lists = ranked_lists.from_corpus(build, "document", "score", Workers(), Progress()).lists
    pairs = (lists.sources, lists.targets, lists.values["similarity"])
    return RelationInputs(
        build.corpus, build.evidence(), *pairs, np.zeros((build.corpus.size, 0), "f")
    )


def relations(inputs, **options):
    texts = inputs.corpus.vocabulary.texts
    return {(texts[s.word1], texts[s.word2]): s for s in find(inputs, **options)}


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

    assert joined("renamed") == [{"pyrexia", "fever"}]
    assert joined("alternative") == [{"stable", "unstable"}]


@pytest.mark.parametrize("columns", [0, 8])
def test_suggestions_are_few_and_repeatable(clinic, columns):
    vectors = np.full((clinic.corpus.size, columns), 8**-0.5, np.float32)
    inputs = replace(clinic, vectors=vectors)
    found = find(inputs)
    assert found == find(inputs)
    assert np.bincount([word for s in found for word in s.words]).max() <= MOST_PER_WORD
    assert all(0.25 <= s.confidence <= 1 and s.word2 < s.word1 and s.reason for s in found)


def test_sudachi_groups_can_be_switched_off(tmp_path):
    pick = random.Random(0).choice
    people, verbs = ("先生", "学生", "母", "友人"), ("買った", "売った", "壊した", "探した")
    things = ("スマートフォン", "スマートフォン", "スマホ")
    lines = [f"{pick(people)}が{pick(things)}を{pick(verbs)}。" for _ in range(200)]
    inputs = relation_inputs(tmp_path, lines)
    [found] = [s for pair, s in relations(inputs).items() if set(pair) == set(things)]
    assert found.relation == "synonym" and "Sudachi" in found.reason
    assert not any("Sudachi" in each.reason for each in find(inputs, dictionaries=False))


@pytest.mark.parametrize("text", ["Apple.", "Apple. Pear.", "An apple or a pear."])
def test_a_tiny_corpus_has_nothing_sure(tmp_path, text):
    assert not any(each.sure for each in find(relation_inputs(tmp_path, [text])))


def test_relations_do_not_depend_on_how_the_text_is_cut_into_tasks(clinic, monkeypatch):
    whole = find_relations(clinic)
    monkeypatch.setattr("kg_thesaurus.relations.inputs.CHUNK_TOKENS", 100)
    assert len(list(clinic.scan(len))) > 2
    assert whole and find_relations(clinic) == whole
