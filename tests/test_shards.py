"""The cache of analysed documents: what it reuses, and what it keeps."""

import json
import random

import numpy as np
import pytest

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.cache.store import Cache
from kg_thesaurus.corpus import shard_files, shard_plan, shards, stream, vocabulary
from kg_thesaurus.corpus.model import ARRAYS
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.lookups.search.index import Index
from kg_thesaurus.sources import inputs
from kg_thesaurus.sources.formats import Reading

CHINESE = "我们在这个城市里学习了很多新的知识。他们是大学的学生。"


def text(number):
    return f"The zinc mine (ZM) has ore{number}x. A back pain is in the coal mine {number % 7}."


class Shelved:
    """Takes a sync's steps for a folder of files, as far as the corpus."""

    def __init__(self, folder, name):
        self.folder, self.cache = folder, Cache(str(folder), name)
        self.shelf = self.cache.shards("words")

    def write(self, name, texts, **fields):
        records = ({"text": text, "id": f"{name}{i}", **fields} for i, text in enumerate(texts))
        (self.folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))

    def build(self, *, finish=True, workers=1):
        with inputs.open_inputs([self.folder], Reading(), Progress()) as files:
            done = shards.analyse(files, Reading(), "words", self.shelf, Workers(1), Progress())
        self.failures, files = done.failures, done.readable(files, Progress(), skip=True)
        joined = stream.join(files, done.shards, self.shelf)
        corpus = vocabulary.build_corpus(joined, WordSettings(1), workers=Workers(workers))
        if finish:
            self.cache.keep_shards(self.shelf, (file.digest for file in files))
        return corpus

    def stored(self):
        return b"".join(path.read_bytes() for path in self.shelf.iterdir())


def documents(corpus):
    return list(corpus.read(np.arange(len(corpus.documents))))


@pytest.fixture(params=[100, shards.TASK_BYTES], ids=["large files", "small files"])
def own(tmp_path, monkeypatch, request):
    monkeypatch.setattr(shards, "TASK_BYTES", request.param)
    return Shelved(tmp_path, "own")


@pytest.fixture
def analysed(monkeypatch):
    texts, split = [], shard_files.split_sentences
    monkeypatch.setattr(
        shard_files, "split_sentences", lambda text, **how: texts.append(text) or split(text, **how)
    )
    return texts


def test_a_text_is_analysed_once_whatever_its_file_place_and_fields(own, analysed):
    own.write("a", map(text, [*range(20), 3]))
    own.build()
    assert len(analysed) == 20
    own.write("a", map(text, [99, *range(10)]), year=2020)
    own.write("b", map(text, range(19, 9, -1)), category="moved")
    found = {document.id: document for document in documents(own.build())}
    assert analysed[20:] == [text(99)]
    assert "ore0x" in found["a1"].text and found["a1"].fields == {"year": "2020"}
    assert "ore19x" in found["b0"].text and found["b0"].category == "moved"


def test_many_updates_equal_a_fresh_build_and_leave_few_files(own, tmp_path):
    chance, numbers = random.Random(0), list(range(10))
    for day in range(10, 40):
        numbers += [day, chance.choice(numbers)]
        if day > 30:
            numbers.pop(chance.randrange(len(numbers)))
        own.write("a", [*map(text, numbers), " "])
        updated = own.build()
        assert len(list(own.shelf.iterdir())) <= 2 * (shard_plan.MOST_SMALL + 1) + 1
    fresh = Shelved(tmp_path, "fresh").build(workers=3)
    assert updated.vocabulary == fresh.vocabulary and len(fresh.form_pairs)
    assert documents(updated) == documents(fresh) and len(fresh.documents) == len(numbers)
    for name in set(ARRAYS) - {"documents"}:
        assert np.array_equal(getattr(updated, name), getattr(fresh, name)), name


def test_removed_text_serves_the_old_build_and_goes_with_it(own, analysed):
    own.write("a", map(text, range(5)), author="Zebedee")
    before = documents(old := own.build())
    own.write("a", map(text, range(4)))
    own.build(finish=False)
    assert documents(old) == before
    assert len(documents(own.build())) == 4 and len(analysed) == 5
    assert b"ore3x" in own.stored()
    assert b"ore4x" not in own.stored() and b"Zebedee" not in own.stored()


def test_an_interrupted_analysis_loses_only_its_unfinished_shard(own, analysed, monkeypatch):
    monkeypatch.setattr(shard_plan, "SHARD_BYTES", 5 * len(text(0)))
    own.write("a", map(text, range(10)))
    save = np.savez

    def fail_at_the_second(path, **arrays):
        if len(analysed) > 5:
            raise KeyboardInterrupt
        save(path, **arrays)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(np, "savez", fail_at_the_second)
        own.build()
    assert len(documents(own.build())) == 10 and len(analysed) == 15
    assert len(list(own.shelf.glob("*.txt"))) == 2


def test_a_lost_shard_is_analysed_again(own):
    own.write("a", map(text, range(5)))
    before = documents(own.build())
    next(own.shelf.glob("*.npz")).unlink()
    assert documents(own.build()) == before


def test_reused_texts_count_when_a_file_is_refused_for_its_script(own):
    own.write("a", [CHINESE, *map(text, range(9))])
    own.build()
    own.write("b", [CHINESE])
    assert len(own.build().documents) == 10
    assert "b.jsonl: it has text in Chinese" in "".join(own.failures.values())


def test_a_shard_of_blank_documents_changes_nothing(own, tmp_path):
    own.write("a", map(text, range(5)))
    before = documents(own.build())
    own.write("a", [*map(text, range(5)), " "])
    assert documents(corpus := own.build()) == before and len(corpus.shards) == 2
    assert np.count_nonzero(Index.of_corpus(corpus, tmp_path).search([("zinc", 1)])) == 5
