"""The user's word lists, and how they limit the multi-word terms that are found."""

from collections.abc import Iterable, Sequence

import numpy as np

from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.text.lexicon import Lexicon
from kg_thesaurus.text.matching import match
from kg_thesaurus.text.sentences import split_sentences
from kg_thesaurus.text.tokens import tokenise

Pattern = tuple[int, ...]  # of entries


class WordLists:
    """The user's terms, protected terms, variants and stop words, in the corpus's own keys.

    `texts` has the spelling to show for a key, `preferred` maps a variant's key to its preferred
    word's, and `stopped` has the stop words' keys. `phrases` has every multi-word item's pattern.
    """

    def __init__(self, lexicon: Lexicon, settings: WordSettings, pinned: Sequence[str]) -> None:
        self.lexicon = lexicon
        variants = settings.variants
        kept = [*settings.protected, *variants.values(), *settings.terms]
        every = [*kept, *variants, *settings.stop_words, *pinned]
        lines = [" ".join(split_sentences(term, by_line=True)) for term in every]
        self.parts = {
            term: [lexicon.key(token) for token in tokens]
            for term, tokens in zip(every, tokenise(lines, settings.segmentation), strict=True)
        }
        key = {term: "".join(parts) for term, parts in self.parts.items()}
        self.preferred = {key[variant]: key[to] for variant, to in variants.items()}
        shortest_last = sorted(kept, key=lambda term: (len(term), term), reverse=True)
        self.texts = {key[term]: term for term in shortest_last if key[term] not in self.preferred}
        self.texts.update({key[term]: term for term in sorted(variants.values())})
        self.stopped = {key[word] for word in settings.stop_words}
        self.variants = {variant: key[to] for variant, to in sorted(variants.items())}
        term_keys = {self.preferred.get(key[term], key[term]) for term in settings.terms}
        self.terms = {k: self.texts[k] for k in sorted(term_keys, key=self.texts.__getitem__)}
        self.pinned = {key[word] for word in pinned}  # words however rare, but otherwise as found
        own = set(every[: len(every) - len(pinned)])
        self.phrases = [p for term in own for p in self._patterns(term) if len(p) > 1]
        self.pinned_phrases = [p for term in pinned for p in self._patterns(term) if len(p) > 1]

    def _patterns(self, term: str) -> Iterable[Pattern]:
        """The term as its words, and as one hyphenated or closed word."""
        numbers, parts = self.lexicon.numbers, self.parts[term]
        ways = (keys for keys in (parts, ["".join(parts)]) if keys)
        return {tuple(map(numbers.__getitem__, w)) for w in ways if all(k in numbers for k in w)}

    def mentions(self, tokens: np.ndarray, sentences: np.ndarray) -> np.ndarray:
        """Rows of (sentence, term) for each use of a user's term, even inside a longer one."""
        first = {key: number for number, key in enumerate(self.terms)}
        owners: dict[Pattern, int] = {}
        for term, parts in self.parts.items():
            key = "".join(parts)
            if (owner := first.get(self.preferred.get(key, key))) is not None:
                owners.update(dict.fromkeys(self._patterns(term), owner))
        if not owners:
            return np.empty((0, 2), np.int32)
        found = match(tokens, sentences, self.lexicon.entry, list(owners), overlapping=True)
        sentence = np.searchsorted(sentences, found.starts, side="right") - 1
        terms = np.array(list(owners.values()))[found.patterns]
        return np.column_stack([sentence, terms]).astype(np.int32)

    def compatible(self, found: Sequence[Pattern]) -> list[Pattern]:
        """The `found` patterns that would not swallow a word from the user's lists."""
        keys = (*self.texts, *self.preferred, *self.stopped)
        reserved = {self.lexicon.numbers.get(key) for key in keys}
        reserved.update(entry for pattern in self.phrases for entry in (pattern[0], pattern[-1]))
        return [pattern for pattern in found if reserved.isdisjoint(pattern)]
