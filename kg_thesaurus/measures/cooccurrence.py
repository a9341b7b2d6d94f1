"""How often words share a sentence, for χ² over a whole vocabulary."""

import numpy as np

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus._runtime.loops import offer
from kg_thesaurus.measures.association import discount, unchecked_chi2
from kg_thesaurus.measures.occurrences import Text, occurrences, prefetch_sentence

STRONGEST = 10  # partners kept for each word by χ², and as many by discounted χ²


@kernel
def margins(text: Text) -> np.ndarray:
    """Each word's totals, with shape (2, words).

    Row 0 is S(a), the sum of n(a, b) over all other words b. Row 1 is n(a), the number of sentences
    that hold a.
    """
    tokens, sentences = text.tokens, text.sentences
    sums, last = np.zeros((2, text.size)), np.full(text.size + 1, -1, np.int32)
    words = np.empty(text.size + 1, np.uint32)
    for s in range(len(sentences) - 1):
        n = 0
        for i in range(np.uint64(sentences[s]), np.uint64(sentences[s + 1])):
            words[n] = word = np.uint32(min(tokens[i], text.size))
            n += (last[word] != s) & (word < text.size)
            last[word] = s
        for k in range(n):
            sums[0, words[k]] += n - 1
            sums[1, words[k]] += 1
    return sums


@kernel
def partners(
    text: Text, sums: np.ndarray, low: int, wanted: np.ndarray, least: int
) -> tuple[np.ndarray, np.ndarray]:
    """Count the sentences that each word shares with its candidates, and add its best by χ².

    Row i of `wanted` has the candidates of word `low + i`, and `sums` is S(a). Gives the partners
    and n(a, b), both with shape (len(wanted), wanted.shape[1] + 2 * STRONGEST). A row has the
    candidates, then the best by χ² and by discounted χ² among the words seen with it at least
    `least` times. -1 fills the gaps.
    """
    tokens, sentences, size, total = text.tokens, text.sentences, text.size, sums.sum()
    starts, _, within = occurrences(text, low, low + len(wanted))
    given = wanted.shape[1]
    words = np.full((len(wanted), given + 2 * STRONGEST), -1, np.int32)
    together = np.zeros(words.shape, np.int32)
    tally = np.zeros((size + 1, 2), np.int32)  # a count and the last sentence, side by side
    touched, frequent = np.empty(size + 2, np.uint32), np.empty(size + 2, np.uint32)
    for row in range(len(wanted)):
        n = 0
        for k in range(starts[row], starts[row + 1]):
            prefetch_sentence(tokens, sentences, within, k)
            s = within[k]
            for i in range(np.uint64(sentences[s]), np.uint64(sentences[s + 1])):
                touched[np.uint64(n)] = token = np.uint32(min(tokens[i], size))
                n += tally[token, 0] == 0
                tally[token, 0] += tally[token, 1] != s + 1
                tally[token, 1] = s + 1
        often = 0
        for k in range(n):
            frequent[often] = touched[k]
            often += tally[touched[k], 0] >= least
        plain, discounted = np.zeros(STRONGEST), np.zeros(STRONGEST)
        by_plain, by_discounted = words[row, given:-STRONGEST], words[row, -STRONGEST:]
        for k in range(often):
            other, both = frequent[k], tally[frequent[k], 0]
            if other != size and other != low + row:
                chi2 = unchecked_chi2(both, sums[low + row] * sums[other] / total)
                if chi2 > plain[-1]:
                    offer(plain, by_plain, chi2, other)
                value = chi2 * discount(both) ** 2
                if value > discounted[-1]:
                    offer(discounted, by_discounted, value, other)
        for k in range(words.shape[1]):
            if k < given:
                words[row, k] = wanted[row, k]
            together[row, k] = tally[words[row, k], 0]
        for k in range(n):
            tally[touched[k], 0] = tally[touched[k], 1] = 0
    return words, together
