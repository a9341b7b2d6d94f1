"""Aozora Bunko's notation in plain text."""

import re

_AOZORA = re.compile(r"［＃|｜[^《\n]{1,30}《|《》：ルビ")
_AOZORA_NOTATION = re.compile(
    r"""^-{20,}\n【テキスト中に現れる記号について】(?s:.*?)^-{20,}$
    | ^底本：(?s:.{,2000}?)(?:\Z|ボランティアの皆さんです。)
    | ※?［＃(?:[^［］\n]|［[^［］\n]*］)*］ | 《[^《》\n]*》 | ｜""",
    re.MULTILINE | re.VERBOSE,
)
_READING = re.compile(r"《(?<=[々\u3400-\u9fff]《)[ぁ-ゖー]+》")


def without_readings(text: str) -> str:
    """Plain text without the ruby, notes, legend and colophon of Aozora Bunko's notation.

    Elsewhere 《》 may hold a title, so only hiragana after a kanji is taken for a reading.
    """
    if "《" not in text and "［" not in text:
        return text
    return (_AOZORA_NOTATION if _AOZORA.search(text) else _READING).sub("", text)
