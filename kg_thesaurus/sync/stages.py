"""The stages from documents to relations, each a function from its inputs to a saved result.

A stage runs only if the cache lacks the result for its key. The libraries that it computes with
are imported only then, so that a sync with nothing to do ends at once.
"""

from __future__ import annotations

import importlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import orjson

from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.cache.stage_keys import LISTS, RELATIONS, TERMS, TOKENS, digest
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.graph.definitions import stored_form
from kg_thesaurus.graph.draft import Draft
from kg_thesaurus.graph.header import Header
from kg_thesaurus.relations.relation import Relation, renamed
from kg_thesaurus.sources import inputs
from kg_thesaurus.sources.documents import SPOOL
from kg_thesaurus.sync import lexicons, term_vectors
from kg_thesaurus.sync.corpus_sources import Gathered
from kg_thesaurus.sync.saved_settings import SCORE, measure_of
from kg_thesaurus.sync.session import Session

if TYPE_CHECKING:
    from kg_thesaurus.cache.build import Build
    from kg_thesaurus.corpus.listings import ShardIndex
    from kg_thesaurus.relations.wordnet.index import WordNet

ENGLISH = "en"


class WordChoices(NamedTuple):
    """All that users and editors have said that changes which words a text has."""

    settings: WordSettings  # with the added terms, and the renamed and merged ones as variants
    pinned: list[str]  # words that carry a decision, and so stay however rare they are


class SavedTokens(NamedTuple):
    """The analysed documents."""

    folder: Path
    shards: ShardIndex
    files: list[inputs.InputFile]  # those that could be read
    with_text: list[inputs.InputFile]
    analysed: int  # how many files had to be read


class SavedTerms(NamedTuple):
    """A saved Corpus: the words, and the text in their numbers."""

    key: str
    folder: Path
    tokens: SavedTokens | None = None  # if this sync made it from them

    @property
    def is_english(self) -> bool:
        """Whether most of its words are, and were not given as a list."""
        return (self.folder / ENGLISH).exists()


@dataclass
class SavedLists:
    """A saved Draft, with the vectors and counts behind it."""

    key: str
    folder: Path
    encoder: str  # the one that was used, if any
    # If this sync made it: the draft, and the encoder's vectors.
    made: tuple[Draft, np.ndarray | None] | None = None

    def draft(self) -> Draft:
        """The words and their lists."""
        return self.made[0] if self.made else Draft.load(self.folder)


class Found(NamedTuple):
    """What the text says of its words, which are named by their keys in the draft."""

    relations: list[Relation]
    definitions: dict[str, list[str]]  # each as it is stored


def tokens(
    session: Session, documents: Gathered, choices: WordChoices, workers: Workers
) -> SavedTokens:
    """Read the files that have changed, and analyse the texts that no shard holds."""
    from kg_thesaurus.corpus import shards

    files, progress, cut = documents.files, session.progress, choices.settings.segmentation
    folder = session.cache.shards(cut)
    done = shards.analyse(files, documents.reading, cut, folder, workers, progress, _import_rest)
    with_text = done.readable(files, progress, skip=documents.skip_unreadable)
    files = [file for file in files if file.digest not in done.failures]
    if not documents.reading.encoding:
        names = {file.path: file.name for file in files if file.path.suffix != SPOOL}
        inputs.note_encodings(names | {Path(path): path for path in documents.lists}, progress)
    return SavedTokens(folder, done.shards, files, with_text, done.analysed)


def saved_terms(
    session: Session, files: Sequence[inputs.InputFile], choices: WordChoices
) -> SavedTerms | None:
    """The result of `terms` for these files, if it is saved.

    Pinning a word that it has already would change nothing, so a decided pair needs no new one.
    """
    folder = _terms_folder(session, files, choices)
    if session.target.replace or not folder.exists():
        return None
    key, known = orjson.loads((folder / "words.json").read_bytes())
    return SavedTerms(key, folder) if set(known).issuperset(choices.pinned) else None


def terms(
    session: Session,
    documents: Gathered,
    tokens: SavedTokens,
    choices: WordChoices,
    workers: Workers,
) -> SavedTerms:
    """Choose the words and terms, and rewrite the text in them."""
    from kg_thesaurus._runtime import compiled
    from kg_thesaurus.corpus import stream, vocabulary
    from kg_thesaurus.sync import replacements

    if saved := saved_terms(session, tokens.files, choices):  # the others could not be read
        return saved
    progress, kept = session.progress, set(documents.kept)
    followed = [
        (f.name, tokens.shards.listings[f.digest]) for f in tokens.with_text if f not in kept
    ]
    replaced = replacements.replaced(followed, session.kept, documents.new, progress)
    result = _terms_folder(session, tokens.files, choices)
    key = digest(result.name, choices.pinned)
    with (
        session.cache.filling(result) as folder,
        compiled.announced(progress),
        progress.stage("Finding words and terms"),
    ):
        text = stream.join(tokens.with_text, tokens.shards, tokens.folder, replaced)
        corpus = vocabulary.build_corpus(text, *choices, workers=workers)
        corpus.save(folder)
        known = [*choices.pinned, *corpus.vocabulary.texts, *corpus.vocabulary.terms.values()]
        (folder / "words.json").write_bytes(orjson.dumps([key, known]))
        if term_vectors.served_words(corpus.vocabulary, ENGLISH) is not None:
            (folder / ENGLISH).touch()
    return SavedTerms(key, result, tokens)


