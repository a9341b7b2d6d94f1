"""From counts or from a corpus to a Draft: the words and their ranked lists."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.cache.build import Build, load_streams, load_text
from kg_thesaurus.clustering import senses
from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.corpus.traits import cues_of, lexical_of
from kg_thesaurus.errors import InputError
from kg_thesaurus.graph.draft import Draft, Lists, edge_table
from kg_thesaurus.graph.fields import CORPUS_FIELDS, Word
from kg_thesaurus.measures import (
    association,
    contexts,
    cooccurrence,
    neighbours,
    registry,
    selection,
)
from kg_thesaurus.measures.counts import Counts
from kg_thesaurus.measures.evidence import Evidence
from kg_thesaurus.measures.occurrences import blocks, occurrences, spread
from kg_thesaurus.measures.space import Space, build_space
from kg_thesaurus.sources.counts import CountTable
from kg_thesaurus.sources.inputs import enumeration
from kg_thesaurus.text import languages
from kg_thesaurus.text.languages import language_of
from kg_thesaurus.text.normalise import fold
from kg_thesaurus.text.parts_of_speech import PartOfSpeech


def from_table(table: CountTable, measure: str, build: Build) -> Draft:
    """Rank a word group's pairs by `measure`. The counts are saved in `build`."""
    build.save_group(table.words, Counts.from_pairs(table.pairs, table.singles, table.total))
    keys, forms = list(map(fold, table.words)), [[word] for word in table.words]
    return _group_draft(build.evidence(), measure, keys, table.words, forms, languages.DEFAULT)


def from_corpus(
    build: Build,
    context: str,
    measure: str,
    workers: Workers,
    progress: Progress,
    encoded: np.ndarray | None = None,
) -> Draft:
    """Rank the words of the corpus in `build` by `measure`. What that computes is saved there.

    `encoded` has an encoder's vector for each word, or zeros for a word that it does not serve.
    """
    corpus = build.corpus
    assert corpus is not None
    # Each product runs on one thread, so that its rounding does not depend on their number.
    with threadpool_limits(1):
        with progress.stage("Counting contexts"):
            build.save_space(_space(corpus, build.folder, workers))
        if corpus.vocabulary.terms:
            with progress.stage("Computing χ²"):
                return _terms_draft(build, corpus, context, measure, progress)
        evidence = build.evidence()
        with progress.stage("Finding neighbours"):
            wanted = candidates(evidence, encoded, workers)
            if evidence.space.embeddings:
                build.save_embeddings(evidence.space.embeddings)
        lists = _vocabulary_lists(build, evidence, wanted, measure, workers, progress)
    words = corpus.vocabulary
    example = words.texts[int(np.argmax(words.termhood))]
    return Draft(words.keys, _words_of(corpus), lists, words.language, example)


def candidates(evidence: Evidence, encoded: np.ndarray | None, workers: Workers) -> np.ndarray:
    """Each word's likely neighbours. With `encoded`, its vectors also join the evidence's space."""
    wanted = neighbours.candidates(evidence.space, workers)
    if encoded is None:
        return wanted
    assert evidence.uses is not None
    counts = evidence.uses.counts[: len(wanted)]
    evidence.space = neighbours.with_encoder(evidence.space, encoded, wanted, counts, workers)
    assert evidence.space.embeddings is not None
    return np.hstack([wanted, evidence.space.embeddings.neighbours])


