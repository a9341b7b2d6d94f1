"""Run a BERT encoder (Devlin and others 2019) from safetensors, for models that have no ONNX."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy import special


def load(path: Path, config_file: Path | None) -> Callable[[np.ndarray], np.ndarray]:
    """A function from rows of token ids, all of one length, to a vector for each token."""
    config = json.loads(config_file.read_text("utf-8")) if config_file else {}
    if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
        raise ValueError("without ONNX, only a BERT model can be run")
    weights = {
        name.removeprefix("bert."): value.astype(np.float32, copy=False)
        for name, value in load_file(path).items()
    }
    heads = config["num_attention_heads"]

    def dense(name: str, x: np.ndarray) -> np.ndarray:
        flat = x.reshape(-1, x.shape[-1]) @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]
        return flat.reshape(*x.shape[:-1], -1)

    def normalised(name: str, x: np.ndarray) -> np.ndarray:
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(
            x.var(-1, keepdims=True) + config["layer_norm_eps"]
        )
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    def attended(name: str, x: np.ndarray) -> np.ndarray:
        query, key, value = (
            dense(f"{name}.self.{part}", x).reshape(*x.shape[:2], heads, -1).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        shares = special.softmax(query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5, axis=-1)
        return dense(f"{name}.output.dense", (shares @ value).swapaxes(1, 2).reshape(x.shape))

    def run(tokens: np.ndarray) -> np.ndarray:
        word, position, segment = (
            weights[f"embeddings.{kind}_embeddings.weight"]
            for kind in ("word", "position", "token_type")
        )
        x = normalised("embeddings", word[tokens] + position[: tokens.shape[1]] + segment[0])
        for layer in (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])):
            x = normalised(f"{layer}.attention.output", x + attended(f"{layer}.attention", x))
            inner = dense(f"{layer}.intermediate.dense", x)
            x = normalised(
                f"{layer}.output", x + dense(f"{layer}.output.dense", inner * special.ndtr(inner))
            )
        return x

    return run
