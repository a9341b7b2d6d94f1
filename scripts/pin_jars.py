"""Print the jar list of a Neo4j release: one SHA-256 sum, size and Maven path a line.

    python scripts/pin_jars.py 5.26.30 > kg_thesaurus/server/releases/5.26.30.tsv

Needs Maven. Users never run this: they download exactly the files that it lists.
"""

import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

BROWSER = "5.24.0"  # the last Neo4j Browser published as a Maven artifact
POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>kgt</groupId><artifactId>jars</artifactId><version>1</version><dependencies>
<dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId>
<version>{neo4j}</version></dependency>
<dependency><groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId>
<version>{browser}</version></dependency>
</dependencies></project>"""


def main(version: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pom.xml").write_text(POM.format(neo4j=version, browser=BROWSER))
        options = ["-DincludeScope=runtime", "-DoutputDirectory=lib", "-Dmdep.useRepositoryLayout"]
        command = ["mvn", "-q", "-B", "dependency:copy-dependencies", *options]
        subprocess.run(command, cwd=folder, check=True, stdout=sys.stderr)
        lib = Path(folder, "lib")
        for jar in sorted(lib.rglob("*.jar")):
            data = jar.read_bytes()
            path = jar.relative_to(lib).as_posix()
            print(hashlib.sha256(data).hexdigest(), len(data), path, sep="\t")


if __name__ == "__main__":
    main(sys.argv[1])
