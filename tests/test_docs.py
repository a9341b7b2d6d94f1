"""The docs keep up with the code."""

import re

import document_commands
from helpers import ROOT

from kg_thesaurus import __version__
from kg_thesaurus.graph import queries
from kg_thesaurus.measures.registry import MEASURES


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def test_the_command_reference_is_current():
    assert page("commands.md") == document_commands.render(), "run scripts/document_commands.py"


def test_each_promise_names_tests_that_exist():
    tests = "".join(path.read_text("utf-8") for path in (ROOT / "tests").glob("test_*.py"))
    named = re.findall(r"`(test_\w+)`", page("promises.md"))
    assert len(named) > 30 and [name for name in named if f"def {name}(" not in tests] == []


def test_every_measure_and_query_is_documented():
    helped = page("commands.md").replace("-\n  ", "-")
    assert all(f"`{name}`" in page("methods.md") and name in helped for name in MEASURES)
    assert all(f"`{name}`" in page("graph.md") for name in queries.library())


def test_every_internal_query_is_used():
    code = "".join(path.read_text("utf-8") for path in (ROOT / "kg_thesaurus").rglob("*.py"))
    assert set(re.findall(r'"internal/(\w+)"', code)) == {
        p.stem for p in (queries.FOLDER / "internal").iterdir()
    }


def test_version_and_completion(kgt):
    assert kgt("--version").out == f"kgt {__version__}\n"
    assert "--install-completion" in kgt("--help").out


def test_the_architecture_page_names_every_package():
    packages = {path.parent.name for path in (ROOT / "kg_thesaurus").glob("*/__init__.py")}
    assert set(re.findall(r"`(\w+)/`", page("architecture.md"))) - {"cypher"} == packages
