"""Terms that differ only in spelling, or in the order of their words."""

import re
from collections.abc import Iterator

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.measures.rows import dots
from kg_thesaurus.relations.inputs import RelationInputs
from kg_thesaurus.relations.relation import Relation
from kg_thesaurus.relations.synonyms.pairs import Parts, decode, sharing
from kg_thesaurus.text.parts_of_speech import PartOfSpeech

AGREEING_TOPIC = 0.25  # from this cosine of topics, the text agrees that the two mean the same
SURE, LIKELY, DOUBTFUL = 0.95, 0.6, 0.3  # set by rule: no gold lists enough of these to fit them


def variants(inputs: RelationInputs, parts: Parts) -> Iterator[Relation[int]]:
    """Pairs such as haemorrhage and hemorrhage, or "cancer of the lung" and "lung cancer"."""
    corpus, vocabulary = inputs.corpus, inputs.corpus.vocabulary
    lines = "\n".join(vocabulary.keys)
    for pattern, replacement in (rule for own in corpus.grammars for rule in own.spelling_rules):
        lines = re.sub(pattern, replacement, lines, flags=re.MULTILINE)
    plain = lines.split("\n")

    def spelt(words: tuple[int, ...] | list[int]) -> list[str]:
        return [plain[word] if 0 <= word < corpus.size else str(word) for word in words]

    keys = (
        " ".join(sorted(spelt(parts.bags[word]))) if word in parts.bags else plain[word]
        for word in range(corpus.size)
    )
    preferred, others = decode(sharing((key, word) for word, key in enumerate(keys)))
    agrees = dots(inputs.space.topics, preferred, others) >= AGREEING_TOPIC
    for b, a, agreed in zip(preferred.tolist(), others.tolist(), agrees.tolist(), strict=True):
        is_name = PartOfSpeech.NAME in (corpus.pos[a], corpus.pos[b])
        if a not in parts.bags or spelt(vocabulary.parts[a]) == spelt(vocabulary.parts[b]):
            reason = "they differ only in spelling"
            confidence = (LIKELY if agreed else DOUBTFUL) if is_name else SURE
            if not agreed and len(plain[a]) < 6:
                confidence = min(confidence, LIKELY)
        else:
            reason = "they have the same words"
            rephrased = parts.linked[a] != parts.linked[b] and _rephrased(corpus, a, b)
            confidence = (SURE if agreed else LIKELY) if rephrased else DOUBTFUL if agreed else 0
        if confidence:
            yield Relation(a, b, "variant", confidence, confidence == SURE, reason)


def _rephrased(corpus: Corpus, a: int, b: int) -> bool:
    short, long = sorted((corpus.vocabulary.texts[word].lower() for word in (a, b)), key=len)
    return any(grammar.rephrases(long, short) for grammar in corpus.grammars)
