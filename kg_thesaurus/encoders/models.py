"""Load a sentence encoder by its name on the Hugging Face hub, or from a folder."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from kg_thesaurus._runtime.imports import deferred
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.errors import EncoderError
from kg_thesaurus.options import DEFAULT_ENCODER

with deferred():
    import huggingface_hub
    import onnxruntime
    import tokenizers
    from huggingface_hub import constants

    from kg_thesaurus.encoders import bert, scales

MOST_TOKENS = 256
_ONNX = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_WEIGHTS = "model.safetensors"
_BATCH = 256  # tokens


class Encoder:
    """Turns texts into unit vectors, by the mean of their tokens' vectors."""

    def __init__(self, name: str, file: Callable[[str], Path | None]) -> None:
        """`file` gives one of the model's files by its name, or None if there is no such file."""
        self.name = name
        model = next(filter(None, map(file, (*_ONNX, _WEIGHTS))), None)
        if not (model and (vocabulary := file("tokenizer.json"))):
            raise EncoderError(f"'{name}' has no tokenizer.json with ONNX or safetensors weights.")
        self.stamp = f"{name} {model.resolve().name} {model.stat().st_size}"  # of these weights
        try:
            tokeniser = tokenizers.Tokenizer.from_file(str(vocabulary))
            tokeniser.padding, tokeniser.truncation = None, tokenizers.Truncation(MOST_TOKENS)
            self._tokeniser = tokeniser.compile()
            if model.name == _WEIGHTS:
                self._run = bert.load(model, file("config.json"))
            else:
                self._run = _onnx(model, rescaled := scales.by_token(model.read_bytes()))
                self.stamp += " by token" * bool(rescaled)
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
            lambda rows: self._run(np.array([tokens[i] for i in rows])), tasks
        ):
            parts.append(part / np.linalg.norm(part, axis=1, keepdims=True))
            advance(len(part))
        return np.concatenate(parts)[np.argsort(np.concatenate(tasks))]


def load(name: str, progress: Progress) -> Encoder:
    """`name` is a folder, or `owner/model` with an optional `@revision`. It is downloaded once."""
    with suppress(EncoderError):
        return _loaded(name, download=False)
    if Path(name).is_dir():
        return _loaded(name, download=False)
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*(@[\w.-]+)?", name):
        raise EncoderError(f"The encoder '{name}' is not a folder, nor a name such as owner/model.")
    size = " (23 MB)" * (name == DEFAULT_ENCODER)
    with progress.stage(f"Downloading the encoder, once{size}"):
        return _loaded(name, download=True)


@cache
def _loaded(name: str, *, download: bool) -> Encoder:
    if (folder := Path(name)).is_dir():
        return Encoder(name, lambda file: folder / file if (folder / file).is_file() else None)
    repository, _, revision = name.partition("@")
    held = Path(constants.HF_HUB_CACHE, f"models--{repository.replace('/', '--')}", "snapshots")

    def fetch(file: str) -> Path | None:
        if revision and (held / revision / file).is_file():  # the hub's client is slow to import
            return held / revision / file
        try:
            path = huggingface_hub.hf_hub_download(
                repository, file, revision=revision or None, local_files_only=not download
            )
            return Path(path)
        except Exception as error:  # the hub's client, HTTP and the file system each have their own
            reply = getattr(error, "response", getattr(error.__cause__, "response", None))
            if not download or getattr(reply, "status_code", 0) in (403, 404):
                return None
            cause = type(error).__name__
            raise EncoderError(
                f"The encoder '{repository}' cannot be downloaded ({cause})."
            ) from error

    return Encoder(name, fetch)


def _onnx(path: Path, rescaled: bytes | None) -> Callable[[np.ndarray], np.ndarray]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    options.add_session_config_entry(
        "session.model_external_initializers_file_folder_path", str(path.parent)
    )
    onnxruntime.disable_telemetry_events()
    session = onnxruntime.InferenceSession(rescaled or str(path), options, ["CPUExecutionProvider"])
    names = [given.name for given in session.get_inputs()]

    def means(tokens: np.ndarray) -> np.ndarray:
        rest = {name: np.full_like(tokens, name == "attention_mask") for name in names}
        return np.asarray(session.run(None, rest | {"input_ids": tokens})[0].mean(axis=1))

    def run(tokens: np.ndarray) -> np.ndarray:
        # Only products of integers, scaled by token, are the same in any batch.
        return np.concatenate(
            [means(own) for own in np.split(tokens, 1 if rescaled else len(tokens))]
        )

    return run
