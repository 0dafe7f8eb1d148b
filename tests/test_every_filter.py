"""What holds for every filter in the registry, whoever adds it."""

import ast
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pytest

import glyphwire_filters
from glyphwire_filters.core import FilterError, LoopEnded, Region
from glyphwire_filters.core.registry import filter_names, find_class, find_filter
from glyphwire_filters.core.spec import REQUIRED
from glyphwire_filters.core.types import (
    IMAGE,
    Variable,
    definite,
    element_type,
    is_enum,
    parse_type,
)
from glyphwire_filters.core.values import to_json
from tests.filter_inputs import PICTURES, awkward, call, ordinary_arguments
from tests.port_types import check_type


def content(value):
    """A copy that `==` can compare."""
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, value.tobytes()
    if isinstance(value, Region):
        return value.width, value.height, value.runs.tobytes()
    return list(map(content, value)) if isinstance(value, Sequence) and not isinstance(value, str) else to_json(value)


def cases(spec):
    """Each awkward value in one input and in all of its type, under each choice that the filter offers."""
    ordinary = ordinary_arguments(spec)
    changes = {}
    for port in spec.inputs:
        for name, value in awkward(port.type).items():
            alike = [other for other in spec.inputs if definite(other.type) == definite(port.type)]
            changes[f"{port.name} = {name}"] = {port.name: value}
            changes[f"{' = '.join(other.name for other in alike)} = {name}"] = {other.name: value for other in alike}
    choices = [{}] + [
        {port.name: choice}
        for port, usual in zip(spec.inputs, ordinary, strict=True)
        if is_enum(port.type) and not spec.category.startswith(("ocr", "readers"))  # Each font is a model to load.
        for choice in port.type.cls
        if choice != usual
    ]
    for choice in choices:
        for name, change in {"ordinary inputs": {}, **changes}.items():
            arguments = [
                (choice | change).get(port.name, usual) for port, usual in zip(spec.inputs, ordinary, strict=True)
            ]
            yield " ".join([name, *choice.values()]), arguments


def outputs_or_refusal(spec, arguments):
    try:
        return call(spec, arguments)
    except (FilterError, LoopEnded):
        return None


@pytest.mark.parametrize(
    "name", [name for name in filter_names() if any(awkward(port.type) for port in find_filter(name).inputs)]
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_awkward_input_gives_a_result_of_the_declared_type_or_a_clear_error(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spec, faults = find_filter(name), []
    for case, arguments in cases(spec):
        before = content(arguments)
        try:
            if (outputs := outputs_or_refusal(spec, arguments)) is not None:
                for port, value in zip(spec.outputs, outputs, strict=True):
                    check_type(value, port.type)
        except Exception as error:
            faults.append(f"{case}: {type(error).__name__}: {str(error).splitlines()[:2]}")
        assert content(arguments) == before, f"{case}: an input was changed"
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    "name", [name for name in filter_names() if IMAGE in (p.type for p in find_filter(name).inputs)]
)
def test_the_layout_of_pixels_in_memory_changes_no_result(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spec = find_filter(name)
    plain = ordinary_arguments(spec)
    strided = [PICTURES["a strided picture"] if isinstance(value, np.ndarray) else value for value in plain]
    assert content(outputs_or_refusal(spec, plain)) == content(outputs_or_refusal(spec, strided))


@pytest.mark.parametrize("name", filter_names())
def test_the_declaration_is_complete(name):
    spec = find_filter(name)
    assert spec.name == name
    assert spec.summary.endswith((".", "?"))
    assert len({port.name for port in spec.inputs + spec.outputs}) == len(spec.inputs + spec.outputs)
    for port in spec.inputs + spec.outputs:
        if not isinstance(element_type(port.type), Variable):
            assert parse_type(str(port.type), find_class) == port.type, port.name
    for port in spec.inputs:
        if port.default is not REQUIRED and port.default is not None:
            check_type(port.check(port.default) if port.check else port.default, port.type)


def test_no_two_filters_share_a_name():
    sources = [path.read_text(encoding="utf-8") for path in Path(glyphwire_filters.__file__).parent.glob("*/**/*.py")]
    names = Counter(
        name
        for source in sources
        for function in ast.parse(source).body
        for mark in getattr(function, "decorator_list", ())
        if ast.unparse(mark).startswith("filter(")
        for name in (function.name, mark.args[0].value)
    )
    assert [name for name, count in names.items() if count > 1] == []
    assert len(names) == 2 * len(filter_names())
