"""The wordings by which English defines a term: "is a", "refers to", "is called"."""

import re
from collections.abc import Iterator

from kg_thesaurus.text.english.language import FUNCTION_WORDS
from kg_thesaurus.text.english.term_edges import (
    ADVERB,
    ENDS_IN_TITLE,
    NAMING,
    TITLE,
    following,
    preceding,
)
from kg_thesaurus.text.grammar import Cue

_EXPLAINS = r"(?=[^,;.()]* (?:of|that|which|who|in|to|for|by|with|between|used) )"
# Each kind of cue, with the chance that it defines the term beside it, and its wordings. The first
# group follows "is" or "are".
_AFTER_COPULA = {
    "is_called": (0.88, f"{NAMING}|said to be|classified as"),
    "is_defined": (
        0.92,
        "defined (?:as|to be)|short for|(?:a|the) (?:name|term) (?:for|given|used|that)"
        "|an? (?:type|kind|form|measure|branch) of",
    ),
    "is_a": (0.8, "an?|the|any|one(?! of)|those|when|how|what|our|your|someone|something"),
    "is_made": (
        0.6,
        "characteri[sz]ed|made (?:up )?of|composed|defined|described|used (?:to|for)|caused by"
        "|formed|responsible for|designed to|one of|based on|given by|produced|created"
        "|concerned with|located|intended to|measured|similar to|marked by|seen as"
        "|conceptuali[sz]ed as|premised on|[a-z]+ing (?=[a-z]+ (?:with|of|to|from))",
    ),
    "are_things": (
        0.68,
        f"(?!(?:{'|'.join(sorted(FUNCTION_WORDS))}) )"
        "(?:[a-z’-]+,? ){0,3}(?:[a-z]+(?:s|ion|ment|ity|gy|ce|ght|or|ire)|people)"
        "(?=,? (?:that|which|who|whose|in|of|with|for|to|[a-z]+(?:ed|ing)) )",
    ),
}
_VERBS = {
    "called": (
        0.75,
        f"{NAMING}|(?:we|they) call(?: this| it)?|defines?(?=.{{3,50}} (?:as|to be) )",
    ),
    "refers": (0.92, r'refers? to|stands for|denotes|(?<=["”] )means'),
    "describes": (
        0.62,
        "(?:occurs?|happens|exists|arises) (?:when|if|where)|involves?|describes?|consists? of"
        "|(?:states|holds|says|asserts|proposes|posits|suggests|argues) that|measures|represents"
        "|focuses on|studies|examines|emphasi[sz]es|encompass(?:es)?|deals with"
        "|means(?! (?:of|to|it|you|we|they) )|has to do with"
        "|relies on|explains|results (?:from|when)",
    ),
    "serves": (
        0.45,
        "allows?|lets|provides|specifies|contains|controls|determines|includes?|requires|uses"
        "|occurs?|indicates|stores|holds|enables|gives|employs|believe|results? in|promotes|makes"
        "|(?:regulate|authori[sz]e|guarantee|require|provide|declare|create)[sd]|established"
        "|(?:prohibit|restrict|prevent|protect|allow|grant)(?:s|ed)",
    ),
}
_APPOSITIONS = {
    "which_is": (0.55, f", (?:which (?:is|are|means|refers to) |(?=(?:an?|the) )){_EXPLAINS}"),
    "meaning": (0.6, ",”? (?:meaning|one that|a term|so (?:named|called) because) "),
    "or_doing": (0.5, "(?:, or |—)(?=[a-z]+(?:ing|ion|ce) (?:[a-z]+ )?(?:of|over|from|through) )"),
    "that_is": (0.6, rf"(?:—|--| [-–] |: | \()(?:that is, |i\.e\.,? |(?=(?:an?|the) )){_EXPLAINS}"),
    "whereby": (0.6, "(?:,? |—)(?:whereby|wherein)|, in which|: when "),
    "which_does": (0.44, ", (?:which|who|where) "),
    "things_that": (
        0.55,
        r"(?:,|:|—|, or| \() ?(?=(?:[a-z-]+ ){0,3}(?:[a-z]+s|people|those) (?:that|who|of|which) )",
    ),
    "or_the": (0.7, ", or (?=(?:the|an?) [^,;.]{20})"),
}
_KINDS = _AFTER_COPULA | _VERBS | _APPOSITIONS


def _any_of(kinds: dict[str, tuple[float, str]]) -> str:
    return "|".join(f"(?P<{kind}>{wordings})" for kind, (_, wordings) in kinds.items())


_CUES = (  # three scans, each with a plain start, are quicker than one
    re.compile(f" (?:is|are|was|be) {ADVERB}(?:{_any_of(_AFTER_COPULA)})[ ,]"),
    re.compile(f" (?:{_any_of(_VERBS)})[ ,]"),
    re.compile(f"(?=[,:—-]| [-–(w])(?:{_any_of(_APPOSITIONS)})"),
)
_ABOUT = re.compile(r"(?:In|Under|According to) (?:an? |the )?([^,;.]{4,50}),(?=.{50})")
_ABOUT_CHANCE = 0.45  # In a unitary system, …
_TITLED_SUBJECT = re.compile(
    rf"(?:[^,]{{0,40}}, t|T)he (?:\d{{4}} )?({TITLE})"
    r"(?: \([^()]*\))?(?:, [^,]{3,80},)? [a-z].{40}"
)
_CASE = re.compile(rf"\b(?:[Ii]n|of|case) (?=(?:\S+ ){{1,3}}v\. )({TITLE})(?=.{{60}})")
_JUDGING = re.compile(
    r"(?:an? |the )?(?:very|most|more|good|great|bad|big|best|better|worst|huge|important|key|major"
    r"|main|same|only|first|last|next|latest|real|little|bit|lot|example|result|problem|reason|case"
    r"|way to go|following|default|current|new|second|other|far|much|not|no)\b"
)
_PERSONAL = re.compile(r"\b(?:I|my|me|he said|she said|here|yesterday)\b|\?")
# How a section under a heading speaks of its subject without naming it.
POINTS_BACK = re.compile(r"(?:This|These|With this|It|The|An?) ")


def cues(sentence: str) -> Iterator[Cue]:
    """What the sentence may define."""
    if about := _ABOUT.match(sentence):
        yield Cue([about[1]], _ABOUT_CHANCE)
    if titled := (" v. " in sentence and _CASE.search(sentence)) or _TITLED_SUBJECT.match(sentence):
        yield Cue([titled[1]], _ABOUT_CHANCE, is_title=True)
    for cue in (cue for scan in _CUES for cue in scan.finditer(sentence)):
        kind, rest = cue.lastgroup or "", sentence[cue.end() :]
        chance = _KINDS[kind][0]
        if kind in ("is_called", "called"):
            phrases = following(rest)
            chance *= 0.6 if cue.start() < 25 else 1  # "This is called …" says little by itself
        else:
            phrases, doubt = preceding(sentence[: cue.start()], is_subject=kind not in _APPOSITIONS)
            chance *= doubt * (0.5 if _JUDGING.match(rest) and chance < 0.9 else 1)
            chance *= (0.75 if rest.count(" ") < 3 else 1) * (0.7 if " was " in cue[0] else 1)
        if phrases:
            is_title = bool(ENDS_IN_TITLE.match(phrases[0]))
            yield Cue(phrases, chance * (0.7 if _PERSONAL.search(sentence) else 1), is_title)
