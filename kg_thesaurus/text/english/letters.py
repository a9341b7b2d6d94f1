"""Match the letters of a short form to the words of a long one."""

import re
import unicodedata
from functools import lru_cache
from math import inf

from kg_thesaurus.text.abbreviations.model import Kind
from kg_thesaurus.text.english.language import FUNCTION_WORDS

# What each departure from plain initials costs. The cheapest match gives the long form.
NEXT_LETTER, LATER_LETTER, HEADLESS_LETTER = 0.2, 0.45, 1.3
LINK, PART, WORD, LAST_WORD, NO_DIGIT = 0.1, 0.4, 0.9, 1.2, 1.2
MOST_COST, COST_A_LETTER = 1.3, 0.4

_WORD = re.compile(r"[^\W\d_]+|\d+(?:,\d+)*")
_QUALIFIED = re.compile(r"([A-Z]+)-?([a-z]{1,3}|\d+)")
_WORD_BEFORE = re.compile(r"(?:[A-Za-z]{4,}-)+(?<!alpha-)(?<!beta-)(?<!gamma-)")  # and no prefix
_LISTED = re.compile(r"[)\]], |%|^[(\[]")
_BREAK = re.compile(r"[/.]|--")
_SIGNS = re.compile(r"[\W_]+")
_BARRIER = re.compile(r".*(?:[;=!?]|[:.] |\s[(\[](?![^(\[]*[)\]])|\s--?\s|—)")
_NUMBERS = dict(
    zip(
        "one two three four five six seven eight nine ii iii iv".split(),  # noqa: SIM905
        "123456789234",
        strict=True,
    )
)


def long_form(short: str, before: str) -> tuple[str, Kind] | None:
    """The end of the text `before` that `short` abbreviates, and how it does."""
    letters = short.lower() if short.isalnum() else _SIGNS.sub("", short.lower())
    for letter in () if letters.isascii() else set(letters).difference(before.lower()):
        if (name := unicodedata.name(letter, "")).startswith("GREEK"):  # the beta of TGF-β
            letters = letters.replace(letter, name.split()[-1][0].lower())
    if short[-1] == "s" and short[-2:-1].isupper() and len(letters) > 2:
        letters = letters[:-1]
    size = len(letters)
    pieces = before.rsplit(None, size + 5)[-min(size + 5, 2 * size + 1) :]
    last = pieces[-size:]
    if "".join([piece[0] for piece in last]).lower() == letters:
        text = " ".join(last)
        if (
            text.replace(" ", "").isalpha()
            and short not in last
            and last[0].lower() not in FUNCTION_WORDS
        ):
            return text, Kind.INITIALS if size > 1 else Kind.ONE_LETTER
    text = " ".join(pieces)
    if size < 2 or not _has_all(letters, text.lower()):
        return None
    if barrier := _BARRIER.match(text):
        text = text[barrier.end() :]
    found = _aligned(letters, text) or _reordered(short, letters, text)
    return found if found and _is_plausible(short, *found) else None


def _is_plausible(short: str, long: str, kind: Kind) -> bool:
    """Whether it is no code, no list, no quantity such as 8MB, and no repeat of the short form."""
    if len(long) < len(short) + 2 or "_" in long or long.count("(") != long.count(")"):
        return False
    if f"({short})" in long:
        return False
    if _LISTED.search(long) and (kind >= Kind.SKIPPING or ("(" in long[0] and " " in short)):
        return False
    if short[0].isdigit() and long.partition(" ")[0].isdigit():
        return False
    if short.islower() and kind > Kind.INITIALS and not FUNCTION_WORDS.isdisjoint(long.split()):
        return False
    return f" {short} " not in f" {long.replace(',', ' ')} " and short not in _WORD.findall(long)


def _has_all(letters: str, text: str) -> bool:
    """A quick test that spares most remarks in brackets the search for a match."""
    return not set(letters).difference(text, "0123456789")


