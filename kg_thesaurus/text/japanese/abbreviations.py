"""Definitions in Japanese sentences."""

import re
from collections.abc import Iterator

from kg_thesaurus.text.abbreviations.model import FormPair, Kind
from kg_thesaurus.text.english import abbreviations as spaced
from kg_thesaurus.text.japanese.language import morphemes_of
from kg_thesaurus.text.japanese.sounds import sounds_like
from kg_thesaurus.text.normalise import CJK

CUES = ("略", "とも表記", "とも書")
LONGEST = 40  # characters of a form

_LETTERS = "々\u3400-\u9fffァ-ヺーA-Za-z0-9"
_NOUNS = rf"[{_LETTERS}]++(?:[・&/.-][{_LETTERS}]++|(?<=[!-~]) [A-Za-z0-9]++)*+"
_RUN = re.compile(_NOUNS)  # it matches backwards too
_LATIN_RUN = re.compile(r"[ -'*-~]+")
_BRACKET = re.compile(r"\(([^()]{2,70})\)")
_QUOTED = re.compile(r"[「『]([^「」『』()、。]{2,40})[」』]$")
_FORM = rf"[「『\"“]?({_NOUNS})[」』\"”]?"
_LABEL = re.compile(
    rf"(?:以下|以後|略称|略して)は?[、,: ]*(?:単に|略して)?{_FORM}"
    r"(?:と(?:いう|いいます|言う|する|します|呼[ぶび]|略|表記|記|称).{0,4}|[、,].*)?"
)
_LONG_FIRST = re.compile(rf"[、,を]?(?:略して|の?略称は)、?{_FORM}(?![のな])")
_SHORT_FIRST = re.compile(rf"(?:とは|は)、?{_FORM}の略(?![\u3400-\u79ef\u79f1-\u9fff])")
_SPELLING = re.compile(rf"(?:は、?|\(){_FORM}とも(?:表記|書[かくき])")
_ACRONYM = re.compile(r"(?=.*[A-Z].*[A-Z])[A-Z][A-Za-z&]?[A-Z&]{1,5}")
_KATAKANA = re.compile("[ァ-ヺー・ ]+")
_KANA = re.compile("[ぁ-ゖァ-ヺー]+")
_TO_KATAKANA = {code: code + 0x60 for code in range(0x3041, 0x3097)}
_REMARKS = ("製", "版", "用", "等", "系", "型")  # made by, edition, for, and the like
_NUMBERED = re.compile(r"\d")


def in_brackets(sentence: str) -> Iterator[FormPair]:
    """The definitions that have one form in brackets after the other."""
    for bracket in _BRACKET.finditer(sentence):
        if not bracket[1][0].isdigit():
            before = sentence[max(0, bracket.start() - 2 * LONGEST) : bracket.start()].rstrip()
            if before and (found := _pair(before, bracket[1].strip())):
                yield found


def stated(sentence: str) -> Iterator[FormPair]:
    """The definitions that are made in words, such as 略して and とも表記する."""
    for cue in _LONG_FIRST.finditer(sentence):
        if found := _labelled(cue[1], sentence[: cue.start()]):
            yield found
    for cue in _SHORT_FIRST.finditer(sentence):
        short = _term(sentence[: cue.start()])
        if short and (found := _labelled(short, cue[1])) and found.kind == Kind.STATED:
            yield found
    for cue in _SPELLING.finditer(sentence):
        usual = _term(sentence[: cue.start()])
        if usual != cue[1] and abs(len(usual) - len(cue[1])) < 3 and set(usual) & set(cue[1]):
            yield FormPair(cue[1], usual, Kind.SPELLING)


