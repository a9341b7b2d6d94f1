"""From a fresh clone, with only Python 3.11 or later: set up .venv, then run the demo or the tests.

python3 start.py demo
python3 start.py test [pytest's arguments]
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
JOBS = {"demo": (".", ["kg_thesaurus", "demo"]), "test": (".[test]", ["pytest"])}


def main(job: str = "", *arguments: str) -> int | str:
    if job not in JOBS:
        return str(__doc__)
    requirement, module = JOBS[job]
    if not PYTHON.exists():
        venv.create(ROOT / ".venv", with_pip=True)
    sys.stderr.write("Installing into .venv...\n")
    install = [PYTHON, "-m", "pip", "install", "-q", "-c", "constraints.txt", "-e", requirement]
    status = subprocess.call(install, cwd=ROOT)
    return status or subprocess.call([PYTHON, "-m", *module, *arguments], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
