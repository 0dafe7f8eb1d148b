"""Evaluates the line reader's ONNX graph with PyTorch tensors, so that its weights can be trained."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from glyphwire_filters.core import FilterError
from glyphwire_filters.readers.network.graph import NetworkGraph, Operation
from glyphwire_filters.readers.network.runtime import Floats


class TorchGraph:
    """The first `frozen` operations keep their weights, as batch norms do."""

    def __init__(self, graph: NetworkGraph, frozen: int) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._graph, self._frozen = graph, frozen
        self._steps = graph.operations[:-1]
        precision = torch.bfloat16 if self.device.type == "cpu" and _has_bfloat16() else torch.float32
        self._kinds = _KINDS.copy()
        self._kinds["Conv"] = partial(_convolve, precision=precision)
        if unknown := {step.kind for step in self._steps} - self._kinds.keys():
            raise FilterError(f"this release of rapidocr has a network that cannot be taught: it uses {unknown}")
        used = {name for step in self._steps for name in step.inputs} & graph.weights.keys()
        self._weights = {name: torch.tensor(graph.weights[name], device=self.device) for name in sorted(used)}
        trained = [name for step in self._steps[frozen:] for name in self._trained_inputs(step)]
        self.trained = {name: self._weights[name].clone().requires_grad_() for name in trained}

    def _trained_inputs(self, step: Operation) -> list[str]:
        if step.kind == "Conv" and step.attributes.get("group", 1) > 1:  # Few weights, and a slow gradient.
            return step.inputs[2:]
        names = step.inputs[1:3] if step.kind in ("Conv", "MatMul", "Add", "Mul", "BatchNormalization") else []
        return [name for name in names if name in self._weights and self._weights[name].numel() > 1]

    def frozen_part(self, batch: Tensor) -> dict[str, Tensor]:
        given = {self._graph.input: batch.to(self.device, memory_format=torch.channels_last)}
        return self._run(self._steps[: self._frozen], self._weights | given)

    def logits(self, frozen_part: dict[str, Tensor], untaught: bool = False) -> Tensor:
        """With the weights as they are now, or as they were at the start."""
        values = self._run(self._steps[self._frozen :], frozen_part | ({} if untaught else self.trained))
        return values[self._steps[-1].output]

    def _run(self, steps: list[Operation], values: dict[str, Tensor]) -> dict[str, Tensor]:
        for step in steps:
            values[step.output] = self._kinds[step.kind](*(values[name] for name in step.inputs), **step.attributes)
        return values

    def trained_weights(self) -> dict[str, Floats]:
        return {name: weight.detach().cpu().numpy() for name, weight in self.trained.items()}


def _has_bfloat16() -> bool:
    """Without the instructions for it, bfloat16 is slower than float32."""
    return torch.cpu._is_avx512_bf16_supported()


def _padded(x: Tensor, kernel_shape: list[int], auto_pad: bytes) -> Tensor:
    if auto_pad != b"SAME_UPPER":
        return x
    rows, columns = (side - 1 for side in kernel_shape)
    return functional.pad(x, (columns // 2, columns - columns // 2, rows // 2, rows - rows // 2))


def _convolve(x: Tensor, kernel: Tensor, bias: Tensor | None = None, *, precision: torch.dtype, **of: Any) -> Tensor:
    x, kernel, bias = x.to(precision), kernel.to(precision), None if bias is None else bias.to(precision)
    strides, groups = of.get("strides", [1, 1]), of.get("group", 1)
    if kernel.shape[2:] == (1, 1) and strides == [1, 1] and groups == 1:  # Much quicker as a matrix product.
        return functional.linear(x.permute(0, 2, 3, 1), kernel.flatten(1), bias).permute(0, 3, 1, 2)
    x = _padded(x, kernel.shape[2:], of.get("auto_pad", b""))
    return functional.conv2d(x, kernel, bias, strides, of.get("pads", [0, 0])[:2], groups=groups)


def _max_pool(x: Tensor, kernel_shape: list[int], strides: list[int], auto_pad: bytes = b"", **_: Any) -> Tensor:
    """Padding with 0 is right here, since the pool follows a ReLU."""
    return functional.max_pool2d(_padded(x, kernel_shape, auto_pad), kernel_shape, strides)


def _normalise(x: Tensor, scale: Tensor, bias: Tensor, mean: Tensor, variance: Tensor, **of: Any) -> Tensor:
    return functional.batch_norm(x.float(), mean, variance, scale, bias, eps=of["epsilon"])


def _slice(x: Tensor, starts: Tensor, ends: Tensor, axes: Tensor, _steps: Tensor | None = None) -> Tensor:
    return x.narrow(int(axes), int(starts), int(ends) - int(starts))


def _reshape(x: Tensor, shape: Tensor) -> Tensor:
    return x.reshape([size or x.shape[axis] for axis, size in enumerate(shape.tolist())])


_KINDS: dict[str, Callable[..., Tensor]] = {
    "Add": operator.add,
    "AveragePool": lambda x, kernel_shape, strides, **_: functional.avg_pool2d(x, kernel_shape, strides),
    "BatchNormalization": _normalise,
    "Concat": lambda *parts, axis: torch.cat(parts, axis),
    "Div": operator.truediv,
    "Gelu": functional.gelu,
    "HardSigmoid": lambda x, alpha, beta: (alpha * x + beta).clamp(0, 1),
    "MatMul": operator.matmul,
    "MaxPool": _max_pool,
    "Mul": operator.mul,
    "Pow": lambda x, exponent: x ** exponent.item(),
    "ReduceMean": lambda x, axes, keepdims=1: x.mean(axes, keepdim=bool(keepdims)),
    "Relu": functional.relu,
    "Reshape": _reshape,
    "Shape": lambda x: torch.tensor(x.shape, device=x.device),
    "Sigmoid": torch.sigmoid,
    "Slice": _slice,
    "Softmax": lambda x, axis: x.softmax(axis),
    "Sqrt": torch.sqrt,
    "Squeeze": lambda x, axes: x.squeeze(axes),
    "Sub": operator.sub,
    "Transpose": lambda x, perm: x.permute(perm),
    "Unsqueeze": lambda x, axes: x.unsqueeze(*axes),
}
