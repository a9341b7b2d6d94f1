"""Quote the text for a relation or a definition, and leave out what may be secret.

A quotation is stored in Neo4j and goes into backups and exports, but its sentence may hold an
address, a key or a card number.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import product

from kg_thesaurus.relations.relation import Relation
from kg_thesaurus.text import random_strings
from kg_thesaurus.text.normalise import CJK_CHARACTERS
from kg_thesaurus.text.phrase_search import LETTER, comparable, find_phrase

ELLIPSIS = "…"
GAP_CHARACTERS = 60  # of a longer gap between the two terms, only the ends are quoted
_MOST_USES = 20  # of a term in one sentence that are looked at
_PIECE = re.compile(rf"[^\s{CJK_CHARACTERS}、。「」『』]+")
_PLAIN_WORD = re.compile(
    r"""[(\["'“‘]*(?:e\.g\.|i\.e\.|[^\W\d_]{1,20}(?:[-'’][^\W\d_]{1,20})*)?[)\]"'”’,;:.=–—-]*"""
)
_SECRET = re.compile(
    rf"""(?<![^\s{CJK_CHARACTERS}、。(「"'])[^\s{CJK_CHARACTERS}、。(「"']*?(?:
        \w@\w | :// | \bwww\. | \w=\w | \d\.\d+\.\d+\.\d  # an address, or a setting with its value
      | \d(?:[ -]?\d){{6}}(?:[ -]?\d)*+(?<!\d{{4}}-[12]\d{{3}})  # a long number, but not years
      | \d(?:[ -]?\d){{8,}}
      | (?=[\w!#$%&*]{{7}})(?:[A-Za-z_!#$%&*]{{3,}}\d|\d+[A-Za-z]+\d)  # hunter2, but not SHA-256
    )[^\s{CJK_CHARACTERS}、。)」"']*(?<![.,;:])
    | (?<=password\ is\ )\S+(?<![.,;]) | (?<=password:\ )\S+(?<![.,;])""",
    re.VERBOSE,
)
_KANJI_NUMBER = re.compile("[〇一二三四五六七八九]{4,}")
_ADDRESS = re.compile(r"[A-Za-z0-9._+-]*@")  # what follows a word that starts one
_CUT_WORD = re.compile(f"{LETTER.pattern}*{ELLIPSIS}{LETTER.pattern}*")
_CLOSING = re.compile(r"""["'”’」』]?[)\]]?""")
_QUOTED = re.compile(r"(.*?): “(.*)”", re.DOTALL)


def with_quotation(reason: str, sentence: str, first: Iterable[str], second: Iterable[str]) -> str:
    """The reason, and the shortest span of the sentence from a form of one term to the other's.

    Between the two, anything but plain words is left out. If the sentence does not show both
    terms, there is no quotation.
    """
    spans = (sorted(both) for both in product(_uses(first, sentence), _uses(second, sentence)))
    apart = [(start, end) for start, end in spans if start[1] <= end[0]]
    if not apart:
        return reason
    (a, b), (c, d) = min(apart, key=lambda both: both[1][0] - both[0][1])
    gap = _plain(sentence[b:c])
    closing = _CLOSING.match(sentence, d) if re.search(r"""[(\["'“‘「『]""", gap) else None
    return f"{reason}: “{sentence[a:b]}{gap}{sentence[c : closing.end() if closing else d]}”"


def without_secrets(text: str) -> str:
    """Whole sentences, less any address, key, long number or the like. Other numbers stay."""
    return _SECRET.sub(ELLIPSIS, _KANJI_NUMBER.sub(ELLIPSIS, random_strings.masked(text, ELLIPSIS)))


def unquoted(reason: str, text: str) -> str:
    """The reason without its quotation, if that may have come from this text."""
    parts = _QUOTED.fullmatch(reason)
    return parts[1] if parts and all(own in text for own in parts[2].split(ELLIPSIS)) else reason


def requoted(reason: str, first: Iterable[str], second: Iterable[str]) -> str:
    """A reason from format 2, which quoted a whole sentence, as it would be written now."""
    parts = _QUOTED.fullmatch(reason)
    return with_quotation(parts[1], parts[2], first, second) if parts else reason


def with_short_quotations(
    links: Iterable[Relation], forms: Mapping[str, list[str]]
) -> list[Relation]:
    """Links from format 2, each requoted. `forms` has their words' forms."""
    return [
        replace(link, reason=requoted(link.reason, *(forms.get(w, [w]) for w in link.words)))
        for link in links
    ]


def _uses(forms: Iterable[str], sentence: str) -> list[tuple[int, int]]:
    text, ways = comparable(sentence), {comparable(form) for form in forms}
    spans = (span for way in ways for own in (way, f"{way}s") for span in find_phrase(own, text))
    return sorted(span for span in spans if not _ADDRESS.match(sentence, span[1]))[:_MOST_USES]


def _plain(gap: str) -> str:
    gap = _KANJI_NUMBER.sub(ELLIPSIS, random_strings.masked(gap, ELLIPSIS))
    gap = _PIECE.sub(lambda piece: piece[0] if _PLAIN_WORD.fullmatch(piece[0]) else ELLIPSIS, gap)
    if len(gap) > GAP_CHARACTERS:
        half = GAP_CHARACTERS // 2
        gap = _CUT_WORD.sub(ELLIPSIS, gap[:half] + ELLIPSIS + gap[-half:])
    return re.sub(f"{ELLIPSIS}(?: ?{ELLIPSIS})+", ELLIPSIS, gap)
