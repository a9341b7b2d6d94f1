"""The peers: gensim on the tokens of a kgt corpus, an encoder, and the usual graph loader."""

import tempfile
from pathlib import Path

import numpy as np
import onnxruntime
import tokenizers
from common import Row, timed
from gensim.models import FastText, Word2Vec
from huggingface_hub import hf_hub_download

from kg_thesaurus._runtime.workers import cores
from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.options import DEFAULT_ENCODER

# Each with gensim's defaults, and with the input that suits it: CBOW's lists gain from function
# words, while skip-gram and fastText are better and faster without them.
MODELS = {
    "CBOW": (Word2Vec, {}, True),
    "skip-gram": (Word2Vec, {"sg": 1}, False),
    "fastText": (FastText, {}, False),
}


def train(corpus: Corpus, model: str, function_words: bool | None = None) -> np.ndarray:
    """A unit vector for each word."""
    kind, options, usual = MODELS[model]
    function_words = usual if function_words is None else function_words
    words = [text.replace(" ", "_") for text in corpus.vocabulary.texts]
    others = [f"§{key}" * function_words for key in corpus.others]
    names = np.array([*(f"{name} " if name else "" for name in words + others), "\n"], object)
    with tempfile.TemporaryDirectory() as folder:
        lines = np.insert(corpus.tokens, corpus.sentences[1:], len(names) - 1)
        Path(folder, "text").write_text("".join(names[lines]), encoding="utf-8")
        trained = kind(corpus_file=f"{folder}/text", min_count=1, workers=cores(), **options).wv
    vectors = np.array([trained[word] if word in trained else np.zeros(100) for word in words])
    return (vectors / np.maximum(np.linalg.norm(vectors, axis=1)[:, None], 1e-9)).astype(np.float32)


def encode(texts: list[str]) -> np.ndarray:
    """Unit vectors from kgt's default encoder, run the usual way: in batches of like length."""
    model, _, revision = DEFAULT_ENCODER.partition("@")
    weights, vocabulary = (
        hf_hub_download(model, file, revision=revision)
        for file in ("onnx/model_quantized.onnx", "tokenizer.json")
    )
    tokeniser = tokenizers.Tokenizer.from_file(vocabulary)
    tokeniser.padding = None
    tokens = [encoding.ids for encoding in tokeniser.compile().encode_batch(texts)]
    onnxruntime.disable_telemetry_events()
    session, vectors = onnxruntime.InferenceSession(weights), np.empty((len(texts), 384), "f4")
    for rows in np.array_split(np.argsort(list(map(len, tokens))), 1 + len(texts) // 64):
        ids = np.zeros((len(rows), len(tokens[rows[-1]])), np.int64)
        for line, row in zip(ids, rows, strict=True):
            line[: len(tokens[row])] = tokens[row]
        given = {"input_ids": ids, "attention_mask": ids.clip(0, 1), "token_type_ids": 0 * ids}
        vectors[rows] = (session.run(None, given)[0] * (ids > 0)[..., None]).sum(axis=1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def nearest(vectors: np.ndarray, words: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Blocked top-k by cosine: the neighbours and their cosines, best first."""
    found, cosines = [], []
    for block in np.array_split(words, 1 + len(words) // 1000):
        products = vectors[block] @ vectors.T
        products[np.arange(len(block)), block] = -2
        best = np.argpartition(products, -k, axis=1)[:, -k:]
        values = np.take_along_axis(products, best, 1)
        order = np.argsort(-values, axis=1)
        found.append(np.take_along_axis(best, order, 1))
        cosines.append(np.take_along_axis(values, order, 1))
    return np.concatenate(found), np.concatenate(cosines)


def merge_load(
    database: Database, name: str, words: list[Row], edges: list[Row]
) -> tuple[float, float]:
    """Batched UNWIND ... MERGE over a uniqueness constraint. Gives the seconds for each part."""
    label, driver = f"`Peer {name}`", database.driver
    driver.execute_query(
        f"CREATE CONSTRAINT IF NOT EXISTS FOR (w:{label}) REQUIRE w.text IS UNIQUE"
    )

    def load(query: str, rows: list[Row]) -> None:
        for start in range(0, len(rows), 10_000):
            driver.execute_query(query, rows=rows[start : start + 10_000], database_=database.name)

    nodes = f"UNWIND $rows AS row MERGE (w:{label} {{text: row.text}}) SET w += row"
    links = f"""UNWIND $rows AS row MATCH (a:{label} {{text: row.a}})
        MATCH (b:{label} {{text: row.b}}) MERGE (a)-[r:RELATED_TO]->(b) SET r += row.values"""
    return timed(lambda: load(nodes, words))[1], timed(lambda: load(links, edges))[1]


def warm_up(database: Database) -> None:
    pairs = [(str(a), str((a + b) % 4000)) for a in range(4000) for b in range(1, 21)]
    edges = [{"a": a, "b": b, "values": {"score": 0.5}} for a, b in pairs]
    merge_load(database, "warm", [{"text": str(n)} for n in range(4000)], edges)
