"""From the vectors of a text's tokens to its own, as a sentence-transformers model declares."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from kg_thesaurus.encoders.model_files import PROMPTS, SAFETENSORS

Step = Callable[[np.ndarray], np.ndarray]
_MODES: dict[str, Step] = {  # in the order in which several are joined
    "cls_token": lambda x: x[:, 0],
    "max_tokens": lambda x: x.max(axis=1),
    "mean_tokens": lambda x: x.mean(axis=1),
    "mean_sqrt_len_tokens": lambda x: x.sum(axis=1) / x.shape[1] ** 0.5,
    "weightedmean_tokens": lambda x: np.average(x, 1, np.arange(1, x.shape[1] + 1)),
    "lasttoken": lambda x: x[:, -1],
}
_ACTIVATIONS: dict[str, Step] = {"Tanh": np.tanh, "Identity": lambda x: x}


def pooling(declared: Sequence[Path]) -> Step:
    """Pooling, by the mean unless the model says otherwise, and then any dense layers."""
    modes, layers = ["mean_tokens"], []
    for path in (path for path in declared if path.name == "config.json"):
        config = json.loads(path.read_text("utf-8"))
        if "Dense" in path.parent.name:
            name = config["activation_function"].rpartition(".")[2]
            if name not in _ACTIVATIONS:
                raise ValueError(f"kgt cannot run a dense layer with {name}")
            layers.append((load_file(path.with_name(SAFETENSORS)), _ACTIVATIONS[name]))
        else:
            named = config.get("pooling_mode", ())  # as newer releases write it
            named = [named] if isinstance(named, str) else named
            modes = [
                mode
                for mode in _MODES
                if config.get(f"pooling_mode_{mode}") or mode.split("_token")[0] in named
            ]

    def pooled(tokens: np.ndarray) -> np.ndarray:
        x = np.hstack([_MODES[mode](tokens) for mode in modes]).astype(np.float32)
        for weights, activation in layers:
            x = activation(
                np.einsum("ij,kj->ik", x, weights["linear.weight"]) + weights.get("linear.bias", 0)
            )
        return x

    return pooled


def prompts(declared: Sequence[Path]) -> tuple[str, str]:
    """What the model wants before a query or a term, and before a passage."""
    texts = (json.loads(path.read_text("utf-8")) for path in declared if path.name == PROMPTS)
    config: dict[str, Any] = next(texts, {})
    known = config.get("prompts") or {}
    usual = known.get(config.get("default_prompt_name"), "")
    return known.get("query", usual), known.get("document") or known.get("passage", usual)
