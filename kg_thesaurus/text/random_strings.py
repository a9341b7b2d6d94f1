"""Tell access keys, hashes and other random strings from words, by their shape alone."""

import re

SHORTEST = 16  # characters; a shorter key cannot be told from a code
_RUN = re.compile(rf"[A-Za-z0-9+/_-]{{{SHORTEST},}}")
_SEPARATOR = re.compile("[+/_-]")
_HEXADECIMAL = re.compile(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4,}){3}")
_CHUNK = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")  # as camel case would cut it
_DIGITS = re.compile(r"\d+")
_VOWEL = re.compile("(?i)[aeiouy]")
_CONSONANTS = re.compile("(?i)[b-df-hj-np-tv-xz]{5}")


def masked(text: str, mask: str) -> str:
    """The text with `mask` in place of each random string."""
    return _RUN.sub(lambda run: mask if _is_random(run[0]) else run[0], text)


def _is_random(run: str) -> bool:
    parts = _SEPARATOR.split(run)
    if _HEXADECIMAL.search(run) or any(_is_jumble(p) for p in parts if len(p) >= SHORTEST):
        return True
    # Base 64 has separators too, but fewer than a path or a list of genes has.
    sparse = len(parts) > 1 and len(run) >= max(20, 6 * len(parts)) and max(map(len, parts)) > 9
    return sparse and not (run.islower() or run.isupper()) and _is_jumble(run)


def _is_jumble(text: str) -> bool:
    if text.isdigit():
        return False
    if text.islower() or text.isupper():
        vowels, numbers = len(_VOWEL.findall(text)) / len(text), len(_DIGITS.findall(text))
        harsh = bool(_CONSONANTS.search(text))
        if numbers:
            return numbers > 1 or harsh or vowels < 0.25 or text.isupper()
        return harsh and vowels < (0.33 if text.isupper() else 0.19)
    chunks = _CHUNK.findall(text)
    spoken = sum(len(chunk) for chunk in chunks if _is_pronounceable(chunk))
    return spoken < (0.75 if len(text) < 3.5 * len(chunks) else 0.5) * sum(map(len, chunks))


def _is_pronounceable(chunk: str) -> bool:
    if len(chunk) < 3 or chunk.isupper() or not _VOWEL.search(chunk):
        return False
    return len(chunk) > 9 or not _CONSONANTS.search(chunk)
