"""Through any series of syncs, undos and restores, decisions, documents and URIs stay."""

import json
import random
from contextlib import nullcontext, suppress

import pytest
from helpers import THEMES, documents, query, shared_texts

from kg_thesaurus import Thesaurus, sync
from kg_thesaurus.errors import InputError, RefusedError

LABELS = ("accept", "reject", "synonym", "broader", "opposite")
# Each makes the key or the text of some word drift.
DRIFTS = (
    "Boats exist. Pears exist. They exist.",
    "The existing boat. The existing pear. An existing loan. The existing drum.",
    "We paint a boat, and they painted a drum.",
    "The painting of a boat. A painting, the painting and some paintings.",
    "The colour and the colours. An e-mail.",
    "The color of an email, and the color of emails.",
)


def keys(source):
    """Each live word's key, which is what its URI is made from, by its text."""
    text = "MATCH (w:Word:Kgt {thesaurus: $name}) WHERE w.retired IS NULL RETURN w.text, w.kgt"
    rows = query(source.database, text, name=source.name)
    assert len(dict(rows)) == len(rows)
    return dict(rows)


def check(source, pairs):
    """`pairs` has a label for each pair of keys."""
    texts = {key: text for text, key in keys(source).items()}
    lists = source.related_many({texts[a] for a, _ in pairs}, 999)
    for (a, b), label in pairs.items():
        found = {item.word: item.decision for item in lists[texts[a]]}
        assert found.get(texts[b], "reject") == label, (a, b)


@pytest.mark.parametrize("seed", range(4))
def test_any_series_of_steps(name, tmp_path, seed):
    chance, path, target = random.Random(seed), tmp_path / "c.jsonl", sync.Target(name, True)

    def resync():
        themes = dict(chance.sample(sorted(THEMES.items()), 2))
        rows = [*documents(chance.random(), 8, themes), *chance.sample(DRIFTS, 2)]
        path.write_text("\n".join(map(json.dumps, rows)))
        sync.corpus(path, sync.CorpusOptions(sync.WordSettings(min_count=1)), target)

    resync()
    history, saved = [({}, {})], None  # the pairs' labels, and the texts that editors chose
    with Thesaurus.open(name) as source:
        for number in range(40):
            before, (pairs, chosen) = keys(source), history[-1]
            a, b = chance.sample(sorted(before), 2)
            step = chance.choice(["pair"] * 4 + ["sync"] * 2 + ["add", "rename", "undo", "backup"])
            if step == "pair" and (before[b], before[a]) not in pairs:
                with suppress(RefusedError):  # a cycle
                    if source.decide([(a, b, label := chance.choice(LABELS))]):
                        history.append(({**pairs, (before[a], before[b]): label}, chosen))
            elif step in ("add", "rename"):
                text = f"term{number}"
                source.add_term(text) if step == "add" else source.rename_term(a, text)
                history.append(
                    (pairs, {**chosen, before[a] if step == "rename" else keys(source)[text]: text})
                )
            elif step == "undo" and len(history) > (saved or 1):
                source.undo()
                history.pop()
            elif step == "backup" and saved:
                sync.restore(tmp_path / "b.jsonl", target)
            elif step == "backup":
                source.export("backup", tmp_path / "b.jsonl")
                saved = len(history)
            elif step == "sync":
                resync()
                assert all(before.get(text, key) == key for text, key in keys(source).items())
            check(source, history[-1][0])
            assert {(text, key) for key, text in history[-1][1].items()} <= keys(source).items()
        for _ in history[1:]:
            source.undo()
        with pytest.raises(InputError, match="no curation"):
            source.undo()
        assert source.decisions() == []


class Documents:
    """What a thesaurus should keep. Each version of a document has a word of its own."""

    def __init__(self):
        self.batches = []  # each has its documents' words, by their ids
        self.words = (
            f"zo{a}{b}ix" for a in "bdfglmnprt" for b in ("a", "e", "i", "o", "u", "al", "el")
        )

    def new(self, chance):
        """Records of which some correct earlier ones, and one may have no id."""
        batch = {id_: next(self.words) for id_ in chance.sample("abcdef", 2)}
        batch |= {word: word for word in [next(self.words)][: chance.randrange(2)]}
        records = [{"text": f"The {word} is near a boat."} for word in batch.values()]
        return batch, [
            r | {"id": i} if len(i) == 1 else r for i, r in zip(batch, records, strict=True)
        ]

    @property
    def expected(self):
        return set({id_: word for own in self.batches for id_, word in own.items()}.values())