def lists(
    session: Session, header: Header, terms: SavedTerms, encoder: str, workers: Workers
) -> SavedLists:
    """Encode the words, and rank the related words of each."""
    measure, context = measure_of(header), header.settings.get("context", "document")
    parsed = header.dependencies if measure != SCORE else ""
    key = LISTS.key(
        terms.key, measure, context, parsed, encoder, term_vectors.encoder_version(encoder)
    )
    result = session.cache.result(LISTS, key)
    if result.exists() and not session.target.replace:
        return SavedLists(key, result, (result / "encoder").read_text("utf-8"))

    from kg_thesaurus._runtime import compiled
    from kg_thesaurus.cache.build import Build
    from kg_thesaurus.sync import ranked_lists

    with session.cache.filling(result) as folder, compiled.announced(session.progress):
        build = Build(terms.folder, folder, session.cache.dependencies, header.sources)
        assert build.corpus is not None
        vectors = term_vectors.encode_words(session, build.corpus.vocabulary, encoder, workers)
        draft = ranked_lists.from_corpus(
            build, context, measure, workers, session.progress, vectors
        )
        draft.save(folder)
        (folder / "encoder").write_text(used := "" if vectors is None else encoder, "utf-8")
    return SavedLists(key, result, used, (draft, vectors))


def relations_folder(session: Session, lists: SavedLists, lexicon: str) -> Path:
    """Where the result of `relations` is saved."""
    return session.cache.result(RELATIONS, RELATIONS.key(lists.key, lexicon))


@contextmanager
def relations(
    session: Session,
    terms: SavedTerms,
    lists: SavedLists,
    lexicon: str,
    draft: Draft,
    workers: Workers,
) -> Iterator[Callable[[], Found]]:
    """Find relations and definitions on a thread while the block runs. It gets a way to wait."""
    from kg_thesaurus.cache.build import Build

    result = relations_folder(session, lists, lexicon)
    keys = dict(zip(draft.texts, draft.keys, strict=True))

    def saved() -> Found:
        definitions = orjson.loads((result / "definitions.json").read_bytes())
        return Found(renamed(saved_relations(result), keys), definitions)

    if result.exists() and not lists.made:
        yield saved
        return
    build = Build(terms.folder, lists.folder)
    corpus = build.corpus
    assert corpus is not None
    words = corpus.vocabulary
    vectors = (
        lists.made[1]
        if lists.made
        else term_vectors.encode_words(session, words, lists.encoder, workers)
    )

    wordnet = lexicons.load(session) if lexicon else None

    def work() -> Found:
        from kg_thesaurus.relations.best_definitions import find_definitions

        defined = {keys[d.word]: stored_form(d) for d in find_definitions(corpus) if d.word in keys}
        found = [] if words.terms else _found_relations(build, draft, vectors, wordnet, workers)
        with session.cache.filling(result) as folder:
            rows = [[*relation.words, *relation.evidence] for relation in found]
            (folder / "relations.json").write_bytes(orjson.dumps(rows))
            (folder / "definitions.json").write_bytes(orjson.dumps(defined))
        return Found(renamed(found, keys), defined)

    with workers.beside(work) as future:
        yield future.result


def saved_relations(folder: Path) -> list[Relation]:
    """The relations that a stage saved, between the words' texts."""
    path = folder / "relations.json"
    return [Relation(*row) for row in orjson.loads(path.read_bytes())] if path.exists() else []


def _found_relations(
    build: Build,
    draft: Draft,
    vectors: np.ndarray | None,
    wordnet: WordNet | None,
    workers: Workers,
) -> list[Relation]:
    from threadpoolctl import threadpool_limits

    from kg_thesaurus.relations.all_finders import find_relations
    from kg_thesaurus.sync.relation_inputs import relation_inputs

    with threadpool_limits(1):
        return find_relations(relation_inputs(build, draft.lists, vectors, wordnet, workers))


def _terms_folder(
    session: Session, files: Sequence[inputs.InputFile], choices: WordChoices
) -> Path:
    settings = sorted(replace(choices.settings, context=None).summary().items())
    analysed = TOKENS.key([(file.name, file.digest) for file in files])
    ledger = session.kept.ledger
    key = TERMS.key(analysed, settings, ledger.removed, ledger.erasures)
    return session.cache.result(TERMS, key)


def _import_rest() -> None:
    """Import numba and scipy while this process would only wait for its workers."""
    for module in ("sync.ranked_lists", "sync.communities", "corpus.vocabulary"):
        importlib.import_module(f"kg_thesaurus.{module}")
