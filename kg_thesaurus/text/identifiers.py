"""Tell the ids of requests, orders and commits from words that have digits, such as CD4 and x86."""

import re
from collections import defaultdict
from collections.abc import Mapping

LEAST_SERIES = 8  # words that differ only in their digits
EVEN_SHARE = 0.2  # in a series of names, such as CD4 and CD8, the commonest has more of the uses
_DIGITS = re.compile(r"\d+")
_SERIAL = re.compile(r"[^\W\d]\D*\d\d.*")
_SCRAMBLED = re.compile(r"0x[0-9a-f]+|(?=.*\d.*[a-f].*\d)[0-9a-f]{7,}|\D*(?:\d+[a-z]+){3}.*")


def identifiers(counts: Mapping[str, int]) -> set[str]:
    """Those of these folded words that are hashes, or members of a long and evenly used series."""
    numbered = [word for word in counts if word.isascii() and not word.isalpha()]
    numbered = list(filter(_DIGITS.search, numbered))
    series = defaultdict(list)
    for word in filter(_SERIAL.fullmatch, numbered):
        series[_DIGITS.sub("0", word)].append(word)
    found = set(filter(_SCRAMBLED.fullmatch, numbered))
    for words in series.values():
        uses = [counts[word] for word in words]
        if len(words) >= LEAST_SERIES and max(uses) < EVEN_SHARE * sum(uses):
            found.update(words)
    return found
