"""Terms that differ only in spelling, or in the order of their words."""

import re
from collections.abc import Iterator

from kg_thesaurus.measures.rows import dots
from kg_thesaurus.relations.inputs import RelationInputs, Suggestion
from kg_thesaurus.relations.synonyms.pairs import Parts, decode, sharing
from kg_thesaurus.text.parts_of_speech import PartOfSpeech

# Each turns one accepted spelling into the other. They run over all words at once, one a line.
_SPELLINGS = (
    (r"[ao]e(?=[a-z]{3}|a$)", "e"),
    (r"our(?<=[a-z]{6})", "or"),
    (r"our(?<=odour|umour)", "or"),
    (r"is(?<=[a-z]{5})(?=e|ing|ation|abl)", "iz"),
    (r"yse", "yze"),
    (r"re(?<=[a-z]{2}[tb]re)$", "er"),
    (r"ll(?<=[a-z]{4}ll)(?=ed|ing|er|or|ment|ful|$)", "l"),
    (r"ence(?<=[a-z]{7})$", "ense"),
    (r"logue$", "log"),
    (r"sulph", "sulf"),
    (r"gramme$", "gram"),
    (r"dgement", "dgment"),
    (r"ical(?<=ological|raphical|scopical|metrical|atomical)$", "ic"),
    (r"ー(?<=[ァ-ー]{4})$|・", ""),
    *zip(("ヴァ", "ヴィ", "ヴェ", "ヴォ", "ヴ"), "バビベボブ", strict=True),
)
AGREEING_TOPIC = 0.25  # from this cosine of topics, the text agrees that the two mean the same
SURE, LIKELY, DOUBTFUL = 0.95, 0.6, 0.3  # set by rule: no gold lists enough of these to fit them


def variants(material: RelationInputs, parts: Parts) -> Iterator[Suggestion]:
    """Pairs such as haemorrhage and hemorrhage, or "cancer of the lung" and "lung cancer"."""
    corpus, vocabulary = material.corpus, material.corpus.vocabulary
    lines = "\n".join(vocabulary.keys)
    for pattern, replacement in _SPELLINGS:
        lines = re.sub(pattern, replacement, lines, flags=re.MULTILINE)
    plain = lines.split("\n")

    def spelt(words: tuple[int, ...] | list[int]) -> list[str]:
        return [plain[word] if 0 <= word < corpus.size else str(word) for word in words]

    keys = (
        " ".join(sorted(spelt(parts.bags[word]))) if word in parts.bags else plain[word]
        for word in range(corpus.size)
    )
    preferred, others = decode(sharing((key, word) for word, key in enumerate(keys)))
    agrees = dots(material.evidence.space.topics, preferred, others) >= AGREEING_TOPIC
    for b, a, agreed in zip(preferred.tolist(), others.tolist(), agrees.tolist(), strict=True):
        is_name = PartOfSpeech.NAME in (corpus.pos[a], corpus.pos[b])
        if a not in parts.bags or spelt(vocabulary.parts[a]) == spelt(vocabulary.parts[b]):
            reason = "they differ only in spelling"
            confidence = (LIKELY if agreed else DOUBTFUL) if is_name else SURE
            if not agreed and len(plain[a]) < 6:
                confidence = min(confidence, LIKELY)
        else:
            reason = "they have the same words"
            rephrased = parts.linked[a] != parts.linked[b] and _rephrased(material, a, b)
            confidence = (SURE if agreed else LIKELY) if rephrased else DOUBTFUL * agreed
        if confidence:
            yield Suggestion(a, b, "variant", confidence, confidence == SURE, reason)


def _rephrased(material: RelationInputs, a: int, b: int) -> bool:
    """Whether one is "X of Y" and the other "Y X". "Number of rows" is not "row number"."""
    vocabulary = material.corpus.vocabulary
    short, long = sorted((vocabulary.texts[word].lower() for word in (a, b)), key=len)
    head, link, modifier = long.partition(" of ")
    if not link:
        return long.replace("の", "") == short
    return short.removesuffix("s") == f"{modifier.removeprefix('the ')} {head}".removesuffix("s")
