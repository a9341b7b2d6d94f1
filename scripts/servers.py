"""Real search engines on loopback, for the tests and benchmarks.

    python scripts/servers.py install opensearch mediawiki
    python scripts/servers.py run opensearch

OpenSearch comes from conda-forge and needs micromamba. MediaWiki comes from Debian and needs root;
it is unpacked, not installed, because its package would set up a public web server.
"""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import requests

from kg_thesaurus._runtime import folders

OPENSEARCH = folders.downloads() / "opensearch-3.5.0"
MEDIAWIKI = folders.downloads() / "mediawiki"
PHP = ["php-cli", "php-sqlite3", "php-intl", "php-mbstring", "php-xml"]


def installed(name: str) -> bool:
    if name == "opensearch":
        return (OPENSEARCH / "bin" / "opensearch").exists()
    return (MEDIAWIKI / "usr/share/mediawiki/api.php").exists() and bool(shutil.which("php"))


def install(name: str) -> None:
    if installed(name):
        return
    if name == "opensearch":
        create = ["create", "-y", "-q", "-p", str(OPENSEARCH), "-c", "conda-forge"]
        subprocess.run(["micromamba", *create, "opensearch=3.5.0"], check=True)
        return
    subprocess.run(["apt-get", "install", "-y", "-qq", "--no-install-recommends", *PHP], check=True)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            ["apt-get", "download", "-qq", "mediawiki", "mediawiki-classes"], cwd=folder, check=True
        )
        MEDIAWIKI.mkdir(parents=True, exist_ok=True)
        for package in Path(folder).glob("*.deb"):
            subprocess.run(["dpkg", "-x", package, MEDIAWIKI], check=True)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def _serving(command: list[Any], url: str, log: Path, **options: Any) -> Iterator[None]:
    with log.open("wb") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, **options)
    try:
        for _ in range(900):
            with suppress(requests.RequestException):
                if requests.get(url, timeout=5).ok:
                    break
            if process.poll() is not None:
                raise RuntimeError(log.read_text()[-3000:])
            time.sleep(0.2)
        yield
    finally:
        process.terminate()
        process.wait()


@contextmanager
def opensearch() -> Iterator[tuple[str, Path]]:
    """A new single node. Gives its address and its configuration folder."""
    with tempfile.TemporaryDirectory() as scratch:
        # It will not run as root, and no other user can enter root's home, so it runs from a copy.
        user = "nobody" if os.geteuid() == 0 else None
        home, port = Path(scratch, "opensearch"), free_port()
        shutil.copytree(OPENSEARCH / "libexec" / "opensearch", home)
        shutil.copytree(OPENSEARCH / "lib" / "jvm", home / "jdk")
        (home / "plugins").mkdir(exist_ok=True)
        settings = {
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": free_port(),
            "discovery.type": "single-node",
            "cluster.routing.allocation.disk.threshold_enabled": False,
        }
        (home / "config" / "opensearch.yml").write_text(json.dumps(settings))
        if user:
            subprocess.run(["chown", "-R", user, scratch], check=True)
        environment = {"PATH": os.defpath, "OPENSEARCH_JAVA_HOME": str(home / "jdk")}
        url, command = f"http://127.0.0.1:{port}", [home / "bin" / "opensearch"]
        with _serving(command, url, Path(scratch, "log"), user=user, env=environment, cwd=home):
            yield url, home / "config"


def index(url: str, texts: Iterable[str], body: Mapping[str, Any] | None = None) -> None:
    """Create the index at `url`, with a document for each text."""
    settings = {"settings": {"number_of_shards": 3, "number_of_replicas": 0}}
    reply = requests.put(url, json=body or settings, timeout=300)
    if not reply.ok:
        raise RuntimeError(reply.text[:2000])
    lines = "".join('{"index": {}}\n' + json.dumps({"text": text}) + "\n" for text in texts)
    headers = {"Content-Type": "application/x-ndjson"}
    reply = requests.post(f"{url}/_bulk?refresh=true", lines, headers=headers, timeout=600)
    if reply.json().get("errors", True):
        raise RuntimeError(reply.text[:2000])


@contextmanager
def mediawiki(texts: Iterable[str] = ()) -> Iterator[str]:
    """A new wiki with a page for each text. Gives the address of its api.php."""
    code = MEDIAWIKI / "usr" / "share" / "mediawiki"
    with tempfile.TemporaryDirectory() as scratch:
        address, settings = f"127.0.0.1:{free_port()}", Path(scratch, "LocalSettings.php")
        environment = {**os.environ, "MW_CONFIG_FILE": str(settings), "MW_INSTALL_PATH": str(code)}

        def maintain(script: str, *arguments: Any) -> None:
            command = ["php", code / "maintenance" / script, *arguments]
            done = subprocess.run(command, env=environment, capture_output=True, text=True)
            if done.returncode:
                raise RuntimeError(done.stdout + done.stderr)

        places = ["--dbpath", scratch, "--confpath", scratch, "--server", f"http://{address}"]
        account = ["--pass", secrets.token_hex(16), "Test", "Admin"]
        maintain("install.php", "--dbtype", "sqlite", "--scriptpath", "", *places, *account)
        with settings.open("a") as file:
            file.write(
                f"$wgPingback = false; $wgJobRunRate = 0; $wgCacheDirectory = '{scratch}';\n"
            )
        pages = []
        for number, text in enumerate(texts):
            pages.append(Path(scratch, f"Page{number}.txt"))
            pages[-1].write_text(text, encoding="utf-8")
        if pages:
            maintain("importTextFiles.php", *pages)
            maintain("rebuildtextindex.php")
        url, command = (
            f"http://{address}/api.php",
            ["php", "-d", "opcache.enable_cli=1", "-S", address, "-t", code],
        )
        with _serving(
            command, f"{url}?action=query&format=json", Path(scratch, "log"), env=environment
        ):
            yield url


if __name__ == "__main__":
    action, *names = sys.argv[1:] or [""]
    if action not in ("install", "run") or not names or set(names) - {"opensearch", "mediawiki"}:
        sys.exit(__doc__)
    for wanted in names:
        install(wanted)
    if action == "run":
        with (
            (opensearch if names[0] == "opensearch" else mediawiki)() as started,
            suppress(KeyboardInterrupt),
        ):
            print(started)
            signal.pause()
