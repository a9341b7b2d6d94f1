"""Give each token of a corpus its role in a noun phrase, and choose the multi-word terms."""

from collections.abc import Collection

import numpy as np

from kg_thesaurus.corpus.stream import Stream
from kg_thesaurus.terms.candidates import SAMPLE, Candidates, Role, find_candidates
from kg_thesaurus.text import homographs, languages, tagging
from kg_thesaurus.text.english import ALSO_NOUNS, TITLES, VAGUE_MODIFIERS
from kg_thesaurus.text.lexicon import Lexicon
from kg_thesaurus.text.parts_of_speech import LAST_CONTENT, PartOfSpeech

# The least normalised PMI across a term's weakest joint: in general; with a link inside; and in a
# language without a tagger, where any content word may be taken for a noun.
COHESION, LINKED_COHESION, UNTAGGED_COHESION = 0.0, 0.25, 0.45
VAGUE_COHESION = 0.4  # after a word such as "new": enough for "first aid", not for "new table"
ADJECTIVE_SHARE = 0.4
TITLED_SHARE = 0.1
NOUN_SHARE = 0.15  # a function word such as "well" is a word if it is a noun this often
_ROLE_OF_TAG = np.array(
    [Role.NOUN, Role.NAME, Role.NONE, Role.MODIFIER, Role.NONE, Role.NONE], np.int8
)
_ROLE_OF_POS = {
    PartOfSpeech.NOUN: Role.NOUN,
    PartOfSpeech.NAME: Role.NAME,
    PartOfSpeech.PREFIX: Role.MODIFIER,
    PartOfSpeech.SUFFIX: Role.SUFFIX,
    PartOfSpeech.NUMBER: Role.NUMERAL,
}


