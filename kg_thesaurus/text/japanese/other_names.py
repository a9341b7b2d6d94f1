"""The wordings by which Japanese gives a term another name: とも呼ばれる, 別名."""

import re
from collections.abc import Iterator

from kg_thesaurus.text.grammar import Cue

_TERM = "[々\u3400-\u9fffァ-ヺーA-Za-z0-9]{2,20}"
_READING = r"(?:\([^()]*\))?"
_QUOTED = f"[「『]?({_TERM})[」』]?"
_ALSO = "とも(?:いう|言う|いい|言い|呼[ぶびば]|称[すさし]|いわれ[るた]|言われ[るた])"
_LABEL = "(?:別名|別称|通称|異称|旧称|俗称|正式名称)(?:は|を)?[:、 ]?"
_HINT = re.compile("とも[いう言呼称]|別[名称]|[通異旧俗名]称")
_CUES = (
    re.compile(f"{_QUOTED}{_READING}(?:は、?|のことを、?|を|\\(){_QUOTED}{_READING}{_ALSO}"),
    re.compile(f"{_QUOTED}{_READING}(?:は、?|の|、|\\(){_LABEL}{_QUOTED}(?![のな])"),
)
_ALONE = re.compile(
    f"(?:また、?|単に)?(?:{_QUOTED}{_READING}{_ALSO}|{_LABEL}{_QUOTED}{_READING}.{{0,3}}。)"
)
_CHANCE = 0.85


def cues(sentence: str) -> Iterator[Cue]:
    """The other names that the sentence may give."""
    for pattern in _CUES if _HINT.search(sentence) else ():
        yield from (Cue([one[1]], _CHANCE, others=[one[2]]) for one in pattern.finditer(sentence))


def under(term: str, sentence: str) -> Iterator[Cue]:
    """The other name, if any, in the sentence that follows a term of a list or a definition."""
    if found := _ALONE.match(sentence):
        yield Cue([term], _CHANCE, others=[found[1] or found[2]])
