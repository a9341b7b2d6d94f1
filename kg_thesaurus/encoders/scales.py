"""Give each token its own scale in a quantised ONNX model, so that texts can share a batch.

As published, such a model rounds a layer's input to bytes by the largest number in the whole batch,
so a text's vector would depend on the others. Here each token's row is divided by its own largest
number, rounded by a fixed scale, and multiplied back after the product.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

_AXES_AS_INPUT = 18  # from this version of ONNX's operators
_QUANTISE, _PRODUCT = "DynamicQuantizeLinear", ["MatMulInteger", "Cast", "Mul"]
_CONSTANTS: dict[str, Any] = {
    "kgt_step": np.float32(1 / 127),
    "kgt_zero": np.uint8(128),
    "kgt_tiny": np.float32(1e-12),
    "kgt_last": np.array([-1], np.int64),
}


def by_token(published: bytes) -> bytes | None:
    """The changed model; or None, unless it is quantised in onnxruntime's usual way."""
    if _QUANTISE.encode() not in published:
        return None
    model = onnx.load_model_from_string(published)
    nodes = list(model.graph.node)
    # By divided value: what to multiply it by, and the operators that it goes through first.
    largest: dict[str, tuple[str, list[str]]] = {}
    version = max(opset.version for opset in model.opset_import if opset.domain in ("", "ai.onnx"))
    del model.graph.node[:]

    def add(operator: str, inputs: Sequence[str], output: str, **attributes: Any) -> None:
        model.graph.node.append(helper.make_node(operator, inputs, [output], **attributes))

    for node in nodes:
        if node.op_type == _QUANTISE:
            [given], (rounded, scale, zero) = node.input, node.output
            add("Abs", [given], f"{rounded}/size")
            if version < _AXES_AS_INPUT:
                add("ReduceMax", [f"{rounded}/size"], f"{rounded}/most", axes=[-1])
            else:
                add("ReduceMax", [f"{rounded}/size", "kgt_last"], f"{rounded}/most")
            add("Add", [f"{rounded}/most", "kgt_tiny"], f"{rounded}/largest")
            add("Div", [given, f"{rounded}/largest"], f"{rounded}/shares")
            add("QuantizeLinear", [f"{rounded}/shares", "kgt_step", "kgt_zero"], rounded)
            add("Identity", ["kgt_step"], scale)
            add("Identity", ["kgt_zero"], zero)
            largest[rounded] = f"{rounded}/largest", _PRODUCT
        elif divided := [name for name in node.input if name in largest]:
            factor, (expected, *later) = largest[divided[0]]
            if node.op_type != expected or divided != node.input[:1]:
                return None
            [result] = node.output
            if later:
                model.graph.node.append(node)
                largest[result] = factor, later
            else:
                add("Mul", node.input, f"{result}/shares")
                add("Mul", [f"{result}/shares", factor], result)
        else:
            model.graph.node.append(node)
    model.graph.initializer.extend(
        numpy_helper.from_array(np.asarray(value), name) for name, value in _CONSTANTS.items()
    )
    return model.SerializeToString() if largest else None
