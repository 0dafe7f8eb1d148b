"""Edits that depend on where things are on the canvas: adding, moving and arranging nodes."""

from contextlib import suppress

from PySide6.QtCore import QPointF, QRectF

from glyphwire.engine.check import check_project
from glyphwire.gui import editing
from glyphwire.gui.canvas.looks import node_looks
from glyphwire.gui.canvas.mirror import GAP, Mirror, clear_of
from glyphwire.gui.canvas.node_item import HEADER, NARROWEST, ROW, node_size
from glyphwire.gui.canvas.view import WireEnd
from glyphwire.gui.session import Session
from glyphwire.project import edits
from glyphwire.project.arrange import arranged
from glyphwire.project.edits import Position
from glyphwire.project.errors import ProjectError
from glyphwire.project.model import FORMULA, INPUTS, NEXT, OUTPUTS, Address, Comment, Formula, Node, Project
from glyphwire.project.order import downstream
from glyphwire_filters.core.spec import NodeSpec

_PICTURE = "inImage"


class Placing:
    def __init__(self, session: Session, mirror: Mirror) -> None:
        self._session, self._mirror = session, mirror

    def add(self, at: QPointF, spec: NodeSpec, on_wire: Address | None = None) -> None:
        project, node = self._with_node(spec, (at.x(), at.y()))
        self._session.apply(self._inserted(project, node, on_wire), f"Add {spec.name}", select=[node])

    def add_to_wire_end(self, at: QPointF, end: WireEnd, spec: NodeSpec) -> None:
        session = self._session
        corner = at - QPointF((NARROWEST + GAP) * (not end.is_output), HEADER + ROW / 2)
        project, node = self._with_node(spec, self.free_spot(corner))
        try:
            project = editing.with_wire_to_node(session, project, end.address, end.is_output, node)
        except ProjectError as error:
            session.message.emit(f"Not wired: {error}")
        session.apply(self._with_room_after(project, node), f"Add {spec.name}", select=[node])

    def append(self, spec: NodeSpec, otherwise: QPointF) -> None:
        last_id = self._session.node or ("" if self._session.body.nodes else INPUTS)
        last = self._mirror.nodes.get(last_id)
        wanted = last.pos() + QPointF(last.width + GAP, 0) if last and last.outputs else otherwise
        project, node = self._with_node(spec, self.free_spot(wanted))
        for output in (output for output in last.outputs if output != editing.NEW_INPUT) if last else ():
            with suppress(ProjectError):
                project = editing.with_wire_to_node(self._session, project, output, True, node)
                break
        if last and (picture := self._session.checked_body.wires.get(Address(last_id, _PICTURE))):
            project = self._with_picture(project, picture, Address(node, _PICTURE), spec)
        self._session.apply(self._with_room_after(project, node), f"Add {spec.name}", select=[node])

    def free_spot(self, wanted: QPointF) -> Position:
        """The first place at or below this one where a node would cover no other. The outputs will make way."""
        spot = QRectF(wanted.x(), wanted.y(), NARROWEST + GAP, 110)
        others = [item.sceneBoundingRect() for node, item in self._mirror.nodes.items() if node not in (OUTPUTS, NEXT)]
        spot = clear_of(spot, others)
        return spot.x(), spot.y()

    def has_dragged(self) -> bool:
        mirror, layout = self._mirror, self._session.body.layout
        before = {**mirror.guessed_positions.get(self._session.place, {}), **layout.positions}
        has_moved = any(item.pos() != QPointF(*before[node]) for node, item in mirror.nodes.items())
        return has_moved or any(item.comment != layout.comments[name] for name, item in mirror.comments.items())

    def keep_dragged(self, dropped: str | None, on_wire: Address | None) -> None:
        """Write into the project what the user has just dragged."""
        project = self.as_shown()
        for name, item in self._mirror.comments.items():
            project = edits.set_comment(project, self._session.place, name, item.comment)
        self._session.apply(self._inserted(project, dropped, on_wire) if dropped else project, "Move")

    def arrange(self) -> None:
        """A comment frame follows the nodes that it held."""
        session, nodes = self._session, self._mirror.nodes
        positions = arranged(session.body, self._mirror.sizes())
        project = edits.move_nodes(session.project, session.place, positions)
        for name, frame in self._mirror.comments.items():
            area = QRectF()
            for node, item in nodes.items():
                if frame.sceneBoundingRect().contains(item.sceneBoundingRect().center()):
                    area |= QRectF(*positions[node], *item.size)
            if not area.isEmpty():
                project = edits.set_comment(project, session.place, name, framing(area, frame.text))
        session.apply(project, "Arrange")

    def as_shown(self) -> Project:
        """The project with each node where the canvas has it, guessed positions included."""
        positions = {node: (item.x(), item.y()) for node, item in self._mirror.nodes.items()}
        return edits.move_nodes(self._session.project, self._session.place, positions)

    def _with_node(self, spec: NodeSpec, position: Position) -> tuple[Project, str]:
        node = Node(FORMULA, formula=Formula(outputs={"result": ""})) if spec.name == FORMULA else edits.new_node(spec)
        return edits.add_node(self.as_shown(), self._session.place, node, position)

    def _with_picture(self, project: Project, picture: Address, target: Address, spec: NodeSpec) -> Project:
        """A node that follows masks or regions needs their picture too."""
        is_free = str(target) not in project.body(self._session.place).wires
        if is_free and any(port.name == target.port for port in spec.inputs):
            with suppress(ProjectError):
                return editing.with_wire(self._session, project, picture, target)
        return project

    def _inserted(self, project: Project, node: str, on_wire: Address | None) -> Project:
        if on_wire is None:
            return project
        try:
            return self._with_room_after(editing.with_node_on_wire(self._session, project, node, on_wire), node)
        except ProjectError as error:
            self._session.message.emit(f"Not inserted into the wire: {error}")
            return project

    def _with_room_after(self, project: Project, node: str) -> Project:
        """What a new node feeds, and the outputs, move right until they are clear of it."""
        place = self._session.place
        body = project.body(place)
        width, _ = node_size(node_looks(check_project(project, self._session.catalog), place)[node])
        later = {other: at for other, at in body.layout.positions.items() if other != node}
        later = {other: later[other] for other in later.keys() & {*downstream(body, [node]), OUTPUTS, NEXT}}
        shift = body.layout.positions[node][0] + width + GAP - min((x for x, _ in later.values()), default=0)
        return edits.move_nodes(project, place, {other: (x + max(0, shift), y) for other, (x, y) in later.items()})


def framing(area: QRectF, text: str) -> Comment:
    frame = area.adjusted(-18, -44, 18, 16).toRect()
    return Comment(text, frame.x(), frame.y(), frame.width(), frame.height())
