"""Encoders that declare their own pooling, layers and prompts, and the hub's refusals."""

import json

import numpy as np
import onnx
import pytest
from helpers import finish, http_server, spawn
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import save_file

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.encoders import models

TABLE = np.random.default_rng(0).normal(size=(4, 300)).astype(np.float32)


def write_model(folder, *, pooled=False, declared=None):
    """A token's vector is its row of TABLE plus its position's. The table is in a data file."""
    nodes = [
        helper.make_node("Gather", ["table", "input_ids"], ["words"]),
        helper.make_node("Gather", ["table", "position_ids"], ["places"]),
        helper.make_node("Add", ["words", "places"], ["tokens"]),
        helper.make_node("ReduceMax", ["tokens"], ["whole"], axes=[1], keepdims=0),
    ]
    given = [
        helper.make_tensor_value_info(n, TensorProto.INT64, None)
        for n in ("input_ids", "position_ids")
    ]
    output = helper.make_tensor_value_info("whole" if pooled else "tokens", TensorProto.FLOAT, None)
    graph = helper.make_graph(
        nodes, "tiny", given, [output], [numpy_helper.from_array(TABLE, "table")]
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    onnx.save(model, folder / "model.onnx", save_as_external_data=True, location="model.onnx_data")
    vocabulary = {"?": 0, "red": 1, "clay": 2, "pot": 3}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": None,
        "post_processor": None,
        "decoder": None,
        "pre_tokenizer": {"type": "WhitespaceSplit"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "?"},
    }
    for name, content in {"tokenizer.json": tokenizer, **(declared or {})}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))


def unit(vector):
    return pytest.approx(vector / np.linalg.norm(vector), abs=1e-5)


TOKENS = TABLE[[3, 1]] + TABLE[[0, 1]]


@pytest.mark.parametrize(("pooled", "expected"), [(False, TOKENS.mean(0)), (True, TOKENS.max(0))])
def test_positions_and_a_pooled_output(tmp_path, pooled, expected):
    write_model(tmp_path, pooled=pooled)
    assert models.load(str(tmp_path), Progress()).encode(["pot red"])[0] == unit(expected)


def test_declared_pooling_layers_and_prompts(tmp_path):
    declared = {
        "modules.json": [{"path": ""}, {"path": "1_Pooling"}, {"path": "2_Dense"}],
        "1_Pooling/config.json": {
            "pooling_mode_cls_token": True,
            "pooling_mode_mean_tokens": False,
        },
        "2_Dense/config.json": {"activation_function": "torch.nn.modules.activation.Tanh"},
        "config_sentence_transformers.json": {"prompts": {"query": "q: ", "passage": "p: "}},
    }
    write_model(tmp_path, declared=declared)
    save_file({"linear.weight": TABLE / 99}, tmp_path / "2_Dense" / "model.safetensors")
    encoder = models.load(str(tmp_path), Progress())
    assert encoder.encode(["pot red"])[0] == unit(np.tanh(TABLE / 99 @ TOKENS[0]))
    assert (encoder.query_prompt, encoder.passage_prompt) == ("q: ", "p: ")


def synced(name, corpus, tmp_path, answer):
    with http_server(answer) as url:
        places = {"HF_ENDPOINT": url, "HF_HUB_CACHE": str(tmp_path / "hub")}
        return finish(spawn("sync", "corpus", corpus, "--encoder", "a/b", "-t", name, env=places))


def test_a_models_data_file_is_fetched(name, corpus, tmp_path):
    (folder := tmp_path / "model").mkdir()
    write_model(folder)

    def hub(request):
        path = folder / request.path.partition("/main/")[2]
        if not path.is_file():
            return 404, b"", {"X-Error-Code": "EntryNotFound"}
        return 200, path.read_bytes(), {"ETag": path.name.encode().hex(), "X-Repo-Commit": "a" * 40}

    status, _, err = synced(name, corpus, tmp_path, hub)
    assert status == 0, err


def test_a_gated_model_is_said_to_be_so(name, corpus, tmp_path):
    _, _, err = synced(name, corpus, tmp_path, lambda _: (403, b"", {"X-Error-Code": "GatedRepo"}))
    assert "gated" in err and "HF_TOKEN" in err