class Tagged:
    """The first tokens of a corpus, with a role for each, and what they show about each entry.

    `pos` is each entry's usual part of speech, `nominal` the share of its uses as a noun or a name,
    `alone` the share in which it is a whole noun phrase, and `counted` the share after a number.
    `titled` marks those that often follow a title such as Mr.
    """

    def __init__(
        self, stream: Stream, repeats: np.ndarray, lexicon: Lexicon, stopped: Collection[str]
    ) -> None:
        self.lexicon = lexicon
        self.sentences = stream.sentences[: np.searchsorted(stream.sentences, SAMPLE) + 1]
        tokens = stream.tokens[: self.sentences[-1]]
        self.entries, size = lexicon.entry[tokens], len(lexicon.keys)
        self.roles = _roles_by_type(lexicon)[tokens]
        self.pos = lexicon.pos.copy()
        self._ambiguous = np.zeros(size, bool)
        self._ambiguous[[lexicon.numbers[w] for w in ALSO_NOUNS if w in lexicon.numbers]] = True
        english = lexicon.is_english & (
            (lexicon.type_pos <= LAST_CONTENT) | self._ambiguous[lexicon.entry]
        )
        if english.any():
            chosen = np.flatnonzero(english[tokens])
            tags = tagging.tag(lexicon.written, tokens, self.sentences)
            tags[homographs.nouns(lexicon.written, tokens, self.sentences, tags)] = tagging.Tag.NOUN
            self._use_tags(chosen, tokens[chosen], tags[chosen])
        stop = np.zeros(size, bool)
        stop[[lexicon.numbers[key] for key in stopped if key in lexicon.numbers]] = True
        self.roles[stop[self.entries] | repeats[: len(tokens)]] = Role.NONE

        self.counts = np.bincount(self.entries[~repeats[: len(tokens)]], minlength=size)
        titles = np.flatnonzero(
            np.isin(self.entries[:-2], [lexicon.numbers.get(w, -1) for w in TITLES])
        )
        after = titles + 1 + (self.entries[titles + 1] == lexicon.numbers.get(".", -1))
        self.titled = np.bincount(self.entries[after], minlength=size) > TITLED_SHARE * self.counts
        noun = self.roles <= Role.NAME
        inside = np.pad(self.roles <= Role.MODIFIER, 1)
        numeral = np.pad(self.roles[:-1] == Role.NUMERAL, (1, 0))
        self.nominal, self.alone, self.counted = (
            np.bincount(self.entries[uses], minlength=size) / np.maximum(self.counts, 1)
            for uses in (noun, noun & ~inside[:-2] & ~inside[2:], noun & numeral)
        )

    def _use_tags(self, places: np.ndarray, types: np.ndarray, tags: np.ndarray) -> None:
        """The tagger's classes are the content parts of speech.

        The corpus's capitals tell names.
        """
        entries, classes = self.entries[places], len(tagging.Tag)
        is_name = self.pos == PartOfSpeech.NAME
        tags = np.where(tags == tagging.Tag.NAME, tagging.Tag.NOUN, tags)
        # A form that is mostly an adjective is one wherever it seems a verb: "left" in medicine.
        adjectives = np.bincount(
            types, tags == tagging.Tag.ADJECTIVE
        ) > ADJECTIVE_SHARE * np.bincount(types)
        tags[(tags == tagging.Tag.VERB) & adjectives[types]] = tagging.Tag.ADJECTIVE
        roles = _ROLE_OF_TAG[tags]
        self.roles[places] = np.where(is_name[entries] & (roles != Role.MODIFIER), Role.NAME, roles)
        votes = np.bincount(entries * np.int64(classes) + tags, minlength=len(self.pos) * classes)
        votes = votes.reshape(-1, classes)
        nouns = self._ambiguous & (votes[:, tagging.Tag.NOUN] > NOUN_SHARE * votes.sum(axis=1))
        votes = votes[:, : tagging.Tag.OTHER]
        usual = votes.argmax(axis=1)
        changed = votes.any(axis=1) & (self.pos <= LAST_CONTENT) & ~is_name
        self.pos[changed] = usual[changed]
        self.pos[nouns] = PartOfSpeech.NOUN

    def phrases(self, least: int) -> tuple[Candidates, np.ndarray]:
        """The multi-word terms, and how strongly the parts of each attract one another."""
        lexicon = self.lexicon
        found = find_candidates(
            self.entries, self.roles, self.sentences, lexicon.is_japanese, least
        )
        seen = dict(zip(found.patterns, found.tagged.tolist(), strict=True))
        seen.update(((entry,), count) for entry, count in enumerate(self.counts.tolist()))
        total = max(2, int(self.counts.sum()))

        def chance(pattern: tuple[int, ...], linked: bool) -> float:
            own = seen[pattern]
            ends = (
                (pattern[:cut], pattern[cut + linked :]) for cut in range(1, len(pattern) - linked)
            )
            return max(seen.get(left, own) * seen.get(right, own) for left, right in ends) / total

        linked = found.linked > 0
        expected = np.array(list(map(chance, found.patterns, linked.tolist())))
        cohesion = np.log(found.tagged / expected) / np.log((total + 1) / found.tagged)
        heads = np.array([pattern[-1] for pattern in found.patterns], int)
        tagged = lexicon.is_japanese.copy()
        tagged[lexicon.entry[lexicon.is_english]] = True
        needed = np.where(linked, LINKED_COHESION, COHESION)
        unnamed = 2 * found.named <= found.tagged
        vague = {lexicon.key(word) for word in VAGUE_MODIFIERS}
        needed[unnamed & np.array([lexicon.keys[p[0]] in vague for p in found.patterns], bool)] = (
            VAGUE_COHESION
        )
        kept = cohesion >= np.where(tagged[heads], needed, UNTAGGED_COHESION)
        kept &= ~(linked & lexicon.is_japanese[heads]) | ~unnamed
        patterns = [pattern for pattern, good in zip(found.patterns, kept, strict=True) if good]
        return Candidates(patterns, *(column[kept] for column in found[1:])), cohesion[kept]


def _roles_by_type(lexicon: Lexicon) -> np.ndarray:
    by_pos = np.array([_ROLE_OF_POS.get(pos, Role.NONE) for pos in PartOfSpeech], np.int8)
    roles = by_pos[lexicon.type_pos]
    for tag in {lexicon.language.tag, *lexicon.entry_language}:
        cues = languages.get(tag).cues
        links = [lexicon.numbers.get(word, -1) for word in cues.name_links | cues.clitics]
        roles[np.isin(lexicon.entry, links) & (roles == Role.NONE)] = Role.LINK
    return roles
