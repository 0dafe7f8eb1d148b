"""The messages of an ONNX file, to and from plain values."""

from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Any

import numpy as np
import numpy.typing as npt


def _messages() -> Any:
    """Only this module of onnx is loaded: importing the package would take longer than all else before a first line."""
    package = find_spec("onnx")
    spec = package and PathFinder.find_spec("onnx_ml_pb2", package.submodule_search_locations)
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


proto = _messages()

_DTYPES = {proto.TensorProto.FLOAT: "<f4", proto.TensorProto.INT8: "|i1", proto.TensorProto.INT64: "<i8"}
_DATA_TYPES = {dtype: number for number, dtype in _DTYPES.items()}
_ATTRIBUTE_FIELDS = {int: ("INT", "i"), float: ("FLOAT", "f"), bytes: ("STRING", "s"), list: ("INTS", "ints")}


def array_of(tensor: Any) -> npt.NDArray[Any]:
    return np.frombuffer(tensor.raw_data, _DTYPES[tensor.data_type]).reshape(tensor.dims)


def tensor_fields(name: str, array: npt.NDArray[Any]) -> dict[str, Any]:
    return {"name": name, "dims": array.shape, "data_type": _DATA_TYPES[array.dtype.str], "raw_data": array.tobytes()}


def value_of(attribute: Any) -> Any:
    kind = proto.AttributeProto.AttributeType.Name(attribute.type)
    return {name: cls(getattr(attribute, field)) for cls, (name, field) in _ATTRIBUTE_FIELDS.items()}[kind]


def attribute_fields(name: str, value: Any) -> dict[str, Any]:
    kind, field = _ATTRIBUTE_FIELDS[type(value)]
    return {"name": name, "type": kind, field: value}


def floats_fields(name: str, shape: list[int | str] | None = None) -> dict[str, Any]:
    """Of a graph's input or output. A name in the shape stands for any size."""
    sizes = shape and {"dim": [{"dim_param" if isinstance(size, str) else "dim_value": size} for size in shape]}
    return {"name": name, "type": {"tensor_type": {"elem_type": proto.TensorProto.FLOAT, "shape": sizes}}}
