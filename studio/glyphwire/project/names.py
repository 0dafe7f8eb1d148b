"""The names that users give, and the ones that are made for them."""

import re
from collections.abc import Container
from itertools import count

from glyphwire.project.errors import ProjectError


def snake_case(name: str) -> str:
    """`ThresholdToRegion_Dynamic` becomes `threshold_to_region_dynamic`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def name_for_port(port: str) -> str:
    """A name for a graph's input or output that is wired to this port: `outBestScore` becomes `best_score`."""
    return snake_case(re.sub(r"^(in|out)(?=[A-Z])", "", port))


def unused_name(wanted: str, taken: Container[str]) -> str:
    if wanted not in taken:
        return wanted
    stem = re.sub(r"_\d+$", "", wanted)
    return next(name for number in count(2) if (name := f"{stem}_{number}") not in taken)


def check_new_name(name: str, taken: Container[str]) -> None:
    if not name.isidentifier():
        raise ProjectError(f"{name!r} cannot be a name: use letters, digits and _, and start with a letter")
    if name in taken:
        raise ProjectError(f"the name {name!r} is taken")