def find_senses(
    corpus: Corpus, evidence: Evidence, workers: Workers, rules: senses.Rules | None = None
) -> tuple[senses.Senses, np.ndarray]:
    """The senses of the single nouns and names, and the vectors in which they were found."""
    text, vectors = evidence.corpus, evidence.space.sense_vectors(workers)
    single = np.array([not parts for parts in corpus.vocabulary.parts])
    words = np.where(
        single & (corpus.pos[: text.size] <= PartOfSpeech.NAME), np.arange(text.size), -1
    )
    lengths = np.diff(corpus.first_sentences)
    documents = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    whole = (text.tokens, text.sentences, documents, evidence.singles, vectors)

    def block(ends: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
        starts, _, within = occurrences(text, *ends)
        return senses.induce(*whole, (starts, within), words[slice(*ends)], rules or senses.Rules())

    parts = zip(*workers.threads(block, blocks(text)), strict=True)
    return senses.Senses(*map(np.concatenate, parts)), vectors


def _words_of(corpus: Corpus) -> list[Word]:
    own = corpus.vocabulary
    classes = [PartOfSpeech(pos).name.lower() for pos in corpus.pos[: corpus.size].tolist()]
    documents = spread(corpus.uses, corpus.use_sentences[corpus.first_sentences]).tolist()
    return [
        Word(
            text,
            own.languages[i],
            own.counts[i],
            None,
            classes[i],
            own.termhood[i],
            documents[i],
            own.forms[i],
        )
        for i, text in enumerate(own.texts)
    ]


def _space(corpus: Corpus, folder: Path, workers: Workers) -> Space:
    work = partial(_profile_task, folder, corpus.size, cues_of(corpus))
    with ThreadPoolExecutor(1) as aside:
        lexical = aside.submit(lexical_of, corpus)
        parts = list(workers.tally(work, blocks(corpus.uses)))
    profiles, nearby, frames = zip(*parts, strict=True)
    del parts
    profiles, nearby = (sparse.vstack(rows, format="csr") for rows in (profiles, nearby))
    return build_space(profiles, nearby, np.concatenate(frames), lexical.result(), workers)


def _profile_task(folder: Path, size: int, cues: contexts.Cues, block: tuple[int, int]) -> tuple:
    text, uses = load_streams(folder, size)
    return contexts.profile_block(uses, text, cues, *block)


def _partner_task(
    folder: Path, sums: np.ndarray, least: int, task: tuple[int, np.ndarray]
) -> tuple:
    return cooccurrence.partners(load_text(folder, len(sums)), sums, *task, least)


def _vocabulary_lists(
    build: Build,
    evidence: Evidence,
    wanted: np.ndarray,
    measure: str,
    workers: Workers,
    progress: Progress,
) -> Lists:
    corpus = build.corpus
    assert corpus is not None
    with progress.stage("Finding senses"):
        found, vectors = find_senses(corpus, evidence, workers)
        wanted = np.hstack([wanted, found.clues.reshape(len(wanted), -1)])
    with progress.stage("Computing χ² and similarity"):
        least = min(2, corpus.vocabulary.min_count)
        work = partial(_partner_task, build.folder, evidence.sums, least)
        tasks = [(low, wanted[low:high]) for low, high in blocks(evidence.corpus)]
        others, both = map(np.concatenate, zip(*workers.tally(work, tasks), strict=True))
        ranked = selection.rank(evidence, others, both, least, registry.measure(measure), workers)
    sense = senses.sense_of(ranked.others, found, vectors)
    kept = selection.choose(ranked, sense)
    values = edge_table(
        score=ranked.score[kept],
        chi2=ranked.chi2[kept],
        count=ranked.both[kept],
        similarity=ranked.similarity[kept],
        sense=sense[kept],
    )
    return Lists(np.append(0, np.cumsum(kept.sum(axis=1))), ranked.others[kept], values)


def _terms_draft(
    build: Build, corpus: Corpus, context: str, measure: str, progress: Progress
) -> Draft:
    words = corpus.vocabulary
    keys, texts = list(words.terms), list(words.terms.values())
    counts = corpus.term_counts(context)
    build.save_group(texts, Counts.from_incidence(counts))
    if not counts.nnz:
        raise InputError("None of the listed terms is in the text. Nothing was changed.")
    if unseen := [text for text, n in zip(texts, counts.sum(axis=0), strict=True) if not n]:
        progress.note(f"Terms that are not in the text: {enumeration(unseen)}")
    if counts.shape[0] == 1:
        progress.note("The text is one document. Try --context sentence, or --format lines.")
    rows = (corpus.numbers.get(key) for key in keys)
    forms = [
        [text] if row is None else words.forms[row] for text, row in zip(texts, rows, strict=True)
    ]
    draft = _group_draft(build.evidence(), measure, keys, texts, forms, words.language)
    found = dict(zip(words.keys, _words_of(corpus), strict=True))
    for key, word in zip(keys, draft.words, strict=True):
        for name in CORPUS_FIELDS if key in found else ():
            setattr(word, name, getattr(found[key], name))
    return draft


def _group_draft(
    evidence: Evidence,
    measure: str,
    keys: list[str],
    texts: list[str],
    forms: Sequence[list[str]],
    language: str,
) -> Draft:
    """Every pair of the group that scores above 0, in both directions."""
    assert evidence.group is not None
    chosen = registry.measure(measure)
    if chosen.name in registry.ON_COUNTS:  # only a pair that was seen can score
        a, b = sparse.triu(evidence.group.pairs).nonzero()
    else:
        a, b = np.triu_indices(len(keys), 1)
    scores = selection.as_scores(chosen, chosen.closeness(evidence, a, b))
    a, b, scores = a[scores > 0], b[scores > 0], scores[scores > 0]
    both = evidence.both(a, b)
    chi2 = np.nan_to_num(association.chi2(both, evidence.expectation(a, b)))
    nothing = np.full(len(a), np.nan)
    similarity = registry.measure("similarity")(evidence, a, b) if evidence.text else nothing
    values = np.tile(edge_table(score=scores, chi2=chi2, count=both, similarity=similarity), 2)
    lists = Lists.ranked(len(keys), np.append(a, b), np.append(b, a), values)
    counts = [None if np.isnan(n) else int(n) for n in evidence.singles]
    example = texts[np.diff(lists.starts).argmax()]
    words = [
        Word(text, language_of(text, language), count, forms=own)
        for text, count, own in zip(texts, counts, forms, strict=True)
    ]
    return Draft(keys, words, lists, language, example)
