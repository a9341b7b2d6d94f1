"""The wordings by which Japanese defines a term: とは, のことである, と呼ぶ."""

import re
from collections.abc import Iterator

from kg_thesaurus.text.grammar import Cue

_TERM = r"[^\s、。「」『』()はをがにでへも]{1,24}?"
_TOPIC = re.compile(
    rf"[「『]?(?P<term>{_TERM})[」』]? ?(?P<reading>\([^()]*(?:\([^()]*\)[^()]*)*\))? ?"
    r"(?P<marker>というのは|とは|は)(?P<comma>[、,])?(?=.{6})"
)
_NAMED = re.compile(
    rf"(?:を|は)、?[「『]?(?P<term>{_TERM})[」』]?(?:\([^()]*\))?"
    r"と(?:いう|言う|いいます|呼ぶ|呼びます|呼ばれる|呼んでいる|称する)。?$"
)
_CLASSIFYING = re.compile(
    r"(?:のこと|総称|名称|呼称|略称?|一種|一つ|ひとつ|用語)(?:である|です|だ|をいう|を言う)?。$"
    r"|を(?:いう|言う|いいます|指す|さす|指します|意味する|意味します)。$"
)
_READING = re.compile(r"\( ?(?:[ぁ-ゖァ-ヿ]{2}|英|[A-Za-z]{2})")
_EQUATING = re.compile(
    r"(?:である|です|[^ぁ-ゖ?!])。$"
)  # a copula, or a noun that ends the sentence
_COMPARING = re.compile("[^、]{0,8}(?:異な|違|別|関係|対照|限ら|言え|いえ|思)")  # とは異なる
POINTS_BACK = re.compile("この|これ")


def cues(sentence: str) -> Iterator[Cue]:
    """What the sentence may define."""
    if "は" in sentence[:150] and (topic := _TOPIC.match(sentence)):
        is_defining = topic["marker"] != "は" and not _COMPARING.match(sentence, topic.end())
        classifies = _CLASSIFYING.search(sentence[-16:])
        if classifies or _EQUATING.search(sentence[-5:]):
            signs = is_defining + bool(_READING.match(topic["reading"] or ""))
            if signs or classifies:
                yield Cue([topic["term"]], (0.94 if classifies else 0.9) if signs else 0.6)
            elif topic["comma"]:
                yield Cue([topic["term"]], 0.35)
    if "と" in sentence[-9:] and (named := _NAMED.search(sentence)) and named.start() > 8:
        yield Cue([named["term"]], 0.75 if named[0][0] == "を" else 0.5)