@lru_cache(4096)
def _aligned(letters: str, text: str) -> tuple[str, Kind] | None:
    lower = text.lower()
    if len(lower) != len(text):
        return None
    spans = [word.span() for word in _WORD.finditer(lower)]
    # From the last word back: for each number of letters still to place, the least cost so far
    # and the kind of match.
    states = {len(letters): (0.0, Kind.INITIALS)}
    best, found = MOST_COST + COST_A_LETTER * len(letters), None
    numbered = not letters.isalpha()
    for low, high in reversed(spans):
        word = lower[low:high]
        joined = low > 0 and lower[low - 1] != " "
        hyphenated = joined or lower[high : high + 1] == "-"
        link = word in FUNCTION_WORDS and not (hyphenated or text[low:high].isupper())
        minor = hyphenated or word[0].isdigit() or len(word) == 1
        for left, (cost, _) in list(states.items()) if numbered else ():
            if left > 1 and letters[left - 1].isdigit():
                dropped = cost + NO_DIGIT, Kind.LOOSE
                states[left - 1] = min(states.get(left - 1, dropped), dropped)
        following: dict[int, tuple[float, Kind]] = {}
        for left, (cost, kind) in states.items():
            if link:
                steps = [(left, LINK if left < len(letters) else inf, kind)]
            elif minor:
                steps = [(left, PART, max(kind, Kind.LETTERS))]
            else:
                skipped = Kind.LOOSE if kind >= Kind.SKIPPING else Kind.SKIPPING
                steps = [(left, WORD if left < len(letters) else LAST_WORD, skipped)]
            possible = letters[left - 1] in word or word in _NUMBERS
            for rest, price, how in _takings(letters[:left], word) if possible else ():
                if not link or (rest and how == Kind.INITIALS):
                    steps.append((rest, price, max(kind, how)))
            for rest, price, how in steps:
                if (total := cost + price) >= best:
                    continue
                if not rest:
                    best, found = total, (low, how)
                elif total < following.get(rest, (inf,))[0]:
                    following[rest] = total, how
        if not (states := {left: state for left, state in following.items() if state[0] < best}):
            break
    if found is None:
        return None
    start = text.rfind(" ", 0, found[0]) + 1
    if _BREAK.search(text, start, found[0]) or _WORD_BEFORE.fullmatch(text, start, found[0]):
        start = found[0]
    return text[start:].lstrip("\"'“‘"), found[1]


def _takings(letters: str, word: str) -> list[tuple[int, float, Kind]]:
    """The ways in which a word can give the last letters: how many remain, the cost, the kind."""
    ways: list[tuple[int, float, Kind]] = []
    if _NUMBERS.get(word) == letters[-1]:
        ways.append((len(letters) - 1, 0.0, Kind.INITIALS))
    for start in range(len(letters) - 1, -1, -1):
        headed = letters[start] == word[0]
        place, cost = (0, 0.0) if headed else (word.find(letters[start]), HEADLESS_LETTER)
        if place < 0:
            break
        for letter in letters[start + 1 :]:
            previous, place = place, word.find(letter, place + 1)
            if place < 0:
                return ways
            cost += NEXT_LETTER if place == previous + 1 else LATER_LETTER
        if headed:
            ways.append((start, cost, Kind.LETTERS if cost else Kind.INITIALS))
        elif start:
            ways.append((start, cost, Kind.SKIPPING))
    return ways


def _reordered(short: str, letters: str, text: str) -> tuple[str, Kind] | None:
    """Letters in another order: Coordinated Universal Time (UTC), corrected QT (QTc)."""
    if parts := _QUALIFIED.fullmatch(short):
        found = _aligned((parts[2] + parts[1]).lower(), text)
        return (found[0], Kind.LOOSE) if found else None
    if not short.isupper():
        return None
    words = [w for w in _WORD.finditer(text) if w[0].lower() not in FUNCTION_WORDS]
    words = words[-len(letters) :]
    if len(letters) > 2 and sorted(word[0][0].lower() for word in words) == sorted(letters):
        return text[words[0].start() :], Kind.LOOSE
    return None
