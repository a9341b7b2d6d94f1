"""How long a large synonyms file and PhySH take to import and export, and the sizes of the files.

The 20,000 rules are made up: two to four common words a line, so that many words are shared.
"""

import random
import subprocess
import tempfile
from pathlib import Path

import wordfreq
from common import DATA, KGT, ROOT, Row, kgt, report, server, timed

RULES = 20_000


def write_rules(path: Path) -> Path:
    chance = random.Random(0)
    words = [word for word in wordfreq.top_n_list("en", 45_000)[2000:] if word.isalpha()]
    lines = (", ".join(chance.sample(words, chance.randint(2, 4))) for _ in range(RULES))
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def round_trip(name: str, given: Path, format_: str, out: Path) -> Row:
    kgt("sync", "corpus", ROOT / "tests" / "inputs" / "base.txt", "--min-count", 1, "-t", name)
    imported = kgt("import", given, "-t", name).seconds
    command = [*KGT, "export", format_, "-o", str(out), "-t", name]
    _, exported = timed(lambda: subprocess.run(command, check=True, capture_output=True))
    sizes = {"kB in": given.stat().st_size // 1000, "kB out": out.stat().st_size // 1000}
    return {"file": name, "import": imported, "export": exported, **sizes}


if __name__ == "__main__":
    with server(), tempfile.TemporaryDirectory() as folder:
        rules, out = write_rules(Path(folder, "rules.txt")), Path(folder, "out")
        physh = round_trip("physh", DATA / "skos" / "physh.ttl", "skos", out)
        report("Seconds", [physh, round_trip("rules", rules, "solr", out)])
