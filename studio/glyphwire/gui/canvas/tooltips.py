"""What the canvas says of the item under the pointer."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QGraphicsItem, QToolTip

from glyphwire.gui.canvas.node_item import NodeItem, Socket
from glyphwire.gui.canvas.view import GraphView
from glyphwire.gui.canvas.wire_item import WireItem
from glyphwire.gui.preview.summary import value_text
from glyphwire.gui.reports import node_problems
from glyphwire.gui.session import Session
from glyphwire.gui.widgets import tip
from glyphwire.project.model import Address
from glyphwire_filters.core.types import Conditional


class Tooltips(QObject):
    def __init__(self, session: Session, view: GraphView) -> None:
        super().__init__(view)
        self._session, self._view = session, view

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return False
        item = self._view.item_at(self._view.mapToScene(event.pos()), QGraphicsItem)
        QToolTip.showText(event.globalPos(), describe(self._session, item) if item else "", self._view)
        return True


def describe(session: Session, item: QGraphicsItem) -> str:
    if isinstance(item, Socket):
        return _of_port(session, item)
    if isinstance(item, WireItem):
        return _of_wire(session, item)
    if isinstance(item, NodeItem):
        spec, look = session.spec(item.id), item.look
        problems = map(str, node_problems(session, item.id))
        return tip(f"{look.title} ({item.id})", spec.summary if spec else "", *problems)
    return tip("Double-click to edit the comment.")


def _of_port(session: Session, socket: Socket) -> str:
    address, spec = socket.address, session.spec(socket.address.node)
    if not address.port:
        return tip(f"Wire this to any port to give the graph a {socket.look.label}.")
    port = spec and (spec.output if socket.is_output else spec.input)(address.port)
    return tip(f"{socket.look.label}: {socket.look.type}", port.help if port else "", _value(session, address))


def _of_wire(session: Session, wire: WireItem) -> str:
    carried = wire.output_port.look.type
    return tip(
        f"{wire.look.source} → {wire.look.target}: {carried}",
        "Array mode: the node runs once for each element." * wire.look.for_each,
        "Conditional: it may carry Nil." * isinstance(carried, Conditional),
        _value(session, wire.look.source),
    )


def _value(session: Session, address: Address) -> str:
    return value_text(session.value(address)) if session.results and session.results.has(address) else ""
