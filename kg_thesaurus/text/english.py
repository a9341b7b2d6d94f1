"""English function words, lemmas and spelling variants."""

import re
from collections.abc import Callable
from functools import cache


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("a an")
DETERMINERS = ARTICLES | _words("the its his her their our my your 's every")
PREPOSITIONS = _words("""
    about above across against along among amongst around as at behind below beneath beside
    between beyond by despite during except for from in inside into like near of on onto outside
    over per through throughout toward towards under unlike upon via with within without
""")
FUNCTION_WORDS = (
    DETERMINERS
    | PREPOSITIONS
    | _words("""
    to up down out off after before since until till away back
    i me mine myself we us ours ourselves you yours yourself yourselves he him himself she hers
    herself it itself they them theirs themselves one ones someone anyone everyone somebody
    anybody everybody nobody something anything everything nothing
    this that these those who whom whose which what whatever whichever whoever where wherever when
    whenever why how whether whereas whereby wherein while whilst
    and or but nor so yet if then else than because although though unless however therefore thus
    hence otherwise instead rather moreover furthermore nevertheless anyway
    am is are was were be been being do does did doing done have has had having
    can cannot could may might must shall should will would ought
    get gets got getting gotten
    no not none neither either both each all any some such same other others another own
    few fewer less least many much more most several enough lot lots
    also too very quite just only even still already again ever never always often sometimes
    usually almost here there now once well really actually perhaps maybe yes
    two three four five six seven eight nine ten
    e.g. i.e. eg ie etc vs cf et al mr mrs ms dr
""")
)
_CONTRACTION = re.compile(r"[a-z]+(?:n't|'(?:m|re|ve|ll|d))")

# British spellings meet American ones. The result is only an identity and is never shown.
_SPELLINGS = {"our": "or", "is": "iz", "ys": "yz", "tre": "ter", "ogue": "og", "ence": "ense"}
_BRITISH = re.compile(
    r"(?<=[a-z]{3})our(?=(?:ite|able|ful|less|hood|ing|er|al)?$)"
    r"|(?<=[a-z]{4})is(?=(?:e|er|ation|ational)$)|(?<=[a-z]{2}l)ys(?=er?$)"
    r"|(?<=[a-z]{2})tre$|(?<=[a-z]{4})ogue$|(?<=[a-z]{2}[fc])ence$"
)


def is_function_word(folded: str) -> bool:
    return folded in FUNCTION_WORDS or ("'" in folded and bool(_CONTRACTION.fullmatch(folded)))


def one_spelling(lemma: str) -> str:
    if "our" in lemma or "is" in lemma or lemma.endswith(("e", "ser")):
        return _BRITISH.sub(lambda match: _SPELLINGS[match[0]], lemma)
    return lemma


@cache
def _dictionary() -> Callable[[str], str | None]:
    from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY

    return DEFAULT_DICTIONARY_FACTORY.get_dictionary("en").get


def dictionary_lemma(folded: str) -> str | None:
    """The lemma of a common word; None for a name or an unknown word."""
    lemma = _dictionary()(folded)
    return lemma if lemma and lemma.islower() else None