@pytest.mark.parametrize("seed", range(3))
def test_no_document_or_decision_is_lost_unasked(name, tmp_path, elsewhere, seed):
    chance, model, target = random.Random(seed), Documents(), sync.Target(name)
    base, today, backup = (tmp_path / file for file in ("base.jsonl", "today.jsonl", "backup"))
    base.write_text("\n".join(map(json.dumps, documents(count=15))))
    options, saved = sync.CorpusOptions(sync.WordSettings(min_count=1)), None
    sync.corpus(base, options, target)
    free = sorted(set(" ".join(THEMES.values()).split()))
    steps = ["add", "add file", "decide"] * 3 + ["backup", "restore"] * 2
    steps += ["remove source", "remove source", "delete file", "drop", "refuse"]

    def decisions():
        with Thesaurus.open(name) as source:
            return {
                (d.decision, d.word2, d.at, d.decision == "name" or d.word1)
                for d in source.decisions()
            }

    for step in [*chance.sample(steps, len(steps)), *chance.sample(steps, 8)]:
        before = decisions()
        with (
            elsewhere() if chance.random() < 0.4 else nullcontext(),
            Thesaurus.open(name) as source,
        ):
            if step in ("add", "add file"):
                batch, records = model.new(chance)
                if step == "add file":
                    today.write_text("\n".join(map(json.dumps, records)))
                sync.corpus(records if step == "add" else today, target=target, add=True)
                model.batches.append(batch)
            elif step == "decide":
                known = {term.word for term in source.terms(999)}
                a, b = chance.sample([word for word in free if word in known], 2)
                free = [word for word in free if word not in (a, b)]
                rows = [
                    (a, b, "synonym"),
                    (a, b, "merge"),
                    (a, "", "remove"),
                    (f"new{a}", "", "add"),
                ]
                rows += [(a, f"re{a}", "rename"), (a, b, "reject")]
                assert source.decide([chance.choice(rows)])
            elif step == "backup":
                source.export("backup", backup)
                saved = list(model.batches)
            elif step == "restore" and saved is not None:
                sync.restore(backup, sync.Target(name, replace=True))
                model.batches = saved + [batch for batch in model.batches if batch not in saved]
                sync.again(target)
            elif step == "remove source" and model.batches:
                place = chance.randrange(len(model.batches))
                sync.again(
                    target, drop=[s.source for s in source.sources() if s.kind == "kept"][place]
                )
                del model.batches[place]
            elif step == "delete file":
                today.unlink(missing_ok=True)
                sync.again(target)
            elif step == "refuse" and model.batches:
                with pytest.raises(RefusedError, match="deletes the documents"):
                    sync.corpus(base, target=sync.Target(name, replace=True))
                with pytest.raises(RefusedError, match="documents that it keeps"):
                    sync.drop(name, sync.Progress())
            elif step == "drop":
                sync.drop(name)
                sync.corpus(base, options, target)
                model.batches = []
            found = {t.word: t.count for t in source.terms(999) if t.word.startswith("zo")}
            assert found == dict.fromkeys(model.expected, 1), step
        assert before <= decisions(), step


@pytest.mark.parametrize(("corpus", "size"), [("en_bbc", 45), ("ja_wikinews", 60)])
def test_real_text_that_grows_tenfold_and_shrinks(shared, name, tmp_path, corpus, size):
    texts, path, chance = shared_texts(corpus, 10 * size), tmp_path / "c.jsonl", random.Random(0)
    pairs, uris = {}, {}
    for count in (size, 10 * size, size):
        path.write_text("\n".join(map(json.dumps, texts[:count])))
        sync.corpus(path, target=sync.Target(name, replace=True))
        with Thesaurus.open(name) as source:
            check(source, pairs)
            now = keys(source)
            assert all(uris.get(text, key) == key for text, key in now.items())
            uris, words = now, chance.sample(sorted(now), 600)
            rows = [
                (a, b, chance.choice(LABELS[:2]))
                for a, b in zip(words[::2], words[1::2], strict=True)
            ]
            rows = [row for row in rows if (now[row[1]], now[row[0]]) not in pairs]
            source.decide(rows)
            pairs |= {(now[a], now[b]): label for a, b, label in rows}
    assert len(pairs) > 850
