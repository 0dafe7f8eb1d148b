"""The installed line reader's graph, as plain values that can be simplified, trained and written back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy.typing as npt

from glyphwire_filters.readers.network.onnx_file import (
    array_of,
    attribute_fields,
    floats_fields,
    proto,
    tensor_fields,
    value_of,
)

_RUNTIME_DOMAIN = "com.microsoft"
_RUNTIME_KINDS = ("Gelu", "FastGelu", "DynamicQuantizeMatMul")


@dataclass
class Operation:
    kind: str
    inputs: list[str]
    output: str
    attributes: dict[str, Any] = field(default_factory=dict)


@dataclass
class NetworkGraph:
    """Operations in the order they run. The last three are the classifier: MatMul, Add and Softmax."""

    input: str
    operations: list[Operation]
    weights: dict[str, npt.NDArray[Any]]
    opset: int
    characters: Sequence[str]

    @property
    def classifier_weights(self) -> tuple[str, str]:
        """The names of its matrix and its bias, which have a column for each class."""
        return self.operations[-3].inputs[1], self.operations[-2].inputs[1]

    @staticmethod
    def load(path: Path) -> "NetworkGraph":
        model = proto.ModelProto.FromString(path.read_bytes())
        operations = [
            Operation(
                node.op_type,
                list(node.input),
                node.output[0],
                {attribute.name: value_of(attribute) for attribute in node.attribute},
            )
            for node in model.graph.node
        ]
        weights = {tensor.name: array_of(tensor) for tensor in model.graph.initializer}
        listing = {entry.key: entry.value for entry in model.metadata_props}["character"]
        operations = _for_any_height(_with_gelu(_with_biases(_without_identities(operations), weights)))
        return NetworkGraph(
            model.graph.input[0].name, operations, weights, model.opset_import[0].version, classes_of(listing)
        )

    def to_bytes(self) -> bytes:
        model = proto.ModelProto(
            ir_version=8, opset_import=[{"version": self.opset}, {"domain": _RUNTIME_DOMAIN, "version": 1}]
        )
        model.graph.name = "line reader"
        model.graph.input.add(**floats_fields(self.input, ["lines", 3, "height", "width"]))
        model.graph.output.add(**floats_fields(self.operations[-1].output))
        for step in self.operations:
            model.graph.node.add(
                op_type=step.kind,
                input=step.inputs,
                output=[step.output],
                domain=_RUNTIME_DOMAIN if step.kind in _RUNTIME_KINDS else None,
                attribute=[attribute_fields(*each) for each in step.attributes.items()],
            )
        for name in sorted({name for step in self.operations for name in step.inputs} & self.weights.keys()):
            model.graph.initializer.add(**tensor_fields(name, self.weights[name]))
        return model.SerializeToString()


def classes_of(listing: str) -> list[str]:
    """PP-OCR's classes: CTC's blank, the characters that its dictionary lists one a line, and the space."""
    return ["", *listing.removesuffix("\n").split("\n"), " "]


def _without_identities(operations: list[Operation]) -> list[Operation]:
    sources: dict[str, str] = {}
    for step in operations:
        step.inputs = [sources.get(name, name) for name in step.inputs]
        if step.kind == "Identity":
            sources[step.output] = step.inputs[0]
    return [step for step in operations if step.kind != "Identity"]


def _with_biases(operations: list[Operation], weights: dict[str, npt.NDArray[Any]]) -> list[Operation]:
    """An Add of one number for each channel becomes the bias of the Conv before it."""
    readers = Counter(name for step in operations for name in step.inputs)
    kept = operations[:1]
    for step in operations[1:]:
        last = kept[-1]
        follows_conv = last.kind == "Conv" and len(last.inputs) == 2 and readers[last.output] == 1
        if follows_conv and step.kind == "Add" and step.inputs[0] == last.output and step.inputs[1] in weights:
            weights[step.inputs[1]] = weights[step.inputs[1]].ravel()
            kept[-1] = Operation("Conv", [*last.inputs, step.inputs[1]], step.output, last.attributes)
        else:
            kept.append(step)
    return kept


def _with_gelu(operations: list[Operation]) -> list[Operation]:
    """Paddle exports GELU as five operations."""
    kept: list[Operation] = []
    for step in operations:
        kept.append(step)
        if [each.kind for each in kept[-5:]] == ["Div", "Erf", "Add", "Mul", "Mul"]:
            kept[-5:] = [Operation("Gelu", kept[-5].inputs[:1], step.output)]
    return kept


def _for_any_height(operations: list[Operation]) -> list[Operation]:
    """The network learnt from lines of several heights. Only its export fixes one, by how many rows it averages."""
    kept = []
    for step in operations:
        if step.kind == "AveragePool":
            rows = Operation("ReduceMean", step.inputs, f"{step.output}/one row", {"axes": [2]})
            sizes = {key: [1, step.attributes[key][1]] for key in ("kernel_shape", "strides")}
            kept += [rows, Operation(step.kind, [rows.output], step.output, sizes)]
        else:
            kept.append(step)
    return kept
