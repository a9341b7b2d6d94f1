"""Give each token its own scale in a quantised ONNX model, so that texts can share a batch.

As published, such a model rounds a layer's input to bytes by the largest number in the whole batch,
so a text's vector would depend on the others. Here each token's row is divided by its own largest
number, rounded by a fixed scale, and multiplied back after the product.
"""

from functools import cache
from typing import Any

import numpy as np
from google.protobuf import descriptor_pb2, message_factory

# The fields of ONNX's messages that are used here. Protobuf keeps the others as they are.
_FIELDS = {
    "Model": {"graph": (7, "Graph"), "opsets": (8, "Opset*")},
    "Opset": {"domain": (1, "string"), "version": (2, "int64")},
    "Graph": {"nodes": (1, "Node*"), "constants": (5, "Tensor*")},
    "Node": {
        "inputs": (1, "string*"),
        "outputs": (2, "string*"),
        "operator": (4, "string"),
        "attributes": (5, "Attribute*"),
    },
    "Attribute": {"name": (1, "string"), "ints": (8, "int64*"), "type": (20, "int32")},
    "Tensor": {
        "shape": (1, "int64*"),
        "type": (2, "int32"),
        "name": (8, "string"),
        "data": (9, "bytes"),
    },
}
_INTS, _TENSOR_TYPES = 7, {"float32": 1, "uint8": 2, "int64": 7}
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
    model = _model_type().FromString(published)
    nodes = list(model.graph.nodes)
    # By divided value: what to multiply it by, and the operators that it goes through first.
    largest: dict[str, tuple[str, list[str]]] = {}
    version = max(opset.version for opset in model.opsets if opset.domain in ("", "ai.onnx"))
    del model.graph.nodes[:]

    def add(operator: str, inputs: list[str], output: str) -> Any:
        return model.graph.nodes.add(operator=operator, inputs=inputs, outputs=[output])

    for node in nodes:
        if node.operator == _QUANTISE:
            [given], (rounded, scale, zero) = node.inputs, node.outputs
            add("Abs", [given], f"{rounded}/size")
            reduction = add("ReduceMax", [f"{rounded}/size"], f"{rounded}/most")
            if version < _AXES_AS_INPUT:
                reduction.attributes.add(name="axes", type=_INTS, ints=[-1])
            else:
                reduction.inputs.append("kgt_last")
            add("Add", [f"{rounded}/most", "kgt_tiny"], f"{rounded}/largest")
            add("Div", [given, f"{rounded}/largest"], f"{rounded}/shares")
            add("QuantizeLinear", [f"{rounded}/shares", "kgt_step", "kgt_zero"], rounded)
            add("Identity", ["kgt_step"], scale)
            add("Identity", ["kgt_zero"], zero)
            largest[rounded] = f"{rounded}/largest", _PRODUCT
        elif divided := [name for name in node.inputs if name in largest]:
            factor, (expected, *later) = largest[divided[0]]
            if node.operator != expected or divided != node.inputs[:1]:
                return None
            [result] = node.outputs
            if later:
                model.graph.nodes.append(node)
                largest[result] = factor, later
            else:
                add("Mul", node.inputs, f"{result}/shares")
                add("Mul", [f"{result}/shares", factor], result)
        else:
            model.graph.nodes.append(node)
    for name, value in _CONSTANTS.items():
        kind = _TENSOR_TYPES[value.dtype.name]
        model.graph.constants.add(name=name, type=kind, shape=value.shape, data=value.tobytes())
    return model.SerializeToString() if largest else None


@cache
def _model_type() -> Any:
    file, kinds = (
        descriptor_pb2.FileDescriptorProto(name="kgt_onnx"),
        descriptor_pb2.FieldDescriptorProto,
    )
    for message, fields in _FIELDS.items():
        described = file.message_type.add(name=message)
        for name, (number, kind) in fields.items():
            label = kinds.LABEL_REPEATED if kind.endswith("*") else kinds.LABEL_OPTIONAL
            field, kind = (
                described.field.add(name=name, number=number, label=label),
                kind.strip("*"),
            )
            if kind in _FIELDS:
                field.type, field.type_name = kinds.TYPE_MESSAGE, kind
            else:
                field.type = kinds.Type.Value(f"TYPE_{kind.upper()}")
    return message_factory.GetMessages([file])["Model"]
