"""No value that a project can give a parameter crashes a filter or fills the memory. See docs/limits.md."""

import pytest

from glyphwire_filters.core import FilterError, LoopEnded
from glyphwire_filters.core.registry import filter_names, find_filter
from glyphwire_filters.core.types import FILE, INTEGER, REAL, STRING, Scalar, definite, element_type
from glyphwire_filters.core.values import can_be_written, from_json, to_json
from tests.filter_inputs import call, ordinary, ordinary_arguments
from tests.fuzzing import IS_LONG_RUN

pytestmark = [
    pytest.mark.skipif(not IS_LONG_RUN, reason="it takes minutes: set GLYPHWIRE_FUZZ_ROUNDS"),
    pytest.mark.filterwarnings("ignore::RuntimeWarning"),
]

NUMBERS = [-(10**30), -5, 0, 1e-300, 10**6, 10**9, 10**30, 1e300]
TEXTS = ["", ".", "a\0b.png", "\ud800", "4" * 100_000]
ASKS_FOR_TIME = {"inEpochs", "inSteps"}


def with_each_number_changed(data):
    if isinstance(data, dict):
        return [{**data, key: changed} for key in data for changed in with_each_number_changed(data[key])]
    if isinstance(data, list):
        return [[changed, *data[1:]] for first in data[:1] for changed in with_each_number_changed(first)]
    return NUMBERS if data is None or type(data) in (int, float) else []


def extremes(port, usual):
    """As a project would write them."""
    if port.name in ASKS_FOR_TIME or not (isinstance(element_type(port.type), Scalar) and can_be_written(port.type)):
        return []
    if definite(port.type) in (STRING, FILE):
        return TEXTS
    if definite(port.type) in (INTEGER, REAL):
        return [*NUMBERS, *([port.range.low, port.range.high] if port.range else [])]
    return with_each_number_changed(to_json(usual or ordinary(port.type)))


@pytest.mark.parametrize("name", [name for name in filter_names() if name != "GrabImage_Camera"])
def test_an_extreme_parameter_gives_a_result_or_a_clear_error(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spec, faults = find_filter(name), []
    usual = ordinary_arguments(spec)
    for at, port in enumerate(spec.inputs):
        for data in extremes(port, usual[at]):
            try:
                call(spec, [*usual[:at], from_json(data, port.type), *usual[at + 1 :]])
            except (FilterError, LoopEnded):
                pass
            except Exception as error:
                faults.append(f"{port.name} = {data!r:.120}: {error!r:.120}")
    assert not faults, "\n".join(faults)
