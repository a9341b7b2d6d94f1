"""Find multi-word terms: noun phrases and names, and Japanese noun compounds.

A run of words is a term when it is frequent, its parts attract each other, and it stands by itself
where a noun phrase can.
"""

import numpy as np

from kg_thesaurus.text import languages
from kg_thesaurus.text.lexicon import Lexicon
from kg_thesaurus.text.parts_of_speech import PartOfSpeech

LONGEST = 5
SAMPLE = 30_000_000  # tokens. Documents are in the order of their hashes, so this is a fair sample
COHESION = 0.4  # the least normalised PMI across a term's weakest joint


def find_phrases(
    tokens: np.ndarray, sentences: np.ndarray, repeats: np.ndarray, lexicon: Lexicon, least: int
) -> list[tuple[int, ...]]:
    """Sequences of entries, each seen at least `least` times outside repeated text."""
    sentences = sentences[: np.searchsorted(sentences, SAMPLE) + 1]
    tokens = tokens[: sentences[-1]]
    entries = lexicon.entry[tokens]
    linking = [w for own in languages.in_corpus(lexicon.language.tag) for w in own.cues.name_links]
    links = np.isin(np.arange(len(lexicon.keys)), [lexicon.numbers.get(w, -1) for w in linking])
    inflected = np.isin(
        lexicon.type_pos, (PartOfSpeech.VERB, PartOfSpeech.ADVERB, PartOfSpeech.ADJECTIVE)
    )
    nominal = (lexicon.pos <= PartOfSpeech.SUFFIX)[lexicon.entry] & (
        lexicon.type_pos <= PartOfSpeech.SUFFIX
    )
    nominal &= ~(inflected & lexicon.is_japanese[lexicon.entry])
    nominal &= lexicon.type_pos != PartOfSpeech.ADVERB
    member = (nominal | links[lexicon.entry])[tokens] & ~repeats[: len(tokens)]
    initial = np.zeros(len(tokens) + 1, bool)
    initial[sentences] = True
    # joins[i]: token i can continue a term that holds token i - 1.
    joins = np.concatenate([[False], member[1:] & member[:-1], [False]]) & ~initial

    # Level by level, a run is counted only where both of its shorter parts are frequent.
    singles = np.bincount(entries[member], minlength=len(lexicon.keys))
    total = max(1, int(singles.sum()))
    starts = np.flatnonzero(member & (singles >= least)[entries])
    runs = entries[starts].astype(np.int64)
    counts_at = [np.where(member, singles.astype(np.int32)[entries], 0)]
    judge = _Judge(tokens, entries, initial, joins, links, lexicon)
    found: list[tuple[int, ...]] = []
    for length in range(2, LONGEST + 1):
        keep = joins[starts + length - 1]
        keep[keep] = counts_at[-1][starts[keep] + 1] >= least
        starts = starts[keep]
        codes = runs[keep] * len(singles) + entries[starts + length - 1]
        _, runs, counts = np.unique(codes, return_inverse=True, return_counts=True)
        keep = counts[runs] >= least
        starts, runs = starts[keep], runs[keep]
        counts_at.append(np.zeros(len(tokens), np.int32))
        counts_at[-1][starts] = counts[runs]
        _, first, runs = np.unique(runs, return_index=True, return_inverse=True)
        example = starts[first]
        seen = counts_at[-1][example].astype(float)
        chance = np.max(
            [
                counts_at[cut - 1][example] / total * counts_at[length - cut - 1][example + cut]
                for cut in range(1, length)
            ],
            axis=0,
        )
        cohesion = np.log(seen / chance) / np.log((total + 1) / seen)
        good = (cohesion >= COHESION) & judge.is_term(starts, runs, example, length)
        found += map(tuple, entries[example[good, None] + np.arange(length)].tolist())
    return found


class _Judge:
    """Tells, from the words around a run, whether it is a whole noun phrase."""

    def __init__(
        self,
        tokens: np.ndarray,
        entries: np.ndarray,
        initial: np.ndarray,
        joins: np.ndarray,
        links: np.ndarray,
        lexicon: Lexicon,
    ) -> None:
        self.tokens, self.entries, self.initial, self.joins = tokens, entries, initial, joins
        self.links, self.lexicon = links, lexicon
        self.capital = np.array([word[:1].isupper() for word in lexicon.written], bool)
        cues = lexicon.language.cues
        self.gerund = np.array(
            [word.endswith(cues.gerund_endings) for word in lexicon.written], bool
        )
        self.opens = lexicon.pos == PartOfSpeech.FUNCTION
        if (openers := cues.phrase_openers) is not None:
            self.opens = np.array([key in openers for key in lexicon.keys]) | lexicon.is_japanese

    def is_term(
        self, starts: np.ndarray, runs: np.ndarray, example: np.ndarray, length: int
    ) -> np.ndarray:
        def share(flags: np.ndarray) -> np.ndarray:
            return np.bincount(runs, flags, len(example)) / np.bincount(runs)

        lexicon, entries = self.lexicon, self.entries
        parts = entries[example[:, None] + np.arange(length)]
        head, tail = self.tokens[starts], self.tokens[starts + length - 1]
        after = np.minimum(starts + length, len(entries) - 1)
        goes_on = self.joins[starts + length] & ~self.links[entries[after]]
        continues = self.joins[starts] & ~self.links[entries[starts - 1]]
        whole = ~self.links[parts[:, 0]] & ~self.links[parts[:, -1]]
        whole &= share(lexicon.type_pos[head] == PartOfSpeech.SUFFIX) < 0.5
        whole &= share(lexicon.type_pos[tail] == PartOfSpeech.PREFIX) < 0.5
        whole &= (parts[:, :-1] != parts[:, 1:]).all(axis=1)

        named = ~(goes_on & self.capital[self.tokens[after]])
        named &= ~(continues & self.capital[self.tokens[starts - 1]] & ~self.initial[starts - 1])
        for place in range(length):
            named &= self.capital[self.tokens[starts + place]] | self.links[entries[starts + place]]
        opened = self.initial[starts] | self.opens[entries[starts - 1]]
        verbal = (
            np.isin(lexicon.type_pos[tail], (PartOfSpeech.VERB, PartOfSpeech.ADJECTIVE))
            & ~self.gerund[tail]
        )
        linked = self.links[parts].any(axis=1)
        phrase = ~linked & (share(opened) > 0.45) & (share(goes_on) < 0.7) & (share(verbal) < 0.2)

        # A Japanese compound is the whole of its run of nouns; ・ joins only the parts of a name.
        compound = share(~goes_on & ~continues) > 0.3
        katakana = np.array([key[:1] >= "ァ" and key[:1] <= "ー" for key in lexicon.keys], bool)
        person = katakana[parts].all(axis=1) & (lexicon.pos[parts] == PartOfSpeech.NAME).any(axis=1)
        compound &= ~linked | person
        spaced = phrase | (share(named) > 0.6)
        return whole & np.where(lexicon.is_japanese[parts].any(axis=1), compound, spaced)
