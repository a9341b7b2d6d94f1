import json

import pytest

from kg_thesaurus.sources import demo

DOCSTRING = """Compute the mean of `x` along an axis [1]_. The default is to use ``float64``.

.. math::

    \\\\mu = sum of all the values over their number

Parameters
----------
x : array_like
    The numbers whose mean is wanted. Pass ``None`` to get nothing at all.

See Also
--------
median
    The value in the middle of the numbers.

Examples
--------
>>> mean of some small numbers here
"""


def test_only_whole_sentences_of_prose_are_kept():
    assert list(demo._sentences(DOCSTRING)) == [
        "Compute the mean of x along an axis.",
        "The numbers whose mean is wanted.",
    ]


def test_the_tour_passes_over_what_the_text_lacks(kgt, name, corpus, monkeypatch):
    monkeypatch.setattr(demo, "write_corpus", lambda: corpus)
    result = kgt("demo", "-t", name)
    best = json.loads(kgt("terms", "--pos", "noun", "--json", "-t", name).out)[0]["word"]
    assert result.status == 0 and f"\n  {best}, " in result.out
    assert "Abbreviations" not in result.out and "Related" not in result.out


@pytest.mark.slow
def test_the_demo_shows_each_kind_of_finding(kgt, name):
    out = kgt("demo", "-t", name).out
    assert out.count("$ kgt ") == 8 and "fast fourier transform" in out.lower()
    assert "variance: " in out and "singular value decomposition (abbreviation" in out
