"""Documents that are added, piped in or given by a program: they stay until they are dropped."""

import json
import shutil
import signal
import stat
from dataclasses import replace

import pytest
from helpers import PAPER, documents, doomed, dump, dump_without_tree, query, words_of

from kg_thesaurus import KgtError, Thesaurus, sync
from kg_thesaurus.cache.store import Cache
from kg_thesaurus.errors import InputError, RefusedError
from kg_thesaurus.graph import store
from kg_thesaurus.sources import inputs

RECORDS = list(documents())
ANIMALS = ("otter", "walrus", "badger", "heron", "lynx")


def about(animal, **fields):
    return {"text": f"The {animal} is near a boat.", **fields}


def write(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def kept_nodes(database, name):
    text = "MATCH (n:Kgt) WHERE n.kgt =~ $name + '/(document|ledger)/.*' RETURN properties(n)"
    return sorted((row[0] for row in query(database, text, name=name)), key=lambda n: n["kgt"])


@pytest.fixture
def run(kgt, name):
    return lambda *arguments: kgt(*arguments, "-t", name)


@pytest.fixture
def animals(run):
    """How often the thesaurus has each animal."""

    def counts():
        rows = run("terms", "-n", 999, "--json").rows
        return {row["word"]: row["count"] for row in rows if row["word"] in ANIMALS}

    return counts


@pytest.fixture
def base(run, tmp_path):
    """A file that the thesaurus follows."""
    path = write(tmp_path / "base.jsonl", *RECORDS[:20], about("lynx", id="x"))
    assert run("sync", "corpus", path, "--min-count", 1).status == 0
    return path


def test_texts_and_records_give_what_their_file_gives(name, database, themes):
    sync.corpus((record for record in RECORDS), target=sync.Target(name))
    sync.corpus([record["text"] for record in RECORDS], target=sync.Target(f"{name}-texts"))
    assert dump(database, name) == dump(database, f"{name}-texts") == dump(database, themes)
    with Thesaurus.open(name) as made, Thesaurus.open(themes) as read:
        lines = [t.concordance("bank", 99, where={"category": "river"}) for t in (made, read)]
    assert lines[0] and lines[0] == [replace(line, file="documents") for line in lines[1]]


def test_additions_of_every_kind_equal_a_fresh_build(run, pipe, name, database, themes, tmp_path):
    target = sync.Target(name)
    assert pipe(RECORDS[:80], "--add", "-t", name).status == 0
    (tmp_path / "a.json").write_text(json.dumps(RECORDS[70:120]))
    for _ in range(2):
        assert run("sync", "corpus", "--add", tmp_path / "a.json").status == 0
    texts = [record["text"] for record in RECORDS]
    (tmp_path / "b.txt").write_text("\n".join(texts[120:150]))
    assert run("sync", "corpus", "--add", tmp_path / "b.txt", "--format", "lines").status == 0
    sync.corpus(texts[150:180], target=target, add=True)
    sync.corpus(texts[160:], target=target, add=True)
    sync.corpus(texts[160:][::-1], target=target, progress=(said := sync.Progress()), add=True)
    assert any("added before" in note for note in said.notes)
    assert "none is added" in pipe("", "--add", "-t", name).err
    assert dump_without_tree(database, name) == dump_without_tree(database, themes)

    shutil.rmtree(Cache(database.identity, name).folder)
    assert run("sync").status == 0
    assert dump_without_tree(database, name) == dump_without_tree(database, themes)
    assert [row["documents"] for row in run("sources", "--json").rows] == [80, 50, 30, 30, 40]


@pytest.mark.parametrize("file", ["today.jsonl", "today.txt", "inbox/today.txt"])
@pytest.mark.parametrize("first", [["--add"], []])
def test_a_file_that_is_overwritten_daily(run, animals, tmp_path, file, first):
    (path := tmp_path / file).parent.mkdir(exist_ok=True)
    given = tmp_path / file.split("/")[0]
    for day, animal in enumerate(ANIMALS[:3]):
        record = about(animal)
        write(path, record) if file.endswith("jsonl") else path.write_text(record["text"])
        how = ["--add"] if day else [*first, "--min-count", 1]
        assert run("sync", "corpus", given, *how).status == 0
    path.unlink()
    assert run("sync").status == 0
    assert animals() == dict.fromkeys(ANIMALS[:3], 1)
    assert run("concordance", "otter", "--json").rows[0]["file"] == str(path)


def test_an_added_folder_is_read_again_and_an_edited_page_counts_once(run, base, animals, tmp_path):
    (wiki := tmp_path / "wiki").mkdir()
    page = "The otter swims in the river. It sleeps by the shore of the canal. The {} is there."
    (wiki / "a.md").write_text(page.format("heron"))
    run("sync", "corpus", "--add", wiki)
    (wiki / "a.md").write_text(page.format("badger"))
    (wiki / "b.md").write_text("The walrus dives.")
    run("sync")
    assert animals() == {"lynx": 1, "otter": 1, "badger": 1, "walrus": 1}
    assert run("sync", "corpus", base, wiki).status == run("sync", "corpus", base).status == 0
    assert animals() == {"lynx": 1, "otter": 1, "badger": 1, "walrus": 1}


def test_one_source_can_be_dropped(run, pipe, name, base, animals, database, tmp_path):
    other = write(tmp_path / "other.jsonl", about("heron"))
    run("sync", "corpus", base, other)
    run("sync", "corpus", "--add", added := write(tmp_path / "added.jsonl", about("otter")))
    pipe([about("walrus"), about("badger")], "--add", "-t", name)
    pipe([about("badger")], "--add", "-t", name)
    other.unlink()
    assert f"--drop '{other}'" in run("sync").err
    assert "kgt sources" in run("sync", "--drop", "nothing").err
    for source, left in (
        (other, {"lynx", "otter", "walrus", "badger"}),
        ("standard input 2", {"lynx", "otter", "badger"}),
        (added, {"lynx", "badger"}),
        (base, {"badger"}),
    ):
        assert run("sync", "--drop", source).status == run("sync").status == 0
        assert animals() == dict.fromkeys(left, 1)
    assert "kgt drop" in run("sync", "--drop", "standard input 3").err
    assert len(kept_nodes(database, name)) == 2 and "walrus" not in str(kept_nodes(database, name))


def test_the_same_id_replaces(run, pipe, name, base, animals, tmp_path):
    log = write(tmp_path / "log.jsonl", about("otter", id=1), about("heron", id=2))
    run("sync", "corpus", "--add", log)
    said = pipe([about("walrus", id=1), about("badger", id="x")], "--add", "-t", name).err
    assert "replaces the earlier documents with these ids: (2) 1, x" in said
    assert animals() == {"walrus": 1, "heron": 1, "badger": 1}
    write(log, about("otter", id=1), about("heron", id=2), about("heron", id=3))
    run("sync", "corpus", "--add", log)
    assert animals() == {"walrus": 1, "heron": 2, "badger": 1}
    run("sync", "--drop", "standard input 2")
    assert animals() == {"otter": 1, "heron": 2, "lynx": 1}


def test_only_a_records_own_id_replaces(pipe, name, base, animals):
    pipe([about("otter"), about("otter")], "--add", "-t", name)
    pipe([about("walrus"), about("heron", id="p"), about("badger", id="p")], "--add", "-t", name)
    assert animals() == {"lynx": 1, "otter": 2, "walrus": 1, "heron": 1, "badger": 1}


def test_ids_that_only_number_the_rows_replace_nothing_unasked(pipe, name, base, animals):
    days = [[about(animal, id=row) for row in range(1, 31)] for animal in ("otter", "walrus")]
    pipe(days[0], "--add", "-t", name)
    assert "just number its rows" in pipe(days[1], "--add", "-t", name).err
    assert animals() == {"lynx": 1, "otter": 30}
    pipe(days[1], "--add", "--yes", "-t", name)
    assert animals() == {"lynx": 1, "walrus": 30}


def test_nothing_kept_is_deleted_unasked(kgt, run, pipe, name, base, animals, database):
    pipe([about("otter")], "--add", "-t", name)
    for command in (
        ["sync", "corpus", base, "--replace"],
        ["sync", "counts", PAPER, "--replace"],
        ["drop"],
    ):
        result = run(*command)
        assert result.status == 1 and "'standard input' (1)" in result.err
    assert run("sync", "--replace").status == 0 and "otter" in animals()
    assert run("sync", "corpus", base, "--replace", "--yes").status == 0
    assert "otter" not in animals() and kept_nodes(database, name) == []


def test_a_program_replaces_its_own_documents(name, database):
    sync.corpus(RECORDS[:100], target=sync.Target(name))
    assert not sync.corpus(RECORDS[:100], target=sync.Target(name)).seconds.get("Clustering")
    with pytest.raises(RefusedError, match="--add"):
        sync.corpus(RECORDS[100:150], target=sync.Target(name))
    sync.corpus(RECORDS[100:150], target=sync.Target(name, replace=True))
    assert len(kept_nodes(database, name)) == 50 + 1


def test_a_failed_addition_loses_nothing_and_its_retry_counts_once(
    name, database, themes, monkeypatch
):
    target = sync.Target(name)
    sync.corpus(RECORDS[:150], target=target)
    before = kept_nodes(database, name)

    def failing():
        yield from RECORDS[150:]
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        sync.corpus(failing(), target=target, add=True)
    with pytest.raises(InputError, match="record 2: it has no 'text'"):
        sync.corpus([RECORDS[0], {"prose": "A pear."}], target=target, add=True)
    with pytest.raises(KgtError):
        rare = sync.CorpusOptions(sync.WordSettings(min_count=70))
        sync.corpus(RECORDS[150:155], rare, target, add=True)
    assert kept_nodes(database, name) == before

    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(store, "sweep_words", lambda *_: 1 / 0)
        sync.corpus(RECORDS[150:], target=target, add=True)
    sync.corpus(RECORDS[150:], target=target, add=True)
    assert dump_without_tree(database, name) == dump_without_tree(database, themes)
    sync.drop(name)
    assert kept_nodes(database, name) == []


@pytest.mark.parametrize("point", [5, 7, 8])
def test_a_killed_addition_is_whole_or_absent(run, name, base, animals, database, tmp_path, point):
    path = write(tmp_path / "new.jsonl", about("otter"), about("heron"))
    killed = doomed(point, signal.SIGKILL, "sync", "corpus", "--add", path, "-t", name)
    path.unlink()
    assert killed.returncode == -signal.SIGKILL and run("sync").status == 0
    assert (len(animals()), len(kept_nodes(database, name))) == ((3, 3) if point == 8 else (1, 0))


def test_two_homes_take_turns(run, pipe, name, base, animals, elsewhere):
    pipe([about("otter")], "--add", "-t", name)
    with elsewhere():
        assert pipe([about("walrus")], "--add", "-t", name).status == 0
        assert run("concordance", "otter", "--json").rows
    assert pipe([about("heron")], "--add", "-t", name).status == 0
    assert animals().keys() == {"lynx", "otter", "walrus", "heron"}


@pytest.mark.parametrize("start", ["piped", "file"])
def test_a_restore_keeps_what_was_added_since(kgt, run, pipe, name, animals, tmp_path, start):
    if start == "piped":
        pipe(RECORDS[:20], "--min-count", 1, "-t", name)
    else:
        run("sync", "corpus", write(tmp_path / "a.jsonl", *RECORDS[:20]), "--min-count", 1)
    run("export", "backup", "-o", backup := tmp_path / "backup")
    sync.corpus([about("otter")], target=sync.Target(name), add=True)
    assert "the documents from: (1) 'documents" in kgt("restore", backup, "--replace").err
    assert run("sync").status == 0 and animals() == {"otter": 1}


def test_a_backup_holds_the_documents(kgt, run, name, database, tmp_path, elsewhere):
    odd = {"text": "A boat \ud800 \u2028 'and' \"a\" 猫\r\n.", "tags": ["a", "b"]}
    sync.corpus([*RECORDS, odd], target=sync.Target(name))
    run("export", "backup", "-o", backup := tmp_path / "backup")
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    before = kept_nodes(database, name), dump_without_tree(database, name)
    sync.drop(name)
    with elsewhere():
        assert kgt("restore", backup).status == run("sync").status == 0
        assert run("concordance", "boat", "--where", "tags=b", "--json").rows
    assert (kept_nodes(database, name), dump_without_tree(database, name)) == before

    lines = backup.read_bytes().splitlines(keepends=True)
    (tmp_path / "cut").write_bytes(b"".join(lines[:5] + lines[6:]))
    assert "not a whole backup" in kgt("restore", tmp_path / "cut").err
    query(database, "MATCH (n:Kgt {kgt: $kgt}) DELETE n", kgt=before[0][0]["kgt"])
    assert "Neo4j lacks documents" in run("sync").err
    assert kgt("restore", backup).status == run("sync").status == 0


def test_a_restore_asks_before_it_replaces_another_corpus(kgt, run, name, themes, tmp_path):
    kgt("export", "backup", "-o", backup := tmp_path / "backup", "-t", themes)
    sync.corpus([about("otter"), about("otter")], target=sync.Target(name))
    assert "'documents' (2)" in run("restore", backup, "--replace").err
    assert "otter" in words_of(run("terms", "--json"))


def test_a_pipe_that_an_earlier_version_did_not_keep(kgt, pipe, name, database, corpus):
    sync.corpus(corpus, target=sync.Target(name))
    source = f"{inputs.PIPED} {inputs.describe(corpus, '', sync.Reading()).digest[:12]}"
    query(database, "MATCH (t:Thesaurus {name: $name}) SET t.sources = [$s]", name=name, s=source)
    assert "Pipe the same text" in kgt("sync", "-t", name).err
    assert "Pipe the same text" in pipe(RECORDS[:5], "--add", "-t", name).err
    assert pipe(RECORDS, "-t", name).status == kgt("sync", "-t", name).status == 0
