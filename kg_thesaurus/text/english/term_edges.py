"""Where the term before or after a wording such as "is called" may start and end."""

import re
from itertools import takewhile

from kg_thesaurus.text.english.language import FUNCTION_WORDS

LONGEST = 5  # words in a term
ADVERB = r"(?:(?:also|often|sometimes|just|thus|now|then|[a-z]+ly) )?"
NAMING = "(?:called|termed|known as|referred to as|dubbed|nicknamed|given the name)"
# What may stand between a term and its cue: other names, and the start of a verb.
_ASIDES = re.compile(
    rf"(?:, (?:or|{ADVERB}(?:{NAMING}|abbreviated)|on the other|however|in contrast|then|for ex)"
    r"[^,]{0,60},|,? (?:which|can|may|[a-z]+ly|then|also|itself)| ?\([^()]{0,80}\)|[\"”'’]"
    r"|, [a-z]+ed [^,]{3,60},| of an? [a-z]+)+$"
)
_OPENS_CLAUSE = re.compile(
    r"(?:^|[,;:—(.]|\b(?:that|while|whereas|and|but|because|since|as|so|where))"
    r"\s*(?P<article>an?|the|every|each)?\s*[\"“'‘]?$",
    re.IGNORECASE,
)
# The title of a law, a court case or a body: Clean Air Act of 1970, Office for Budget and Finance.
_CAPITALISED = rf"(?!(?:{'|'.join(sorted(map(str.title, FUNCTION_WORDS)))}) )[A-Z][\w’'–-]+"
TITLE = rf"{_CAPITALISED}(?: (?:(?:of|for|and|v\.) (?:the )?)?{_CAPITALISED})+(?: of \d{{4}})?"
ENDS_IN_TITLE = re.compile(rf"\b{TITLE}$")
_MENTION = re.compile(r"(?:term|word|phrase|name|(?:concept|idea|notion) of) (?=.)")
_WORD = re.compile(r"[^\W_][\w'’/+#.-]*(?<![.'’])")
_ARTICLE = re.compile(r"[\"“]?(?:(?:an?|the|its|their|your|simply|just) )?[\"“'‘]?")


def _is_content(word: str) -> bool:
    return bool(_WORD.fullmatch(word)) and (word.isupper() or word.lower() not in FUNCTION_WORDS)


def following(text: str) -> list[str]:
    """The runs of words that start the text, the longest first."""
    text = re.split(
        r"[,;:()\"”—]|['’.!](?:[ \"”]|$|[A-Z][a-z ])", _ARTICLE.sub("", text, count=1), maxsplit=1
    )[0]
    words = list(takewhile(lambda w: w == "of" or _is_content(w), text.split()[:LONGEST]))
    return [" ".join(words[:end]) for end in range(len(words), 0, -1)]


def preceding(text: str, *, is_subject: bool) -> tuple[list[str], float]:
    """The runs of words that end the text, and a factor for how little like a term they stand."""
    is_relative = text.endswith("which")
    text = _ASIDES.sub("", text[-120:])
    if not is_subject and (title := ENDS_IN_TITLE.search(text)):
        return [title[0]], 1
    run = re.split(r"[,;:()\"“—]|\.(?=[A-Z][a-z ])", text)[-1].split()[-LONGEST - 1 :]
    words = list(takewhile(lambda w: w == "of" or (w != "A" and _is_content(w)), reversed(run)))
    words = words[::-1][words[-1:] == ["of"] :]
    phrase = " ".join(words)
    opening = _OPENS_CLAUSE.search(text[: len(text) - len(phrase)][-20:])
    if not words or is_relative or not is_subject:
        if "of" in words[:-2]:  # the leaders of political machines, which …
            words = words[words.index("of") + 1 :]
        return [" ".join(words[start:]) for start in range(len(words))], 0.85 if is_relative else 1
    if not opening:
        return [], 0
    is_definite = (opening["article"] or "").lower() == "the"
    if is_definite and (mention := _MENTION.match(phrase)):
        return [phrase[mention.end() :]], 1
    doubt = (0.7 if len(words) == 1 else 0.85) if is_definite else 1
    return [phrase], doubt * (0.8 if "of" in words else 1)
