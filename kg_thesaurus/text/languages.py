"""The list of languages. Shared code reaches a language only through this module.

To add one, subclass `Language` and `Grammar` in a package of its own, and name it in `_LANGUAGES`.
Importing this module loads no dictionary.
"""

from collections.abc import Iterable
from functools import cache

from kg_thesaurus.text.base_language import Language
from kg_thesaurus.text.english import language as default
from kg_thesaurus.text.grammar import Grammar
from kg_thesaurus.text.inflected import Inflected
from kg_thesaurus.text.japanese import language as segmenter
from kg_thesaurus.text.normalise import CJK

# The `default` module's rules apply before a text's language is known, and to the names and
# quotations that text in any language has. The `segmenter` cuts CJK text into morphemes.
DEFAULT, SEGMENTED = default.TAG, segmenter.TAG
UNDETERMINED = "und"  # the tag of text in a language that was not recognised
_LANGUAGES = {SEGMENTED: segmenter.Japanese, UNDETERMINED: Language}


@cache
def get(tag: str) -> Language:
    """The language for a tag. The region is ignored: `en-GB` is English, and keeps its tag.

    A language that is not listed gets what lemmas and function words the libraries have for it.
    """
    primary = tag.partition("-")[0].lower()
    if primary == DEFAULT:
        return default.English(tag)
    return _LANGUAGES.get(primary, Inflected)(tag, get(DEFAULT))


def grammars(tags: Iterable[str]) -> tuple[Grammar, ...]:
    """The grammars for a corpus with these tags. Any corpus may hold default and CJK text too."""
    return tuple(dict.fromkeys(get(tag).grammar for tag in (DEFAULT, *sorted({*tags}), SEGMENTED)))


def language_of(word: str, otherwise: str = DEFAULT) -> str:
    """The segmented language's tag if the word has kana or kanji, and `otherwise` if not."""
    return SEGMENTED if CJK.search(word) else otherwise
