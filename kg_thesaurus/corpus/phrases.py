"""Give each token of a corpus its role in a noun phrase, and choose the multi-word terms."""

from collections.abc import Collection
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.corpus.stream import Stream
from kg_thesaurus.terms.candidates import SAMPLE, Phrases, Role, find_candidates
from kg_thesaurus.text import languages
from kg_thesaurus.text.grammar import WordClass, words_of
from kg_thesaurus.text.lexicon import Lexicon
from kg_thesaurus.text.parts_of_speech import LAST_CONTENT, PartOfSpeech, Tag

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


class Sample(NamedTuple):
    """The first tokens of a corpus, and their tags. Only the types that are `tagged` have any."""

    tokens: np.ndarray
    sentences: np.ndarray
    tags: np.ndarray
    tagged: np.ndarray


def tag_sample(stream: Stream, lexicon: Lexicon, workers: Workers) -> Sample:
    """Tag the words that are, or may be, content words, in each language that has a tagger."""
    sentences = stream.sentences[: np.searchsorted(stream.sentences, SAMPLE) + 1]
    tokens = stream.tokens[: sentences[-1]]
    ambiguous = _among(lexicon, words_of(lexicon.grammars, WordClass.ALSO_NOUN))[lexicon.entry]
    tags, tagged = np.zeros(len(tokens), np.int8), np.zeros(len(ambiguous), bool)
    for tag, types in lexicon.taggable.items():
        if (wanted := types & ((lexicon.type_pos <= LAST_CONTENT) | ambiguous)).any():
            own = languages.get(tag).grammar.tag(
                lexicon.written, tokens, sentences, wanted, workers
            )
            tags = np.where(wanted[tokens], own, tags) if tagged.any() else own
            tagged |= wanted
    return Sample(tokens, sentences, tags, tagged)


class Tagged:
    """A sample with a role for each token, and what they show about each entry.

    `pos` is each entry's usual part of speech, `nominal` the share of its uses as a noun or a name,
    `alone` the share in which it is a whole noun phrase, and `counted` the share after a number.
    `verbal` is the share as a verb, where it has no capital. `titled` marks those that often follow
    a title such as Mr. `before_verb` is the share before a light verb.
    """

    def __init__(
        self, sample: Sample, repeats: np.ndarray, lexicon: Lexicon, stopped: Collection[str]
    ) -> None:
        self.lexicon, self.sentences, self.pos = lexicon, sample.sentences, lexicon.pos.copy()
        roles = np.repeat(_roles_by_type(lexicon)[:, None], len(Tag), axis=1)  # types by tags
        tallies = _count_tags(sample.tokens, sample.tags, len(roles))[sample.tagged]
        small = np.array(
            [word.islower() for word in compress(lexicon.written, sample.tagged)], bool
        )
        entries, size = lexicon.entry[sample.tagged][small], len(self.pos)
        total = np.bincount(entries, tallies[small].sum(axis=1), size)
        self.verbal = np.bincount(entries, tallies[small, Tag.VERB], size) / np.maximum(total, 1)
        roles[sample.tagged] = self._use_tags(lexicon.entry[sample.tagged], tallies)
        roles[_among(lexicon, stopped)[lexicon.entry]] = Role.NONE
        self.entries, self.roles = _assign(
            sample.tokens, sample.tags, repeats, lexicon.entry, roles
        )

        titles = _among(lexicon, words_of(lexicon.grammars, WordClass.TITLE))
        point = lexicon.numbers.get(".", -1)
        light = _among(lexicon, words_of(lexicon.grammars, WordClass.LIGHT_VERB))
        uses = _count_uses(self.entries, self.roles, repeats, titles, light, point).T
        self.counts, self.titled = uses[0].copy(), uses[1] > TITLED_SHARE * uses[0]
        shares = uses[2:] / np.maximum(self.counts, 1)
        self.nominal, self.alone, self.counted, self.before_verb = shares

    def _use_tags(self, entries: np.ndarray, tallies: np.ndarray) -> np.ndarray:
        """Correct `pos` by the tagger's votes, and return a table of roles, types by tags.

        `tallies` counts each type's tags. Names are told by the corpus's capitals, not by tags.
        """
        is_name = self.pos == PartOfSpeech.NAME
        # A form that is mostly an adjective is one wherever it seems a verb: "left" in medicine.
        adjectives = tallies[:, Tag.ADJECTIVE] > ADJECTIVE_SHARE * tallies.sum(axis=1)
        meant = np.tile(np.array(list(Tag), np.int8), (len(entries), 1))
        meant[:, Tag.NAME], meant[adjectives, Tag.VERB] = Tag.NOUN, Tag.ADJECTIVE
        cells = entries[:, None] * np.int64(len(Tag)) + meant
        votes = np.bincount(cells.ravel(), tallies.ravel(), len(self.pos) * len(Tag))
        votes = votes.reshape(-1, len(Tag))
        nouns = votes[:, Tag.NOUN] > NOUN_SHARE * votes.sum(axis=1)
        votes = votes[:, : Tag.OTHER]
        changed = votes.any(axis=1) & (self.pos <= LAST_CONTENT) & ~is_name
        self.pos[changed] = votes[changed].argmax(axis=1)
        nouns &= _among(self.lexicon, words_of(self.lexicon.grammars, WordClass.ALSO_NOUN))
        self.pos[nouns] = PartOfSpeech.NOUN
        roles = _ROLE_OF_TAG[meant]
        return np.where(is_name[entries, None] & (roles != Role.MODIFIER), Role.NAME, roles)

    def phrases(self, least: int, workers: Workers) -> tuple[Phrases, np.ndarray]:
        """The multi-word terms, and how strongly the parts of each attract one another."""
        lexicon = self.lexicon
        found = find_candidates(
            self.entries, self.roles, self.sentences, lexicon.is_segmented, least, workers
        )
        seen = dict(zip(found.patterns, found.tagged.tolist(), strict=True))
        parts = list(set(chain.from_iterable(found.patterns)))
        seen.update(zip(zip(parts), self.counts[parts].tolist(), strict=True))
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
        tagged = lexicon.is_segmented.copy()
        for types in lexicon.taggable.values():
            tagged[lexicon.entry[types]] = True
        needed = np.where(linked, LINKED_COHESION, COHESION)
        unnamed = 2 * found.named <= found.tagged
        vague = {lexicon.key(word) for word in words_of(lexicon.grammars, WordClass.VAGUE)}
        firsts = [pattern[0] for pattern in found.patterns]
        needed[unnamed & _among(lexicon, vague)[firsts]] = VAGUE_COHESION
        kept = cohesion >= np.where(tagged[heads], needed, UNTAGGED_COHESION)
        kept &= ~(linked & lexicon.is_segmented[heads]) | ~unnamed
        patterns = [pattern for pattern, good in zip(found.patterns, kept, strict=True) if good]
        return Phrases(patterns, *(column[kept] for column in found[1:])), cohesion[kept]


