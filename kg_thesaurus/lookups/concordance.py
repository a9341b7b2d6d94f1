"""A word in its contexts."""

from dataclasses import dataclass

import numpy as np

from kg_thesaurus.lookups.backing import Backing
from kg_thesaurus.lookups.subsets import Where, chosen_documents
from kg_thesaurus.text.spotting import Spotter


@dataclass(frozen=True)
class Line:
    """A sentence, cut in three around a form of the word."""

    left: str
    word: str
    right: str
    file: str
    document: str  # its id or line, in a file of many


def concordance(backing: Backing, word: str, n: int, where: Where | None) -> list[Line]:
    """Up to `n` sentences that use the word, from as many documents as there are."""
    corpus = backing.corpus()
    if (row := backing.corpus_row(word)) < 0:
        return []
    sentences = corpus.sentences_with(row)
    documents = np.searchsorted(corpus.first_sentences, sentences, "right") - 1
    kept = chosen_documents(backing, where)[documents]
    sentences, documents = sentences[kept], documents[kept]
    turn = np.arange(len(documents)) - np.searchsorted(documents, documents)
    copied = corpus.sentences[sentences + 1] == corpus.sentences[sentences]
    chosen = np.sort(sentences[np.lexsort((turn, copied))[:n]])
    spotter, lines = Spotter([corpus.vocabulary.forms[row]], backing.header.language), []
    for sentence, file, document in corpus.quote(chosen):
        start, end, _ = next(iter(spotter.find(sentence)), (0, 0, 0))
        lines.append(Line(sentence[:start], sentence[start:end], sentence[end:], file, document.id))
    return sorted(lines, key=lambda line: (line.file, len(line.document), line.document))
