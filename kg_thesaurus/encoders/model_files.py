"""The files of a pretrained encoder: in a folder, or in the Hugging Face hub's local cache."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kg_thesaurus.errors import EncoderError

SAFETENSORS = "model.safetensors"
_ONNX = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")


class ModelFiles(NamedTuple):
    """The files that decide an encoder's vectors."""

    weights: Path
    tokenizer: Path
    config: Path | None  # only safetensors need one

    @property
    def paths(self) -> list[Path]:
        """All of them, with any that hold an ONNX model's weights beside it."""
        beside = self.weights.parent.glob(f"{self.weights.name}[._]data*")
        return [*filter(None, self), *sorted(beside)]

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
            reply = getattr(error, "response", getattr(error.__cause__, "response", None))
            status = getattr(reply, "status_code", 0)
            if status == 401 and token is False:  # only a private or gated model gets the token
                return fetch(file, token=None)
            if status in (403, 404):
                return None
            cause = type(error.__cause__ or error).__name__
            raise EncoderError(
                f"The encoder '{repository}' cannot be downloaded ({cause})."
            ) from error
        return Path(path)

    return _chosen(fetch)


def _parsed(name: str) -> tuple[str, str]:
    if not (match := re.fullmatch(r"(\w[\w.-]*/\w[\w.-]*)(?:@([\w.-]+))?", name)):
        raise EncoderError(f"The encoder '{name}' is not a folder, nor a name such as owner/model.")
    return match[1], match[2] or "main"


def _chosen(file: Callable[[str], Path | None]) -> ModelFiles | None:
    """`file` gives one of a model's files by its name, or None if the model has no such file."""
    weights = next(filter(None, map(file, (*_ONNX, SAFETENSORS))), None)
    if not (weights and (tokenizer := file("tokenizer.json"))):
        return None
    config = file("config.json") if weights.name == SAFETENSORS else None
    return ModelFiles(weights, tokenizer, config)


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
