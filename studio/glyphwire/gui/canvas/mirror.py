"""Keeps the scene's items the same as the project. Opening, editing, undoing and redoing all end here."""

from collections.abc import Collection, Iterable, Mapping
from functools import reduce

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QGraphicsItem

from glyphwire.gui.canvas.comment_item import CommentItem
from glyphwire.gui.canvas.looks import NodeLook, WireLook, node_looks, wire_looks
from glyphwire.gui.canvas.node_item import NodeItem, node_size
from glyphwire.gui.canvas.status import node_status, node_thumbnail
from glyphwire.gui.canvas.view import GraphView
from glyphwire.gui.canvas.wire_item import WireItem
from glyphwire.gui.session import Session
from glyphwire.project.arrange import arranged
from glyphwire.project.edits import Position
from glyphwire.project.model import INPUTS, NEXT, OUTPUTS, Place

GAP = 44  # Between a node and the next.
_ROOM_FOR_A_CHAIN = 380  # Between the inputs and the outputs of an empty graph.


class Mirror:
    def __init__(self, session: Session, view: GraphView) -> None:
        self._session, self._view = session, view
        self.nodes: dict[str, NodeItem] = {}
        self.wires: dict[WireLook, WireItem] = {}
        self.comments: dict[str, CommentItem] = {}
        self._routed: object = None
        self.guessed_positions: dict[Place, dict[str, Position]] = {}  # Of nodes that the project gives none.

    def update(self) -> None:
        session = self._session
        looks = node_looks(session.checked, session.place)
        outdated = {node for node, item in self.nodes.items() if looks.get(node) != item.look}
        wires = [
            wire for wire in wire_looks(session.checked_body) if {wire.source.node, wire.target.node} <= looks.keys()
        ]
        kept = {wire for wire in wires if outdated.isdisjoint((wire.source.node, wire.target.node))}
        if outdated or self.wires.keys() - kept:
            self._view.cancel_gesture()
        for wire in self.wires.keys() - kept:
            self.wires.pop(wire).delete()
        for node in outdated:
            self.nodes.pop(node).delete()
        has_new_nodes = len(self.nodes) < len(looks)
        for node, position in self._positions(looks).items():
            if node not in self.nodes:
                self.nodes[node] = NodeItem(looks[node], self._thumbnail)
                self._view.scene().addItem(self.nodes[node])
            self.nodes[node].setPos(*position)
        for wire in wires:
            if wire not in self.wires:
                source, target = self.nodes[wire.source.node], self.nodes[wire.target.node]
                self.wires[wire] = WireItem(wire, source.outputs[wire.source], target.inputs[wire.target])
                self._view.scene().addItem(self.wires[wire])
        self._reroute()
        self._update_comments()
        self.update_selection()
        if has_new_nodes or session.lateness.is_late or not session.stale:  # Else results are on their way.
            self.update_statuses()

    def update_selection(self) -> None:
        selected = set(self._session.selection)
        for node, item in self.nodes.items():
            item.setSelected(node in selected)

    def select_comments(self, names: Collection[str]) -> None:
        for name, item in self.comments.items():
            item.setSelected(name in names)

    def update_statuses(self) -> None:
        for item in self.nodes.values():
            item.show_status(node_status(self._session, item.look))

    def extent(self) -> QRectF:
        return extent_of([*self.nodes.values(), *self.comments.values()])

    def sizes(self) -> dict[str, tuple[float, float]]:
        return {node: item.size for node, item in self.nodes.items()}

    def _thumbnail(self, node: str, width: int, height: int) -> QImage | None:
        return node_thumbnail(self._session, self.nodes[node].look, width, height)

    def _reroute(self) -> None:
        """A node that moved may have come into the way of any wire."""
        scene = [(item, item.pos()) for item in self.nodes.values()], list(self.wires.values())
        if scene != self._routed:
            self._routed = scene
            for wire in self.wires.values():
                wire.draw_path()

    def _update_comments(self) -> None:
        comments = self._session.body.layout.comments
        for name in [name for name, item in self.comments.items() if item.comment != comments.get(name)]:
            self._view.cancel_gesture()
            self.comments.pop(name).delete()
        for name in comments.keys() - self.comments.keys():
            self.comments[name] = CommentItem(name, comments[name])
            self._view.scene().addItem(self.comments[name])

    def _positions(self, looks: Mapping[str, NodeLook]) -> dict[str, Position]:
        body, guessed = self._session.body, self.guessed_positions.setdefault(self._session.place, {})
        known = {node: at for node, at in {**guessed, **body.layout.positions}.items() if node in looks}
        if len(known) < len(looks):
            sizes = {node: node_size(look) for node, look in looks.items()}
            if body.nodes and not known:
                guessed.update(arranged(body, sizes))
            else:
                guessed.update(_around(known, sizes))
        return {node: known.get(node) or guessed[node] for node in looks}


def _around(known: Mapping[str, Position], sizes: Mapping[str, tuple[float, float]]) -> dict[str, Position]:
    """Places for the other nodes: takers at the right end, and the rest at the left end."""
    frames = {node: QRectF(*at, *sizes[node]) for node, at in known.items()}
    extent = reduce(QRectF.united, frames.values(), QRectF()) if frames else QRectF(0, 0, _ROOM_FOR_A_CHAIN, 0)
    for node in (node for node in sizes if node not in known):
        if node in (OUTPUTS, NEXT):
            left = frames[OUTPUTS].x() if OUTPUTS in frames else extent.right() + GAP
        else:
            left = frames[INPUTS].x() if INPUTS in frames else extent.left() - GAP - sizes[node][0]
        frames[node] = clear_of(QRectF(left, extent.top(), *sizes[node]), frames.values())
    return {node: (frame.x(), frame.y()) for node, frame in frames.items() if node not in known}


def extent_of(items: Iterable[QGraphicsItem]) -> QRectF:
    return reduce(QRectF.united, (item.sceneBoundingRect() for item in items), QRectF())


def clear_of(frame: QRectF, others: Collection[QRectF]) -> QRectF:
    """The frame, moved down until it covers none of the others."""
    while covered := [other for other in others if other.intersects(frame)]:
        frame = frame.translated(0, max(other.bottom() for other in covered) + GAP / 2 - frame.top())
    return frame
