"""Where the project looks: its drawn masks, boxes and scan paths, placed on the input picture."""

from collections.abc import Iterator
from typing import Any

from glyphwire.gui.locate.template_nodes import REGION_PORT
from glyphwire.gui.preview.editors.inputs import drawable_inputs, parameter_value
from glyphwire.gui.preview.figures import Figure, figures, first_of
from glyphwire.gui.preview.frames import frames_of, picture_before
from glyphwire.gui.session import Session
from glyphwire.project.model import Address
from glyphwire_filters.core import CoordinateSystem


def aiming_figures(session: Session) -> list[Figure]:
    """Shapes that follow a part lie where it is on the sample, or else where they were drawn."""
    return [figure for node in session.body.nodes for figure in _figures_of(session, node)]


def _figures_of(session: Session, node: str) -> Iterator[Figure]:
    results, transforms = session.results, list[Any]()
    if results and (picture := picture_before(results, node)):
        transforms = [first_of(transform) for transform in frames_of(results, picture)[-1].transforms]
    if None in transforms:
        return
    for address in drawable_inputs(session, node):
        beside = Address(node, f"{address.port}Alignment")
        if address.port == REGION_PORT:
            continue  # It lies on the template's own picture.
        if beside.port not in session.checked_body.nodes[node].input_types:
            continue  # Without an alignment input beside it, a shape is a plain value and no place on the picture.
        alignment = first_of(session.value(beside)) or parameter_value(session, beside) or CoordinateSystem()
        for index, figure in enumerate(figures(parameter_value(session, address))):
            points = alignment.to_picture(figure.points)
            for transform in transforms:
                points = transform.to_source(points)
            yield Figure(points, figure.label or ("" if index else node))
