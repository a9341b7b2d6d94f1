"""Languages without a package of their own: simplemma's lemmas, where it has them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from kg_thesaurus.text import frequent
from kg_thesaurus.text.base_language import Language
from kg_thesaurus.text.closed_classes import CLASSES, Classes
from kg_thesaurus.text.lemmas import (
    NO_CORPUS,
    Analysis,
    CorpusUsage,
    as_written,
    is_elision,
    plain_key,
    surface_pos,
)
from kg_thesaurus.text.normalise import fold
from kg_thesaurus.text.parts_of_speech import LAST_CONTENT, PartOfSpeech

_DICTIONARY_NAMES = {"hr": "hbs", "sr": "hbs", "bs": "hbs", "no": "nb", "fil": "tl"}
_CAPITALISING = ("de", "lb")  # every noun has a capital
_COMPOUNDING = ("de", "lb", "nl", "da", "nb", "nn", "no", "sv")
_SHORTEST_HEAD = 4  # letters in the last part of a compound


class Inflected(Language):
    """A `Language` with lemmas from a dictionary, and function words from a list or by frequency.

    With neither, as for an unknown tag, it behaves as the base class.
    """

    def __init__(self, tag: str, fallback: Language) -> None:
        super().__init__(tag, fallback)
        self._primary = primary = tag.partition("-")[0].lower()
        self._borrowed = fallback.cues.function_words
        classes = CLASSES.get(primary, Classes())
        self._infinitives = tuple(classes.infinitives.split())
        articles, determiners, coordinators, links, prepositions, others = (
            frozenset(words.split()) for words in classes[:6]
        )
        determiners |= articles
        if not others:
            common = frequent.zipf(primary).items()
            others = frozenset(w for w, zipf in common if zipf >= (6.1 if len(w) > 3 else 5.7))
        self._own = determiners | coordinators | links | prepositions | others
        if self._own:
            self.cues = replace(
                self.cues,
                function_words=self._own,
                letters=frozenset(word for word in self._own if len(word) == 1),
                determiners=determiners,
                articles=articles,
                coordinators=coordinators | {",", "/"},
                inside_lists=determiners | {'"', "«", "»", "„", "“"},
                name_links=links,
            )

    @cached_property
    def _dictionary(self) -> Mapping[str, str]:
        from simplemma import strategies

        name = _DICTIONARY_NAMES.get(self._primary, self._primary)
        try:
            return strategies.DEFAULT_DICTIONARY_FACTORY.get_dictionary(name)
        except ValueError:  # simplemma lacks the language
            return {}

    def analyse(self, word: str, corpus: CorpusUsage = NO_CORPUS) -> Analysis:
        """The lemma, key and part of speech of a folded word."""
        usage = corpus.of(word)
        if self._own:  # the fallback's words turn up anywhere, but Not and Will are German nouns
            borrowed = word in self._borrowed and not usage.is_name
            function = word in self._own or is_elision(word) or borrowed
            surface = as_written(word, surface_pos(word, usage, self.cues, function=function))
        else:
            surface = super().analyse(word, corpus)
        if surface.pos > LAST_CONTENT or not corpus.lemmatise or word in corpus.protected:
            return surface
        if "-" in word.strip("-"):
            parts = [self.analyse(part, corpus) for part in word.split("-")]
            lemma = f"{word.rpartition('-')[0]}-{parts[-1].lemma}"
            pos = PartOfSpeech.NOUN if parts[-1].pos == PartOfSpeech.NOUN else surface.pos
            return Analysis(lemma, "".join(part.key for part in parts), pos)
        analyse = self._by_capital if self._primary in _CAPITALISING else self._by_context
        lemma, pos = analyse(word, corpus)
        if lemma in self._own:  # a noun that looks like a form of a function word
            lemma = word
        return Analysis(lemma, plain_key(lemma), pos)

    def is_function_word(self, folded: str) -> bool:
        """Whether the word is one of the language's function words, or one of the fallback's."""
        return folded in self._own or folded in self._borrowed or is_elision(folded)

    def is_common_word(self, folded: str) -> bool:
        """Whether the dictionary has the word, and it is written without a capital."""
        if self._primary in _CAPITALISING and (self._entry(folded.capitalize()) or "").istitle():
            return False
        return (self._entry(folded) or "").islower()

    def _entry(self, word: str) -> str | None:
        """The dictionary's lemma, allowing for the letters that folding changes."""
        get = self._dictionary.get
        if word.endswith("σ"):
            word = word[:-1] + "ς"
        return get(word) or (get("ß".join(word.rsplit("ss", 1))) if "ss" in word else None)

    def _compound(self, word: str) -> str | None:
        """The lemma of an unknown compound, from that of its last part."""
        if self._primary in _COMPOUNDING:
            for cut in range(3, len(word) - _SHORTEST_HEAD + 1):
                head = word[cut:].capitalize() if self._primary in _CAPITALISING else word[cut:]
                if (lemma := self._entry(head)) and lemma[0].isupper() == head[0].isupper():
                    return word[:cut] + fold(lemma)
        return None

    def _by_capital(self, word: str, corpus: CorpusUsage) -> tuple[str, PartOfSpeech]:
        usage = corpus.of(word)
        noun, other = self._entry(word.capitalize()), self._entry(word)
        small = usage.capitalised < 0.5 * usage.inner or (not usage.inner and not noun)
        if small and other and other.islower():
            verb = other.endswith(self._infinitives)
            return fold(other), PartOfSpeech.VERB if verb else PartOfSpeech.ADJECTIVE
        if lemma := (noun if noun and not noun.islower() else self._compound(word) or noun):
            return fold(lemma), PartOfSpeech.NOUN
        name = usage.is_name and not other and usage.after_determiner < 0.2 * usage.total
        return _singular(word, corpus), PartOfSpeech.NAME if name else PartOfSpeech.NOUN

    def _by_context(self, word: str, corpus: CorpusUsage) -> tuple[str, PartOfSpeech]:
        if corpus.of(word).is_name:  # Paris is not the plural of pari, but Москвы is Москва
            lemma = self._entry(word.capitalize()) or ""
            return fold(lemma) if lemma.istitle() else word, PartOfSpeech.NAME
        found = self._entry(word) or self._entry(word.capitalize()) or self._compound(word)
        if not found:
            return _singular(word, corpus), PartOfSpeech.NOUN
        lemma = fold(found)
        if lemma.endswith(self._infinitives) and not word.startswith(lemma):
            stem = word.removesuffix("s")  # la commande and les données are not verbs
            both = corpus.of(stem), corpus.of(stem + "s")
            if sum(u.after_determiner for u in both) > 0.15 * sum(u.total for u in both):
                return stem if self._entry(stem) else word, PartOfSpeech.NOUN
            return lemma, PartOfSpeech.VERB
        return lemma, PartOfSpeech.NOUN


def _singular(word: str, corpus: CorpusUsage) -> str:
    """An unknown word without its plural s, if the corpus has it so."""
    plural = len(word) > 3 and word.endswith("s") and not word.endswith("ss")
    return (
        word[:-1]
        if plural and corpus.of(word[:-1]).total >= corpus.of(word).total / 2 > 0
        else word
    )
