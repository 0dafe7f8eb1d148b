"""Halves the line reader's time by doing its large matrix products in 8 bits.

Nine tenths of its work is in 1 × 1 convolutions, which are matrix products once the channels come last.
Activations are scaled as each line is read, so no calibration pictures are needed.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import numpy.typing as npt

from glyphwire_filters.readers.network.graph import NetworkGraph, Operation

_LEAST_CHANNELS = 96  # Smaller products gain less than the rounding costs.
_LEAST_CLASSES = 1000


def in_eight_bits(graph: NetworkGraph) -> NetworkGraph:
    weights, operations = dict(graph.weights), list[Operation]()
    pooled: set[str] = set()  # Values of one pixel, as in squeeze-and-excitation.
    for step in graph.operations:
        kernel = weights.get(step.inputs[1]) if step.kind == "Conv" else None
        if step.attributes.get("axes") == [2, 3] or pooled.issuperset(set(step.inputs) - weights.keys()):
            pooled.add(step.output)
            operations.append(step)
        elif kernel is not None and kernel.shape[2:] == (1, 1) and min(kernel.shape[:2]) >= _LEAST_CHANNELS:
            before, after = f"{step.output}/channels last", f"{step.output}/product"
            matrix = _rounded(kernel[:, :, 0, 0].T, step.output, weights)
            operations += [
                Operation("Transpose", step.inputs[:1], before, {"perm": [0, 2, 3, 1]}),
                Operation("DynamicQuantizeMatMul", [before, *matrix, "", *step.inputs[2:]], after),
                Operation("Transpose", [after], step.output, {"perm": [0, 3, 1, 2]}),
            ]
        elif step.kind == "Gelu":  # The quick form differs by less than the rounding after it.
            operations.append(replace(step, kind="FastGelu"))
        else:
            operations.append(step)
    classes, bias = graph.classifier_weights
    if len(weights[bias]) >= _LEAST_CLASSES:
        product, total = operations[-3:-1]
        matrix = _rounded(weights[classes], product.output, weights)
        operations[-3:-1] = [Operation("DynamicQuantizeMatMul", [product.inputs[0], *matrix, "", bias], total.output)]
    return replace(graph, operations=operations, weights=weights)


def _rounded(matrix: npt.NDArray[Any], name: str, weights: dict[str, npt.NDArray[Any]]) -> list[str]:
    """Add the matrix in 8 bits, and a scale for each of its columns, to the weights. Gives their names."""
    # CPUs without VNNI add the products of two neighbouring rows in 16 bits, so each such pair must fit in 8.
    pair_sums = matrix[:-1:2] + matrix[1::2]
    largest = np.maximum(np.abs(matrix).max(axis=0), np.abs(pair_sums).max(axis=0))
    scales = np.maximum(largest, 1e-12) / np.float32(127)
    added = {f"{name}/8 bits": np.round(matrix / scales).astype(np.int8), f"{name}/scales": scales}
    weights.update(added)
    return list(added)
