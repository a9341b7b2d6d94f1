"""The user's word lists, converted to the keys of one corpus's words."""

from collections.abc import Iterable, Sequence
from functools import cache

from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.text.lexicon import Lexicon
from kg_thesaurus.text.sentences import split_sentences
from kg_thesaurus.text.tokens import tokenise

Pattern = tuple[int, ...]  # of entries


class WordLists:
    """The user's terms, protected terms, variants and stop words, in the corpus's own keys.

    `texts` has the spelling to show for a key, `preferred` maps a variant's key to its preferred
    word's, and `stopped` has the stop words' keys. `phrases` has every multi-word item's pattern.
    `keys` has the key of every item, and of the `sought` texts, which change nothing else.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        settings: WordSettings,
        pinned: Sequence[str],
        sought: Sequence[str] = (),
    ) -> None:
        self.lexicon = lexicon
        variants, terms = settings.variants or {}, settings.terms or ()
        stop_words = settings.stop_words or ()
        kept = [*(settings.protected or ()), *variants.values(), *terms]
        every = [*kept, *variants, *stop_words, *pinned]
        texts = list(dict.fromkeys([*every, *sought]))
        lines = [" ".join(split_sentences(term, by_line=True)) for term in texts]
        key_of = cache(lexicon.key)
        self.parts = {
            term: list(map(key_of, tokens))
            for term, tokens in zip(texts, tokenise(lines, settings.segmentation), strict=True)
        }
        self.keys = key = {term: "".join(parts) for term, parts in self.parts.items()}
        self.preferred = {key[variant]: key[to] for variant, to in variants.items()}
        shortest_last = sorted(kept, key=lambda term: (len(term), term), reverse=True)
        self.texts = {key[term]: term for term in shortest_last if key[term] not in self.preferred}
        self.texts.update({key[term]: term for term in sorted(variants.values())})
        self.stopped = {key[word] for word in stop_words}
        self.variants = {variant: key[to] for variant, to in sorted(variants.items())}
        term_keys = {self.preferred.get(key[term], key[term]) for term in terms}
        self.terms = {k: self.texts[k] for k in sorted(term_keys, key=self.texts.__getitem__)}
        self.pinned = {key[word] for word in pinned}  # words however rare, but otherwise as found
        self.phrases = [p for term in every for p in self._patterns(term) if len(p) > 1]

    def _patterns(self, term: str) -> Iterable[Pattern]:
        """The term as its words, and as one hyphenated or closed word."""
        numbers, parts = self.lexicon.numbers, self.parts[term]
        ways = (keys for keys in (parts, ["".join(parts)]) if keys)
        return {tuple(map(numbers.__getitem__, w)) for w in ways if all(k in numbers for k in w)}
