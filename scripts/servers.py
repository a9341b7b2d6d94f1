"""Real search engines on loopback, for the tests and benchmarks.

    python scripts/servers.py install opensearch mediawiki solr querqy
    python scripts/servers.py run opensearch

OpenSearch comes from conda-forge and needs micromamba. MediaWiki comes from Debian and needs root;
it is unpacked, not installed, because its package would set up a public web server. Solr and Querqy
need Maven and a JDK: 17 or later for Solr, and 21 or later for Querqy. OpenSearch's will do.
"""

import json
import os
import re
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
JAVA = Path(__file__).resolve().parent / "java"
JARS = {
    "solr": folders.downloads() / "solr-9.10.1",
    "querqy": folders.downloads() / "querqy-3.19.0",
}
ARTIFACTS = {
    "solr": [
        "org.apache.solr:solr-core:9.10.1",
        "org.eclipse.jetty:jetty-server:10.0.26",
        "org.eclipse.jetty:jetty-servlet:10.0.26",
    ],
    "querqy": ["org.querqy:querqy-core:3.19.0"],
}
LEAST_JAVA = {"solr": 17, "querqy": 21}
SOLR_CONFIG = """<config><luceneMatchVersion>9.12</luceneMatchVersion>
<schemaFactory class="ClassicIndexSchemaFactory"/>
<requestHandler name="/select" class="solr.SearchHandler">
<lst name="defaults"><str name="df">text</str></lst></requestHandler></config>"""


def _java(name: str) -> Path | None:
    """The oldest JDK that is new enough."""
    homes = [*Path("/usr/lib/jvm").glob("*"), OPENSEARCH / "lib" / "jvm"]
    if compiler := shutil.which("javac"):
        homes.append(Path(compiler).resolve().parents[1])
    found = []
    for home in homes:
        if (home / "bin" / "javac").exists() and (home / "release").exists():
            version = re.search(r'JAVA_VERSION="(\d+)', (home / "release").read_text())
            if version and int(version[1]) >= LEAST_JAVA[name]:
                found.append((int(version[1]), home / "bin" / "java"))
    return min(found)[1] if found else None


def _java_command(name: str, program: str, *options: str) -> list[Any]:
    quick = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g"]
    return [_java(name), *quick, *options, "-cp", JARS[name] / "*", JAVA / program]


def _fetch_jars(name: str) -> None:
    dependency = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>"
    listed = "".join(dependency.format(*a.split(":")) + "</dependency>" for a in ARTIFACTS[name])
    folders.downloads().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folders.downloads()) as scratch:
        Path(scratch, "pom.xml").write_text(
            "<project><modelVersion>4.0.0</modelVersion><groupId>kgt</groupId>"
            f"<artifactId>{name}</artifactId><version>1</version>"
            f"<dependencies>{listed}</dependencies></project>"
        )
        copy = ["dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=jars"]
        subprocess.run(["mvn", "-q", "-B", *copy], cwd=scratch, check=True)
        Path(scratch, "jars").rename(JARS[name])


def installed(name: str) -> bool:
    if name in JARS:
        return JARS[name].is_dir() and _java(name) is not None
    if name == "opensearch":
        return (OPENSEARCH / "bin" / "opensearch").exists()
    return (MEDIAWIKI / "usr/share/mediawiki/api.php").exists() and bool(shutil.which("php"))


def install(name: str) -> None:
    if installed(name):
        return
    if name in JARS:
        if _java(name) is None:
            sys.exit(f"{name} needs a JDK, {LEAST_JAVA[name]} or later.")
        _fetch_jars(name)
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
def solr() -> Iterator[tuple[str, Path]]:
    """A new Solr without cores. Gives its address, which ends in /solr, and its home folder."""
    with tempfile.TemporaryDirectory() as scratch:
        home, port = Path(scratch), free_port()
        (home / "solr.xml").write_text("<solr/>")
        properties = [f"-Dsolr.{name}={home}" for name in ("solr.home", "install.dir", "log.dir")]
        command = [*_java_command("solr", "SolrServer.java", *properties), str(port)]
        url = f"http://127.0.0.1:{port}/solr"
        with _serving(command, f"{url}/admin/cores", home / "log", cwd=home):
            yield url, home


def solr_schema(field_type: str) -> str:
    """A schema with one field, `text`, of the type that this XML defines."""
    name = re.findall(r'name="([^"]+)"', field_type)[0]
    field = f'<field name="text" type="{name}" indexed="true" stored="true"/>'
    return f'<schema name="test" version="1.6">{field_type}{field}</schema>'


def solr_core(
    server: tuple[str, Path],
    name: str,
    schema: str,
    files: Mapping[str, str] | None = None,
    texts: Iterable[str] = (),
) -> str:
    """Create a core with these files beside its schema, and a document for each text.

    Gives the core's address.
    """
    url, home = server
    (folder := home / name / "conf").mkdir(parents=True)
    for file, text in {
        "solrconfig.xml": SOLR_CONFIG,
        "schema.xml": schema,
        **(files or {}),
    }.items():
        (folder / file).write_text(text, encoding="utf-8")
    reply = requests.get(f"{url}/admin/cores", {"action": "CREATE", "name": name}, timeout=300)
    if reply.ok:
        documents = [{"text": text} for text in texts]
        reply = requests.post(f"{url}/{name}/update?commit=true", json=documents, timeout=600)
    if not reply.ok:
        raise RuntimeError(reply.text[:2000])
    return f"{url}/{name}"


def querqy(rules: Path, queries: list[str]) -> dict[str, dict[str, float]]:
    """For each query, its words and their weights once Querqy has applied the rules."""
    with tempfile.TemporaryDirectory() as scratch:
        (listed := Path(scratch, "queries")).write_text("\n".join(queries), encoding="utf-8")
        command = [
            *_java_command("querqy", "Rewrite.java", "-Dstdout.encoding=UTF-8"),
            rules,
            listed,
        ]
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise RuntimeError(done.stderr[-3000:])
    return {
        query: {word: float(weight) for word, weight in re.findall(r"(\S+)\^(\S+)", line)}
        for query, line in zip(queries, done.stdout.splitlines(), strict=True)
    }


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
    runners = {"opensearch": opensearch, "mediawiki": mediawiki, "solr": solr}
    known = {"install": {*runners, *JARS}, "run": set(runners)}.get(action, set())
    if not names or set(names) - known:
        sys.exit(__doc__)
    for wanted in names:
        install(wanted)
    if action == "run":
        with (
            runners[names[0]]() as started,
            suppress(KeyboardInterrupt),
        ):
            print(started)
            signal.pause()
