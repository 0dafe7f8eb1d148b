"""The path of a wire. One that ran behind a node would seem to end at it, so it goes around."""

from collections.abc import Sequence
from functools import reduce

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath, QPainterPathStroker

_CLEARANCE = 9
_LANE = 0.35  # Wires to neighbouring ports keep this share of their distance as they go around together.
_MOST_DETOURS = 3


def curve(start: QPointF, end: QPointF) -> QPainterPath:
    across = end.x() - start.x()
    pull = QPointF(min(150.0, max(abs(across) / 2, min(30.0, abs(end.y() - start.y())), 70.0 * (across < 0))), 0)
    path = QPainterPath(start)
    path.cubicTo(start + pull, end - pull, end)
    return path


def route(start: QPointF, end: QPointF, nodes: Sequence[QRectF], port_depth: float) -> QPainterPath:
    """Over or under the nodes that are in the way. `port_depth` is how far down its node the wire ends."""
    between = [node for node in nodes if start.x() < node.left() and node.right() < end.x()]
    path, avoided = curve(start, end), QRectF()
    for _ in range(_MOST_DETOURS if between else 0):
        line = QPainterPathStroker().createStroke(path)
        if not (in_the_way := [node for node in between if not avoided.contains(node) and line.intersects(node)]):
            break
        avoided = reduce(QRectF.united, in_the_way, avoided)
        offset = _CLEARANCE + _LANE * port_depth % 30
        level = min(
            avoided.top() - offset, avoided.bottom() + offset, key=lambda y: abs(y - start.y()) + abs(y - end.y())
        )
        path = curve(start, QPointF(avoided.left() + _CLEARANCE, level))
        path.connectPath(curve(QPointF(avoided.right() - _CLEARANCE, level), end))
    return path
