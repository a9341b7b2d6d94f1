"""A sync runs only the stages whose inputs have changed, and one library serves every front end."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from helpers import THEMES, dump_without_tree

from kg_thesaurus import KgtError, Thesaurus, sync
from kg_thesaurus.cache import stage_keys
from kg_thesaurus.errors import Hint

ANALYSIS, TERMS, LISTS = "Reading and analysing", "Finding words and terms", "Counting contexts"


def stages_run(name, **target):
    progress = sync.Progress()
    sync.again(sync.Target(name, **target), progress)
    return progress.seconds.keys() & {ANALYSIS, TERMS, LISTS, "Clustering"}


def test_a_decision_reruns_only_what_it_affects(synced):
    with Thesaurus.open(synced) as source:
        assert stages_run(synced) == set()
        source.accept("zinc", "plum")
        assert stages_run(synced) == {"Clustering"}
        source.remove_term("cello")
        assert stages_run(synced) == {"Clustering"}
        source.add_term("grape and the lemon")
        assert stages_run(synced) >= {TERMS, LISTS}


def test_another_measure_ranks_again_without_analysis(synced, corpus, database):
    assert stages_run(synced, measure="pmi") == {LISTS, "Clustering"}
    sync.corpus([corpus], target=sync.Target(f"{synced}-fresh", measure="pmi"))
    assert dump_without_tree(database, synced) == dump_without_tree(database, f"{synced}-fresh")


@pytest.mark.parametrize(
    ("weights", "rerun"),
    [
        ("relations/models.npz", set()),
        ("measures/weights.json", {LISTS}),
        ("terms/termhood.json", {ANALYSIS, TERMS, LISTS}),
    ],
)
def test_refitted_weights_invalidate_their_own_stage(synced, tmp_path, monkeypatch, weights, rerun):
    package = shutil.copytree(stage_keys.PACKAGE, tmp_path / "package")
    (package / weights).write_bytes((package / weights).read_bytes() + b"\n")
    monkeypatch.setattr(stage_keys, "PACKAGE", package)
    monkeypatch.setattr(stage_keys, "_fingerprint", stage_keys._fingerprint.__wrapped__)
    assert stages_run(synced) == rerun | {"Clustering"}


def test_threads_share_a_thesaurus_while_it_is_edited(synced):
    words = THEMES["metal"].split()
    with Thesaurus.open(synced) as source:

        def look(word):
            return (
                [line.word for line in source.concordance(word, 3)],
                [spot.word for spot in source.annotate(f"Some {word}s and pears.")],
                source.expand(f"{word} AND violin")[0].term,
                source.similarity(word, "pear", "cooccur2"),
            )

        expected = list(map(look, words))
    with Thesaurus.open(synced) as source, ThreadPoolExecutor(8) as pool:
        edits = [pool.submit(source.remove_term, word) for word in ("drum", "flute", "boat")]
        assert list(pool.map(look, words * 3)) == expected * 3
        assert [edit.result() for edit in edits] == [1, 1, 1]


def test_each_front_end_words_a_hint_in_its_own_way(synced, kgt, serve):
    with Thesaurus.open(synced) as source, pytest.raises(KgtError, match=r"add_term\(\)") as raised:
        source.remove_term("zinc")
        source.accept("zinc", "iron")
    assert raised.value.hint == Hint.RESTORE_TERM
    assert "`kgt term add` brings it back" in kgt("accept", "zinc", "iron", "-t", synced).err
    body = {"decisions": [{"word1": "zinc", "word2": "iron", "decision": "accept"}]}
    reply = requests.post(f"{serve}/api/{synced}/decisions", json=body, timeout=30).json()
    assert (reply["hint"], reply["cause"]) == ("restore_term", "'zinc' has been removed.")
    assert "kgt" not in reply["error"] and "`add`" in reply["error"]
