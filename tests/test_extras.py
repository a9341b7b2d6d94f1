"""py2neo's models, and Dask."""

import subprocess
import sys
import threading
import time

import pytest
from helpers import THEMES, dump, write_corpus
from servers import free_port

from kg_thesaurus import sync
from kg_thesaurus.corpus import shards
from kg_thesaurus.measures import occurrences


def test_py2neo(kgt, synced):
    py2neo = pytest.importorskip("py2neo")
    from kg_thesaurus import ogm

    kgt("reject", "zinc", "iron", "-t", synced)
    graph, metal = ogm.connect(), set(THEMES["metal"].split())
    zinc = ogm.Word.find(graph, "zinc", synced)
    assert (zinc.language, zinc.forms) == ("en", ["zinc"])
    assert {word.text for word in zinc.related(99)} == metal - {"zinc", "iron"}
    assert {word.text for word in zinc.community.words()} == metal
    kgt("sync", "clusters", "--community", zinc.community.id, "--clusters", 2, "-t", synced)
    assert [len(list(part.parents)) for part in zinc.community.parts] == [1, 1]
    subgraph = ogm.neighbourhood(graph, "zinc", synced)
    assert isinstance(subgraph, py2neo.Subgraph) and subgraph.types() == {"RELATED_TO"}
    assert {node["text"] for node in subgraph.nodes} == metal - {"iron"}


def test_a_missing_extra_says_how_to_install_it(kgt, themes, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "resvg_py", None)
    assert 'pip install ".[map]"' in kgt("map", "-o", tmp_path / "a.png", "-t", themes).err


def test_dask_gives_the_same_graph_even_if_a_worker_is_killed(
    name, database, tmp_path, monkeypatch
):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(shards, "TASK_BYTES", 5000)
    monkeypatch.setattr(occurrences, "BLOCK_TOKENS", 20_000)
    paths = [write_corpus(tmp_path / f"{seed}.jsonl", seed=seed, count=2000) for seed in range(8)]
    sync.corpus(paths, target=sync.Target(name))

    dask, port = [sys.executable, "-m", "dask"], str(free_port())
    address, loopback = f"tcp://127.0.0.1:{port}", ["--host", "127.0.0.1", "--no-dashboard"]
    loopback += ["--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, "--no-nanny", "--nthreads", "1", *loopback]
    commands = ([*dask, "scheduler", "--port", port, *loopback], worker, worker)
    processes = [
        subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) for command in commands
    ]
    try:
        with distributed.Client(address, timeout=90) as client:
            client.wait_for_workers(2, timeout=90)
            options = sync.CorpusOptions(scheduler=address)
            with distributed.get_task_stream(client) as tasks:
                sync.corpus(paths, options, sync.Target(f"{name}-dask"))
            assert len({task["worker"] for task in tasks.data}) == 2
            assert {"_analyse", "_profile_task", "_partner_task", "_chunk_task"} == {
                t["key"].partition("-")[0] for t in tasks.data
            }

            def kill_one_at_work():
                deadline = time.monotonic() + 60
                while not all(client.processing().values()) and time.monotonic() < deadline:
                    time.sleep(0.002)
                processes[1].kill()

            threading.Thread(target=kill_one_at_work).start()
            sync.corpus(paths, options, sync.Target(f"{name}-killed"))
            assert processes[1].poll() is not None
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert (
        dump(database, name) == dump(database, f"{name}-dask") == dump(database, f"{name}-killed")
    )
