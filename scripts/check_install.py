"""Install outside the clone, from a wheel and from a git URL, and run the documentation.

Each install runs the demo. The wheel also runs every `sh` and `python` block of the docs.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def run(command: list[object], folder: Path, environment: dict[str, str]) -> None:
    print("$", str(command[-1]).strip(), flush=True)
    options = {"cwd": folder, "env": environment, "capture_output": True, "text": True}
    done = subprocess.run(list(map(str, command)), stdin=subprocess.DEVNULL, **options)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)


def check(requirement: str, folder: Path, pages: list[Path]) -> None:
    venv.create(folder / "venv", with_pip=True)
    shutil.copytree(ROOT / "examples", folder / "examples")
    programs = folder / "venv" / "bin"
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("NEO4J", "PYTHON"))}
    environment |= {"KGT_HOME": str(folder / "home"), "BROWSER": "true"}
    environment["PATH"] = f"{programs}{os.pathsep}{os.environ['PATH']}"
    run(
        [programs / "pip", "install", "-c", ROOT / "constraints.txt", requirement],
        folder,
        environment,
    )
    try:
        run([programs / "kgt", "demo"], folder, environment)
        for page in pages:
            for kind, code in re.findall(
                r"```(sh|python)\n(.*?)```", page.read_text("utf-8"), re.S
            ):
                shell = ["bash", "-ec"] if kind == "sh" else [programs / "python", "-c"]
                run([*shell, code], folder, environment)
    finally:
        run([programs / "kgt", "db", "stop"], folder, environment)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", scratch, ROOT],
            check=True,
        )
        pages = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
        check(f"{next(Path(scratch).glob('*.whl'))}[map,ogm]", Path(scratch, "wheel"), pages)
        check(f"git+{ROOT.as_uri()}", Path(scratch, "git"), [])
    print("Both installs work.")


if __name__ == "__main__":
    main()
