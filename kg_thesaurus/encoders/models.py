"""Load a sentence encoder by its name on the Hugging Face hub, or from a folder."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from kg_thesaurus._runtime import folders
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.encoders import model_files
from kg_thesaurus.encoders.model_files import ModelFiles
from kg_thesaurus.errors import EncoderError
from kg_thesaurus.options import DEFAULT_ENCODER

MOST_TOKENS = 256
_BATCH = 256  # tokens


class Encoder:
    """Turns texts into unit vectors. The caller puts one of its two prompts before each."""

    def __init__(self, name: str, files: ModelFiles) -> None:
        import tokenizers

        from kg_thesaurus.encoders import bert, pooling

        self.name = name
        self.stamp = files.digest  # the same for two encoders only if their vectors are
        try:
            tokeniser = tokenizers.Tokenizer.from_file(str(files.tokenizer))
            tokeniser.padding, tokeniser.truncation = None, tokenizers.Truncation(MOST_TOKENS)
            self._tokeniser = tokeniser.compile()
            self._pool = pooling.pooling(files.declared)
            self.query_prompt, self.passage_prompt = pooling.prompts(files.declared)
            if files.weights.name == model_files.SAFETENSORS:
                self._run = bert.load(files.weights, files.config)
            else:
                self._run = _onnx(files, _rescaled(files))
        except Exception as error:  # each library has errors of its own
            raise EncoderError(f"The encoder '{name}' cannot be loaded ({error}).") from error

    def encode(
        self,
        texts: Sequence[str],
        workers: Workers | None = None,
        advance: Callable[[float], None] = lambda amount: None,
    ) -> np.ndarray:
        """A row for each text. A text's vector does not depend on the texts that come with it."""
        tokens = [encoding.ids for encoding in self._tokeniser.encode_batch(list(texts))]
        workers, lengths = workers or Workers(), np.array(list(map(len, tokens)))
        tasks = []
        for length in np.unique(lengths):
            rows, size = np.flatnonzero(lengths == length), max(1, _BATCH // max(1, length))
            tasks += [rows[low : low + size] for low in range(0, len(rows), size)]
        parts = []
        for part in workers.threads(
            lambda rows: self._vectors(np.array([tokens[i] for i in rows])), tasks
        ):
            parts.append(part / np.linalg.norm(part, axis=1, keepdims=True))
            advance(len(part))
        return np.concatenate(parts)[np.argsort(np.concatenate(tasks))]

    @cached_property
    def cost(self) -> float:
        """A guess at its time for a token, against the default's, which is small and quantised."""
        return 1 if self.name == DEFAULT_ENCODER else 3 * (self.encode(["a"]).size / 384) ** 2

    def _vectors(self, tokens: np.ndarray) -> np.ndarray:
        found = self._run(tokens)
        return found if found.ndim == 2 else self._pool(found)  # a model may pool by itself


def load(name: str, progress: Progress) -> Encoder:
    """`name` is a folder, or `owner/model` with an optional `@revision`.

    The latter is downloaded once, and again if the cached copy is damaged.
    """
    if Path(name).is_dir():
        files = model_files.in_folder(Path(name))
    else:
        if files := model_files.cached(name):
            with suppress(EncoderError):
                return _loaded(name, files, files.digest)
        size = " (23 MB)" if name == DEFAULT_ENCODER else ""
        with progress.stage(f"Downloading the encoder, once{size}"):
            files = model_files.download(name)
    if files is None:
        raise EncoderError(f"'{name}' has no tokenizer.json with ONNX or safetensors weights.")
    return _loaded(name, files, files.digest)


@lru_cache(4)
def _loaded(name: str, files: ModelFiles, digest: str) -> Encoder:
    """`digest` is part of the cache's key, so that a model that has changed is loaded again."""
    return Encoder(name, files)


def _rescaled(files: ModelFiles) -> bytes | None:
    """The model with a scale for each token, if it is quantised.

    It is saved under its own checksum, since changing it takes longer than a lookup should.
    """
    recipe = hashlib.sha1(Path(__file__).with_name("scales.py").read_bytes()).hexdigest()[:8]
    folder, prefix = folders.downloads() / "encoders", f"{files.digest}-{recipe}-"
    for path in folder.glob(f"{prefix}*.onnx"):
        if path.stem == prefix + hashlib.sha1(saved := path.read_bytes()).hexdigest():
            return saved
    from kg_thesaurus.encoders import scales

    if model := scales.by_token(files.weights.read_bytes()):
        path = folder / f"{prefix}{hashlib.sha1(model).hexdigest()}.onnx"
        with suppress(OSError), folders.replacing(folders.private(folder) / path.name) as scratch:
            scratch.write_bytes(model)
    return model


def _onnx(files: ModelFiles, rescaled: bytes | None) -> Callable[[np.ndarray], np.ndarray]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    # onnxruntime would refuse to follow the links of the hub's cache to these.
    beside = {own.name: np.fromfile(own, np.uint8) for own in files.data}
    sizes = [len(content) for content in beside.values()]
    if beside:
        options.add_external_initializers_from_files_in_memory([*beside], [*beside.values()], sizes)
    onnxruntime.disable_telemetry_events()  # for builds that report through Windows itself
    model = rescaled or files.weights.read_bytes()
    session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    names = [given.name for given in session.get_inputs()]

    outputs = [given.name for given in session.get_outputs()]
    output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]

    def batch(tokens: np.ndarray) -> np.ndarray:
        given = {"input_ids": tokens, "position_ids": np.indices(tokens.shape)[1]}
        feed = {n: given.get(n, np.full_like(tokens, n == "attention_mask")) for n in names}
        return np.asarray(session.run([output], feed)[0])

    def run(tokens: np.ndarray) -> np.ndarray:
        # Only products of integers, scaled by token, are the same in any batch.
        return np.concatenate(
            [batch(own) for own in np.split(tokens, 1 if rescaled else len(tokens))]
        )

    return run
