"""Which public corpora and gold sets may tune the ranking, and which are kept to test it.

The two sides share no corpus and no gold set. `scripts/fit_ranking.py` reads the first, and
`benchmarks/quality.py` the second.
"""

from typing import NamedTuple


class DataSets(NamedTuple):
    """One language's data on one side of the split, by file name without the extension."""

    corpora: tuple[str, ...]
    groups: tuple[str, ...]  # gold with groups of related words
    pairs: tuple[str, ...] = ()  # gold with scored pairs
    senses: tuple[str, ...] = ()  # gold with the substitutes for each sense of a word
    taxonomies: tuple[str, ...] = ()


TUNING = {
    "en": DataSets(("en_20newsgroups", "en_bbc"), ("en_roget1911",), ("en_men",)),
    "ja": DataSets(("ja_livedoor", "ja_wikinews"), ("ja_wlsp_paragraphs",)),
}
TESTING = {
    "en": DataSets(
        ("en_simplewiki",),
        ("en_battig", "en_ap"),
        ("en_mturk771", "en_ws353_rel"),
        senses=("en_twsi_senses",),
        taxonomies=("wordnet",),
    ),
    "ja": DataSets(("ja_kyoto_wiki",), ("ja_sudachi_synonyms",), ("ja_jwsd_noun",)),
}


def names(side: dict[str, DataSets]) -> set[str]:
    """Every corpus and gold set of TUNING or of TESTING."""
    return {name for data in side.values() for kind in data for name in kind}
