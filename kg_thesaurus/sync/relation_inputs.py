"""Gather what the finders of relations read, from a build whose lists are ranked."""

from dataclasses import replace
from functools import partial

import numpy as np

from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.cache.build import Build, load_streams
from kg_thesaurus.graph.draft import Lists
from kg_thesaurus.measures import pairs
from kg_thesaurus.relations.encoded import Encoded
from kg_thesaurus.relations.inputs import RelationInputs
from kg_thesaurus.relations.wordnet.index import WordNet


def relation_inputs(
    build: Build,
    lists: Lists,
    vectors: np.ndarray | None,
    wordnet: WordNet | None,
    workers: Workers,
) -> RelationInputs:
    """`vectors` are the encoder's, if the lists were ranked with them."""
    corpus, space, encoder = build.corpus, build.evidence().space, None
    assert corpus is not None
    a, b, similarity = lists.sources, lists.targets, lists.values["similarity"]
    if vectors is not None and space.embeddings:  # the finders weigh it apart from the text
        encoder = Encoded.of(vectors, space.embeddings.neighbours)
        space = replace(space, embeddings=None)
        *distinct, places = pairs.unordered(a, b, corpus.size)
        similarity = pairs.by_pairs(space.similarity, workers, *distinct)[places]
    streams = partial(load_streams, build.folder, corpus.size)
    return RelationInputs(corpus, space, a, b, similarity, encoder, wordnet, workers, streams)