def _among(lexicon: Lexicon, keys: Collection[str]) -> np.ndarray:
    """A mask of the entries that have one of these keys."""
    chosen = np.zeros(len(lexicon.keys), bool)
    chosen[[lexicon.numbers[key] for key in keys if key in lexicon.numbers]] = True
    return chosen


def _roles_by_type(lexicon: Lexicon) -> np.ndarray:
    by_pos = np.array([_ROLE_OF_POS.get(pos, Role.NONE) for pos in PartOfSpeech], np.int8)
    roles = by_pos[lexicon.type_pos]
    cues = (languages.get(tag).cues for tag in {lexicon.language.tag, *lexicon.entry_language})
    links = _among(lexicon, [word for own in cues for word in own.name_links | own.clitics])
    roles[links[lexicon.entry] & (roles == Role.NONE)] = Role.LINK
    return roles


@kernel
def _count_tags(tokens: np.ndarray, tags: np.ndarray, types: int) -> np.ndarray:
    counts = np.zeros((types, len(_ROLE_OF_TAG)), np.int32)
    for i in range(len(tokens)):
        counts[tokens[i], tags[i]] += 1
    return counts


@kernel
def _assign(
    tokens: np.ndarray, tags: np.ndarray, repeats: np.ndarray, entry: np.ndarray, table: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each token's entry and role. Repeated text has no role."""
    entries, roles = np.empty(len(tokens), np.int32), np.empty(len(tokens), np.int8)
    for i in range(len(tokens)):
        entries[i] = entry[tokens[i]]
        roles[i] = np.int8(Role.NONE) if repeats[i] else table[tokens[i], tags[i]]
    return entries, roles


@kernel
def _count_uses(
    entries: np.ndarray,
    roles: np.ndarray,
    repeats: np.ndarray,
    titles: np.ndarray,
    light: np.ndarray,
    point: int,
) -> np.ndarray:
    """By entry: its uses, those after a title, and then those of each share that Tagged lists."""
    counts, none = np.zeros((len(titles), 6), np.int64), np.int8(Role.NONE)
    for i, entry in enumerate(entries):
        before, after = roles[i - 1] if i else none, roles[i + 1] if i + 1 < len(roles) else none
        noun, following = roles[i] <= Role.NAME, entries[min(i + 1, len(entries) - 1)]
        counts[entry, 0] += not repeats[i]
        counts[entry, 2] += noun
        counts[entry, 3] += noun & (before > Role.MODIFIER) & (after > Role.MODIFIER)
        counts[entry, 4] += noun & (before == Role.NUMERAL)
        counts[entry, 5] += noun & light[following]
        if titles[entry] and i + 2 < len(entries):
            counts[entries[i + 1 + (following == point)], 1] += 1
    return counts
