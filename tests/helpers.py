"""A made-up corpus with known themes, and ways to look at a stored graph."""

import gzip
import json
import os
import random
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from pathlib import Path

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared" / "data"
INPUTS = ROOT / "tests" / "inputs"
PAPER = ROOT / "examples" / "hit-counts.csv"
KGT = [sys.executable, "-m", "kg_thesaurus"]

# `bank` is in two themes.
THEMES = {
    "money": "money loan credit debt cash mortgage savings investor account bank",
    "river": "river shore stream water boat flood bridge valley canal bank",
    "music": "music violin piano cello flute drum melody concert orchestra singer",
    "fruit": "fruit apple pear banana cherry grape lemon melon peach plum",
    "metal": "metal copper zinc iron nickel silver alloy ore furnace steel",
}
_FRAMES = (
    "The {} and the {} are near a {}.",
    "A {} is with the {} of the {} or its {}.",
    "There was some {} in the {}, but no {}.",
    "Each {} has a {} for that {} by the {}.",
)


def documents(seed=0, count=200, themes=THEMES):
    chance = random.Random(seed)
    for number in range(count):
        theme = list(themes)[number % len(themes)]
        frames = chance.choices(_FRAMES, k=4)
        text = " ".join(frame.format(*chance.sample(themes[theme].split(), 4)) for frame in frames)
        yield {"id": f"d{number}", "text": text, "category": theme}


def write_corpus(path, **options):
    path.write_text("".join(json.dumps(document) + "\n" for document in documents(**options)))
    return path


def write_counts(path, seed, words=30, share=0.3):
    chance = random.Random(seed)
    pairs = [(a, b) for a in range(words) for b in range(a) if chance.random() < share]
    rows = "".join(f"w{a},w{b},{chance.randint(1, 99)}\n" for a, b in pairs)
    path.write_text("word1,word2,count\n" + rows)
    return path


def shared_texts(name, count=None):
    with gzip.open(SHARED / "corpora" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in islice(lines, count)]


def query(database, text, **parameters):
    return [row.values() for row in database.run(text, parameters, write=True)]


def dump(database, name):
    """All of a thesaurus's nodes and relationships, apart from its name and its sources."""
    nodes = query(
        database,
        """MATCH (n:Kgt) WHERE n.kgt STARTS WITH $prefix
          AND NOT split(n.kgt, '/')[1] IN ['undo', 'document', 'ledger']
        RETURN n.kgt, labels(n), properties(n),
          [(n)-[r:!UNDONE]->(o) | [type(r), coalesce(o.kgt, o.id), properties(r)]]""",
        prefix=f"{name}/",
    )
    graph = {}
    for key, labels, properties, links in nodes:
        own = {k: v for k, v in properties.items() if k not in _NOT_COMPARED}
        ends = [(kind, to.removeprefix(f"{name}/"), _untimed(p)) for kind, to, p in links]
        graph[key.removeprefix(f"{name}/")] = (sorted(labels), own, sorted(ends))
    return graph


def dump_without_tree(database, name):
    """What an update shares with a fresh build: all but the communities, which have a history."""
    return {
        key: (
            labels,
            {k: v for k, v in own.items() if k not in ("community", "communities", "modularity")},
            [link for link in links if link[0] != "IN_COMMUNITY"],
        )
        for key, (labels, own, links) in dump(database, name).items()
        if "Community" not in labels
    }


_NOT_COMPARED = ("kgt", "thesaurus", "name", "sources", "build", "ledger")


def _untimed(properties):
    return sorted(item for item in properties.items() if item[0] != "at")


def words_of(result):
    return [row["word"] for row in result.rows]


def spawn(*arguments, **options):
    """The command, in a process of its own."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    environment = {**os.environ, **options.pop("env", {})}
    return subprocess.Popen([*KGT, *map(str, arguments)], env=environment, **pipes, **options)


def finish(process, given=None):
    out, err = process.communicate(given, timeout=300)
    assert "Traceback" not in err, err
    return process.returncode, out, err


@contextmanager
def http_server(answer):
    """On loopback. `answer(request)` gives (status, body, headers), or writes and gives None."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if reply := answer(self):
                status, body, *headers = reply
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                for header in {"Content-Length": len(body), **dict(*headers)}.items():
                    self.send_header(*header)
                self.end_headers()
                if self.command != "HEAD":
                    self.wfile.write(body)

        do_HEAD = do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # a client that gave up
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


# Runs kgt with small transactions, and signals it as one of them starts or is about to commit.
DOOMED = """
import itertools, os, signal, sys
from kg_thesaurus.cli.main import run
from kg_thesaurus.graph import connection
from kg_thesaurus.graph import edges
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
edges.BATCH = 12
point, sent, ticks = int(sys.argv.pop(1)), int(sys.argv.pop(1)), itertools.count()
transact = connection.Database.transact

def tick(result=None):
    if next(ticks) == point:
        os.kill(os.getpid(), sent)
    return result

connection.Database.transact = lambda db, work: tick() or transact(db, lambda tx: tick(work(tx)))
run()
"""


def doomed(point, signal_, *arguments):
    command = [sys.executable, "-c", DOOMED, *map(str, (point, int(signal_), *arguments))]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)
