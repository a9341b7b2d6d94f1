"""Count a corpus's words in new text."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.corpus.stream import starts_of
from kg_thesaurus.text import lookup
from kg_thesaurus.text.matching import match
from kg_thesaurus.text.normalise import fold
from kg_thesaurus.text.phrases import LONGEST
from kg_thesaurus.text.sentences import split_sentences
from kg_thesaurus.text.tokens import Tokeniser


def encode(corpus: Corpus, texts: Sequence[str]) -> sparse.csr_array:
    """A matrix of counts, texts by words. A multi-word term is taken before its parts."""
    tokeniser, lengths = Tokeniser(), []
    for text in texts:
        tokeniser.add(sentences := split_sentences(text))
        lengths.append(len(sentences))
    types, tokens, sizes = tokeniser.finish()
    shape = (len(texts), corpus.size)
    if not len(tokens):
        return sparse.csr_array(shape)

    # Without spaces, every form of a word is the written tokens of one run, joined.
    words = corpus.vocabulary
    numbers = {text: number for number, text in enumerate(words.texts)}
    forms = lookup.by_form(zip(words.texts, words.forms, strict=True))
    known = {form.replace(" ", ""): numbers[text] for form, text in forms.items()}
    prefixes = {form[:end] for form in known for end in range(1, len(form))}
    written = [fold(token.rpartition("\t")[2]) for token in types]
    patterns = {(t,): known[form] for t, form in enumerate(written) if form in known}
    for t, token in enumerate(types):
        if (t,) not in patterns:
            word = corpus.numbers.get(lookup.key_of(token, words.language))
            if word is not None:
                patterns[t,] = word
    opening = np.array([form in prefixes for form in written])
    stream = tokens.tolist()
    for start in np.flatnonzero(opening[tokens]).tolist():
        form = written[stream[start]]
        for end in range(start + 1, min(start + LONGEST, len(stream))):
            form += written[stream[end]]
            if form in known and (not form.isascii() or " " in words.texts[known[form]]):
                patterns[tuple(stream[start : end + 1])] = known[form]
            if form not in prefixes:
                break

    sentence_starts = starts_of(sizes)
    found = match(tokens, sentence_starts, np.arange(len(types), dtype=np.int32), list(patterns))
    rows = np.searchsorted(sentence_starts[starts_of(np.array(lengths))], found.starts, "right") - 1
    columns = np.array(list(patterns.values()), np.int64)[found.patterns]
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)
