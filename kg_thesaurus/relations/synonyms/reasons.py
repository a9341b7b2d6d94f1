"""Say why two terms are proposed as synonyms or as opposites."""

from collections.abc import Iterator

import numpy as np

from kg_thesaurus.relations.inputs import RelationInputs
from kg_thesaurus.relations.synonyms.features import SynonymCandidates
from kg_thesaurus.relations.synonyms.hints import Hints
from kg_thesaurus.relations.synonyms.pairs import decode

# For synonyms and for opposites: what each feature says, the weightiest first.
_SAID = (
    {
        "alias_whole": "the text gives one as another name for the other",
        "bracketed": "one follows the other in brackets",
        "same_whole_short_form": "they have the same abbreviation",
        "clipped": "one is the other cut short",
        "in_group": "{dictionary} groups them",
        "wordnet_same": "WordNet has them as synonyms",
        "wordnet_akin": "WordNet links them",
    },
    {
        "negated": "one is the other with a negating prefix",
        "opposed": "they have affixes of opposite meaning",
        "wordnet_opposite": "WordNet has them as opposites",
        "contrasted": "the text contrasts them",
        "alternative": "the text gives them as alternatives",
    },
)
_SHOWN_BY = (("bracketed",), ("contrasted", "alternative", "listed"))


def reasons(
    inputs: RelationInputs,
    pool: SynonymCandidates,
    hints: Hints,
    rows: np.ndarray,
    is_opposite: np.ndarray,
) -> Iterator[tuple[str, int]]:
    """For each of these candidates: the reason, and a sentence that shows it or -1."""
    corpus, pairs = inputs.corpus, pool.pairs[rows]
    sentences = np.where(is_opposite, -1, hints.aliases.sentence(pairs))
    for kind, patterns in enumerate(_SHOWN_BY):
        for pattern in patterns:
            wanted = (sentences < 0) & (is_opposite == kind)
            sentences[wanted] = hints.seen[pattern].sentence(pairs[wanted])
    clauses: list[list[str]] = [[] for _ in rows]
    for kind, said in enumerate(_SAID):
        for name in (name for name in said if name in pool.features):
            for place in np.flatnonzero((pool.features[name][rows] > 0) & (is_opposite == kind)):
                clauses[place].append(said[name])
    measured = [name for name in ("similarity", "encoder") if name in pool.features]
    values = zip(*(pool.features[name][rows].tolist() for name in measured), strict=True)
    first, second = (side.tolist() for side in decode(pool.cores[rows]))
    swapped, texts = pool.features["swapped"][rows].tolist(), corpus.vocabulary.texts
    columns = clauses, values, first, second, swapped, sentences.tolist()
    for own, (similarity, *encoded), x, y, is_swapped, sentence in zip(*columns, strict=True):
        alike = f"alike in use by {similarity:.2f}"
        alike += f", and in meaning by {encoded[0]:.2f}" if any(encoded) else ""
        reason = "; ".join([*own, alike]).format(dictionary=corpus.word_grammars[x].synonym_source)
        yield (
            (
                f"they differ only in “{texts[y]}” and “{texts[x]}”: {reason}"
                if is_swapped
                else reason
            ),
            sentence,
        )
