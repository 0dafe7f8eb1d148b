"""Asserts that a value is what its port's type says."""

from collections.abc import Sequence
from pathlib import Path, PurePath

import numpy as np

from glyphwire_filters.core import Mask, Region
from glyphwire_filters.core.image import checked_image
from glyphwire_filters.core.types import IMAGE, ArrayOf, Conditional, Variable, fields_of
from tests.filter_inputs import settled

_ALSO_ALLOWED = {float: int, Path: (str, PurePath), Mask: Region}


def check_type(value, port_type):
    if isinstance(port_type, Conditional):
        return value is None or check_type(value, port_type.inner)
    if isinstance(port_type, Variable):
        return check_type(value, settled(port_type))
    if isinstance(port_type, ArrayOf):
        assert isinstance(value, Sequence) and not isinstance(value, str), f"{type(value)} is no {port_type}"
        return all(check_type(element, port_type.inner) for element in value)
    assert isinstance(value, (port_type.cls, _ALSO_ALLOWED.get(port_type.cls, ()))), f"{value!r} is no {port_type}"
    if port_type == IMAGE:
        assert checked_image(value) is value, f"a picture of {value.dtype} and {value.shape}"
        assert np.isfinite(value).all(), "a picture that is not finite"
    elif isinstance(value, Region):
        assert np.array_equal(Region.from_mask(np.asarray(value)).runs, value.runs), "a region with malformed runs"
    elif isinstance(value, float):
        assert np.isfinite(value), f"the number {value}"
    return all(check_type(getattr(value, name), field) for name, field in fields_of(type(value)).items())
