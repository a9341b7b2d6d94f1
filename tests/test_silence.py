"""Under default settings, nothing but the local Neo4j is spoken to.

The commands run in a network namespace that has only loopback, and strace records every address
that they, their workers, their libraries' own threads or Neo4j try to reach.
"""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from helpers import documents

from kg_thesaurus._runtime import folders
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.encoders import model_files, models
from kg_thesaurus.errors import EncoderError
from kg_thesaurus.options import DEFAULT_ENCODER
from kg_thesaurus.relations.wordnet import index
from kg_thesaurus.server import local

ISOLATED = [
    "unshare",
    "--map-root-user",
    "--net",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "-",
]
WATCHED = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=connect,sendto,sendmsg,sendmmsg"]
SESSION = """
import json, subprocess, sys, time, urllib.request

def kgt(*arguments):
    command = [sys.executable, "-m", "kg_thesaurus", *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout

try:
    kgt("sync", "corpus", "corpus.jsonl", "--workers", "2")
    assert json.loads(kgt("status", "--json"))[0]["encoder"]
    kgt("expand", "a bank by the river")
    command = [sys.executable, "-m", "kg_thesaurus", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as service:
        try:
            url = next(line for line in service.stderr if "workbench" in line).split()[-1]
            for path in ("api/default/expand?query=copper+and+zinc+ore", "", "openapi.json"):
                urllib.request.urlopen(url + path).read()
            time.sleep(12)  # a library may wait before it reports
        finally:
            service.terminate()
finally:
    kgt("db", "stop")
"""


def attempts(script, folder, environment):
    """What a Python script tried besides connecting to loopback: addresses, and name servers."""
    log = folder / "trace"
    command = [*ISOLATED, *WATCHED, "-o", log, sys.executable, "-c", script]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    own = r'inet_addr\("127\.0\.0\.1"\)|inet_pton\(AF_INET6, "::(1|ffff:127\.0\.0\.1)"'
    return [
        line
        for line in log.read_text().splitlines()
        if re.search(r"htons\(53\)|systemd/resolve", line)
        or ("sa_family=AF_INET" in line and not re.search(own, line))
    ]


@pytest.fixture
def environment(tmp_path):
    """A new user's, with the downloads made and no switch against telemetry set."""
    if not all(map(shutil.which, ("strace", "unshare", "ip"))):
        pytest.skip("this needs Linux with strace, unshare and ip")
    if subprocess.run([*ISOLATED, *WATCHED, "true"], capture_output=True).returncode:
        pytest.skip("this user may not make a network namespace, or trace a process")
    (tmp_path / "user").mkdir()
    places = {"HOME": str(tmp_path / "user"), "KGT_DOWNLOADS": str(folders.downloads())}
    kept = ("PATH", "PYTHONPATH", "JDK_JAVA_OPTIONS")
    return places | {key: value for key, value in os.environ.items() if key in kept}


def test_the_watch_sees_a_name_being_looked_up(tmp_path, environment):
    script = "import socket\ntry: socket.gethostbyname('kgt.invalid')\nexcept OSError: pass"
    assert attempts(script, tmp_path, environment)


@pytest.mark.slow
def test_a_sync_an_expansion_and_the_service_reach_for_nothing(tmp_path, environment):
    try:
        models.load(DEFAULT_ENCODER, Progress())
    except EncoderError as error:
        pytest.skip(str(error))
    local.download(Progress())
    index.load(Progress())
    hub = model_files.cached(DEFAULT_ENCODER).tokenizer.parents[3]
    lines = map(json.dumps, documents(count=12_000))  # enough for worker processes to start
    (tmp_path / "corpus.jsonl").write_text("\n".join(lines))
    assert attempts(SESSION, tmp_path, environment | {"HF_HUB_CACHE": str(hub)}) == []
    assert not [*(tmp_path / "user").rglob("*onnxruntime*")]
