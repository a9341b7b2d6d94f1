"""Find a document's definitions, looking closely only at the sentences that could hold one."""

from collections.abc import Iterator, Sequence

from kg_thesaurus.text.abbreviations import japanese, spaced
from kg_thesaurus.text.abbreviations.model import Definition
from kg_thesaurus.text.normalise import JAPANESE


def find_definitions(sentences: Sequence[str]) -> Iterator[tuple[int, Definition]]:
    """Each definition, after the number of its sentence. The sentences are in NFKC."""
    text = "\n".join(sentences)
    cues = [cue for cue in spaced.CUES + japanese.CUES if cue in text]
    worded = {n for cue in cues for n, sentence in enumerate(sentences) if cue in sentence}
    bracketed = [n for n, sentence in enumerate(sentences) if "(" in sentence or "[" in sentence]
    for number in sorted(worded.union(bracketed)):
        sentence = sentences[number]
        language = japanese if not sentence.isascii() and JAPANESE.search(sentence) else spaced
        found = list(language.in_brackets(sentence))
        if number in worded:
            stated = list(language.stated(sentence))
            found = stated + [one for one in found if all(one.short != s.short for s in stated)]
        for definition in found:
            yield number, definition