def _pair(before: str, inside: str) -> FormPair | None:
    if label := _LABEL.fullmatch(inside):
        return _labelled(label[1], before)
    if inside.isascii() and inside and (latin := _LATIN_RUN.match(before.rstrip("」』")[::-1])):
        return spaced.pair(latin[0][::-1], inside)
    if not (run := _last_run(before.rstrip("」』"))):
        return None
    if _KANA.fullmatch(inside) and "\u3400" <= run[-1] <= "\u9fff":
        return _reading(run, inside)
    if not _RUN.fullmatch(inside):
        return None
    if inside.isascii():
        return _with_latin(inside, before, run)
    if latin := _LATIN_RUN.match(run[::-1]):
        name = latin[0][::-1].strip(" /.-&")
        if _KATAKANA.fullmatch(inside) and not _NUMBERED.search(name) and sounds_like(inside, name):
            return FormPair(inside, name, Kind.TRANSCRIPTION)
        if _ACRONYM.fullmatch(name) and _is_name(inside) and _term(inside) == inside:
            return FormPair(name, inside, Kind.TRANSLATED)
        return None
    if _contracts(inside, run) and _contracts(inside, long := _term(before)):
        return FormPair(inside, long, Kind.CONTRACTION)
    if inside[0] in run and _contracts(short := _term(before), inside) and short[0] == inside[0]:
        return FormPair(short, inside, Kind.CONTRACTION)
    return None


def _with_latin(inside: str, before: str, run: str) -> FormPair | None:
    """Japanese, and then Latin letters in brackets."""
    kana = _KATAKANA.match(run[::-1])
    if kana and sounds_like(spelt := kana[0][::-1].strip("・ "), inside):
        return None if _NUMBERED.search(inside) else FormPair(inside, spelt, Kind.TRANSCRIPTION)
    # What follows a quoted title is its publisher or its broadcaster.
    if _ACRONYM.fullmatch(inside) and before[-1] != "』" and _is_name(long := _term(before)):
        return None if inside in long else FormPair(inside, long, Kind.TRANSLATED)
    return None


def _labelled(short: str, before: str) -> FormPair | None:
    long = _term(before)
    if len(short) < 2 or (len(long) <= len(short) and not short.isascii()) or long in ("", short):
        return None
    if short.isascii() and long.isascii() and (found := spaced.pair(long, short)):
        return found._replace(kind=Kind.STATED)
    if short not in long and _is_within(short, long):
        return FormPair(short, long, Kind.STATED)
    if short[0] in "本同当" or short in long:  # "this company" and a surname hold for one document
        return None
    translated = _ACRONYM.fullmatch(short) and _is_name(long)
    return FormPair(short, long, Kind.STATED if translated else Kind.LABEL)


def _reading(run: str, kana: str) -> FormPair | None:
    wanted, written, read = kana.translate(_TO_KATAKANA), "", ""
    for morpheme in reversed(morphemes_of(run)):
        written, read = morpheme.surface() + written, morpheme.reading_form() + read
        if read == wanted:
            return FormPair(kana, written, Kind.READING)
    return None


def _is_within(short: str, long: str) -> bool:
    rest = iter(long)
    return all(character in rest for character in short)


def _contracts(short: str, long: str) -> bool:
    """Whether one picks characters from the other. A plain part, such as a place, does not."""
    if not 2 <= len(short) <= 0.7 * len(long) or _NUMBERED.search(long):
        return False
    if short in long:
        return long.startswith(short) and bool(_KATAKANA.fullmatch(long)) and "・" not in long
    return _is_within(short, long)


def _is_name(text: str) -> bool:
    """Whether an acronym could stand for it: it is no person, and no remark such as 韓国製."""
    if len(text) < 4 or not CJK.search(text) or _NUMBERED.search(text):
        return False
    last = morphemes_of(text)[-1]
    return last.part_of_speech()[2] != "人名" and last.surface() not in _REMARKS


def _last_run(text: str) -> str:
    run = _RUN.match(text[: -LONGEST - 2 : -1])
    return run[0][::-1] if run and run.end() <= LONGEST else ""


def _term(before: str) -> str:
    """The quotation or the compound noun that the text ends with, without a date before it."""
    if before.endswith(("」", "』")):
        quoted = _QUOTED.search(before)
        return quoted[1].strip() if quoted else ""
    run = _last_run(before)
    if run.isascii():
        return run
    for morpheme in morphemes_of(run):
        major, minor, detail = morpheme.part_of_speech()[:3]
        timely = minor == "数詞" or detail in ("副詞可能", "助数詞可能", "助数詞")
        if not timely and major in ("名詞", "接頭辞", "形状詞"):
            return run[morpheme.begin() :]
    return ""
