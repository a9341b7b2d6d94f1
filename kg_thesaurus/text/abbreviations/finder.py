"""Find a document's definitions, looking closely only at the sentences that could hold one."""

from collections.abc import Iterator, Sequence

from kg_thesaurus.text import languages
from kg_thesaurus.text.abbreviations.model import FormPair
from kg_thesaurus.text.normalise import CJK


def find_form_pairs(
    sentences: Sequence[str], tag: str | None = None
) -> Iterator[tuple[int, FormPair]]:
    """Pairs of a sentence's number and a definition in it. The sentences are in NFKC."""
    spaced = languages.get(tag or languages.DEFAULT).grammar.abbreviations
    unspaced, text = languages.get(languages.SEGMENTED).grammar.abbreviations, "\n".join(sentences)
    cues = [cue for cue in spaced.CUES + unspaced.CUES if cue in text]
    worded = {n for cue in cues for n, sentence in enumerate(sentences) if cue in sentence}
    bracketed = [n for n, sentence in enumerate(sentences) if "(" in sentence or "[" in sentence]
    for number in sorted(worded.union(bracketed)):
        sentence = sentences[number]
        rules = unspaced if not sentence.isascii() and CJK.search(sentence) else spaced
        found = list(rules.in_brackets(sentence))
        if number in worded:
            stated = list(rules.stated(sentence))
            found = stated + [one for one in found if all(one.short != s.short for s in stated)]
        for definition in found:
            yield number, definition
