"""The files of a pretrained encoder: in a folder, or in the Hugging Face hub's local cache."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from kg_thesaurus.errors import EncoderError
from kg_thesaurus.options import DEFAULT_ENCODER

SAFETENSORS = "model.safetensors"
MODULES, PROMPTS = "modules.json", "config_sentence_transformers.json"
_ONNX = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")


class ModelFiles(NamedTuple):
    """The files that decide an encoder's vectors."""

    weights: Path
    tokenizer: Path
    config: Path | None  # only safetensors need one
    # What sentence-transformers declares: modules.json, the files of its modules, and the prompts.
    declared: tuple[Path, ...] = ()

    @property
    def data(self) -> list[Path]:
        """Any files that hold an ONNX model's weights beside it."""
        return sorted(self.weights.parent.glob(f"{self.weights.name}[._]data*"))

    @property
    def paths(self) -> list[Path]:
        """All of them."""
        return [*filter(None, self[:3]), *self.declared, *self.data]

    @property
    def digest(self) -> str:
        """A name for their content, which changes when the model is trained again."""
        return hashlib.sha1(" ".join(map(_checksum, self.paths)).encode()).hexdigest()[:16]


def in_folder(folder: Path) -> ModelFiles | None:
    """A folder's model, or None if it lacks the weights or the tokenizer."""
    return _chosen(lambda name: folder / name if (folder / name).is_file() else None)


def cached(name: str) -> ModelFiles | None:
    """The cache's copy of `owner/model[@revision]`, or None if it is absent or damaged.

    The cache is read as plain folders, since the hub's client is slow to import.
    """
    from huggingface_hub import constants

    repository, revision = _parsed(name)
    root = Path(constants.HF_HUB_CACHE, f"models--{repository.replace('/', '--')}")
    reference = root / "refs" / revision
    commit = reference.read_text().strip() if reference.is_file() else revision
    files = in_folder(root / "snapshots" / commit)
    return None if files is None or any(map(_is_damaged, files.paths)) else files


def download(name: str) -> ModelFiles | None:
    """Fetch a model's files afresh, in place of any that the cache has."""
    import huggingface_hub

    repository, revision = _parsed(name)

    def fetch(file: str, token: bool | None = False) -> Path | None:
        try:
            path = huggingface_hub.hf_hub_download(
                repository, file, revision=revision, force_download=True, token=token
            )
        except Exception as error:  # the hub's client, HTTP and the file system each have their own
            reply: Any = getattr(error, "response", getattr(error.__cause__, "response", None))
            status = getattr(reply, "status_code", 0)
            is_gated = status == 401 or (
                status and reply.headers.get("X-Error-Code") == "GatedRepo"
            )
            if is_gated and token is False:  # only a private or gated model gets the token
                return fetch(file, token=None)
            if is_gated:
                raise EncoderError(
                    f"The encoder '{repository}' is private or gated, or does not exist. If you "
                    "have been given access, set HF_TOKEN."
                ) from error
            if status in (403, 404):
                return None
            cause = type(error.__cause__ or error).__name__
            raise EncoderError(
                f"The encoder '{repository}' cannot be downloaded ({cause})."
            ) from error
        return Path(path)

    wanted = ("onnx/model_quantized.onnx", "tokenizer.json") if name == DEFAULT_ENCODER else None
    return _chosen(lambda file: fetch(file) if not wanted or file in wanted else None)


def _parsed(name: str) -> tuple[str, str]:
    if not (match := re.fullmatch(r"(\w[\w.-]*/\w[\w.-]*)(?:@([\w.-]+))?", name)):
        raise EncoderError(f"The encoder '{name}' is not a folder, nor a name such as owner/model.")
    return match[1], match[2] or "main"


def _chosen(file: Callable[[str], Path | None]) -> ModelFiles | None:
    """`file` gives one of a model's files by its name, or None if the model has no such file."""
    name = next((name for name in (*_ONNX, SAFETENSORS) if (weights := file(name))), None)
    if not (name and weights):
        return None
    config = file("config.json" if name == SAFETENSORS else f"{name}_data")
    declared = [modules := file(MODULES), file(PROMPTS)]
    for folder in _module_folders(modules) if modules else ():
        declared.append(file(f"{folder}/config.json"))
        declared.append(file(f"{folder}/{SAFETENSORS}") if "Dense" in folder else None)
    if not (tokenizer := file("tokenizer.json")):  # last, so that a copy that has it is whole
        return None
    config = config if name == SAFETENSORS else None
    return ModelFiles(weights, tokenizer, config, tuple(filter(None, declared)))


def _module_folders(modules: Path) -> list[str]:
    try:
        folders = [module["path"] for module in json.loads(modules.read_text("utf-8"))]
    except (ValueError, KeyError, TypeError) as error:
        raise EncoderError(f"{modules} is damaged ({error}).") from error
    return [folder for folder in folders if re.fullmatch(r"\d+_(?:Pooling|Dense)", folder)]


def _is_damaged(path: Path) -> bool:
    """The cache names a large file by its SHA-256 sum. Damage to a small one shows on loading."""
    name = path.resolve().name
    return bool(re.fullmatch("[0-9a-f]{64}", name)) and name != _checksum(path)


def _checksum(path: Path) -> str:
    status = path.stat()
    return _sha256(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@cache
def _sha256(path: Path, *state: int) -> str:
    """`state` is part of the cache's key, so that a file that has changed is read again."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
