"""The canvas as the window sees it: breadcrumbs over the graph, with each gesture made into an edit."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, QPointF, QRectF, QTimer, Signal
from PySide6.QtGui import QCursor, QShowEvent
from PySide6.QtWidgets import QApplication, QGraphicsItem, QWidget

from glyphwire.gui import editing
from glyphwire.gui.canvas.breadcrumbs import Breadcrumbs
from glyphwire.gui.canvas.comment_item import CommentItem
from glyphwire.gui.canvas.mirror import Mirror, extent_of
from glyphwire.gui.canvas.node_item import HEADER, NARROWEST, NodeItem, Socket
from glyphwire.gui.canvas.notice import Notice
from glyphwire.gui.canvas.placing import Placing, framing
from glyphwire.gui.canvas.tooltips import Tooltips
from glyphwire.gui.canvas.view import OPTIONAL, GraphView, WireEnd
from glyphwire.gui.canvas.wire_item import WireItem
from glyphwire.gui.dialogs import ask_for_text
from glyphwire.gui.ports import fitting_filters
from glyphwire.gui.session import Session
from glyphwire.gui.theme import theme
from glyphwire.gui.toolbox.popup import SearchPopup
from glyphwire.gui.toolbox.search import rarity
from glyphwire.gui.widgets import column
from glyphwire.project import edits
from glyphwire.project.clipboard import copy_nodes, paste_nodes
from glyphwire.project.errors import ProjectError
from glyphwire.project.model import Address, Comment, Place, Project
from glyphwire.project.names import unused_name
from glyphwire_filters.core.spec import NodeSpec

_STATUSES_MS = 150
_READABLE_ZOOM = 0.6


class Canvas(QWidget):
    menu_requested = Signal(OPTIONAL, QPoint)  # The port under the pointer, or None; where on the screen.

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.view = GraphView(partial(editing.refusal, session))
        self.view.viewport().installEventFilter(Tooltips(session, self.view))
        self.mirror = Mirror(session, self.view)
        self.placing = Placing(session, self.mirror)
        self.breadcrumbs = Breadcrumbs(session)
        self.notice = Notice(self.view)
        self.search = SearchPopup(self, session)
        column(self, self.breadcrumbs, self.view, spacing=0)
        self.setFocusProxy(self.view)
        self._place: Place | None = None
        self._was_paused = False
        self._outlooks: dict[Place, tuple[QPointF, float]] = {}
        # Items are replaced from the event loop, never inside the mouse event that one of them is handling.
        self._soon = QTimer(self, singleShot=True, interval=0, timeout=self.update_now)
        self._statuses_soon = QTimer(self, singleShot=True, interval=_STATUSES_MS, timeout=self._show_statuses)
        self._listen_to_session()
        self._listen_to_view()

    def _listen_to_session(self) -> None:
        session = self._session
        session.opened.connect(self._start_afresh)
        session.project_changed.connect(self._soon.start)
        session.place_changed.connect(self._soon.start)
        session.selection_changed.connect(self.mirror.update_selection)
        session.results_changed.connect(self._show_results)
        session.lateness.changed.connect(self._show_statuses)
        session.runner.state_changed.connect(self._show_pause)
        session.message.connect(self.notice.say)
        theme.changed.connect(self._repaint)

    def _listen_to_view(self) -> None:
        view = self.view
        view.port_clicked.connect(self._point_at)
        view.wired.connect(self._wire)
        view.wired_to_node.connect(self._wire_to_node)
        view.wire_dropped.connect(self._search_for_wire)
        view.wires_cut.connect(lambda targets: editing.remove(self._session, wires=targets))
        view.released.connect(self._take_selection_and_positions)
        view.filter_dropped.connect(self._drop_filter)
        view.double_clicked.connect(self._open)
        view.hint.connect(self.notice.hold)
        view.menu_requested.connect(self._request_menu)

    # Showing.

    @property
    def is_up_to_date(self) -> bool:
        return not (self._soon.isActive() or self._statuses_soon.isActive())

    def update_now(self) -> None:
        self._soon.stop()
        if not self.isVisible():  # There is no size yet to fit the graph into.
            return
        place, previous = self._session.place, self._place
        if previous and previous != place:
            self._outlooks[previous] = self.view.centre, self.view.zoom
        self.mirror.update()
        self._place = place
        if previous != place and place in self._outlooks:
            self.view.look_at(*self._outlooks[place])
        elif previous != place:
            self.view.fit(self.mirror.extent(), _READABLE_ZOOM)

    def showEvent(self, event: QShowEvent) -> None:
        self._soon.start()

    def _start_afresh(self) -> None:
        self._place = None
        self._outlooks.clear()
        self.mirror.guessed_positions.clear()

    def _show_results(self) -> None:
        if self._session.stale or QApplication.mouseButtons():  # While a slider is dragged, the preview comes first.
            if not self._statuses_soon.isActive():
                self._statuses_soon.start()
        elif not self._soon.isActive():
            self._show_statuses()

    def _show_statuses(self) -> None:
        """Again and again while results are awaited, to follow the node that is running."""
        self._statuses_soon.stop()
        self.mirror.update_statuses()
        if self._session.stale and self._session.runner.busy:
            self._statuses_soon.start()

    def _show_pause(self) -> None:
        runner = self._session.runner
        if runner.paused or self._was_paused:
            self.mirror.update_statuses()
        self._was_paused = runner.paused
        place, node = runner.active_node or (None, "")
        if runner.paused and place == self._place and node in self.mirror.nodes:
            self.view.reveal(self.mirror.nodes[node].sceneBoundingRect())

    def _repaint(self) -> None:
        for item in self.view.scene().items():
            item.update()
        self.view.viewport().update()

    def fit(self) -> None:
        self.update_now()
        self.view.fit(self.mirror.extent())

    def reveal_selection(self) -> None:
        self.update_now()
        if not (area := extent_of(self.view.selected_nodes())).isEmpty():
            self.view.reveal(area)

    def pointer(self) -> QPointF:
        """Where the mouse is on the canvas; the middle if it is elsewhere."""
        position = self.view.mapFromGlobal(QCursor.pos())
        return self.view.mapToScene(position) if self.view.rect().contains(position) else self.view.centre

    # Commands.

    def search_filters(self, position: QPointF | None = None) -> None:
        at = self.pointer() if position is None else position
        self._open_search(self._usable_specs(), at, "Add a filter", partial(self.placing.add, at))

    def add_filter(self, spec: NodeSpec) -> None:
        """After the selected node, or the inputs of an empty graph, and wired to it if it fits."""
        self.update_now()
        self.placing.append(spec, self.view.centre)
        self.reveal_selection()

    def selected_comments(self) -> list[str]:
        comments = self._session.body.layout.comments
        return [name for name, item in self.mirror.comments.items() if item.isSelected() and name in comments]

    def delete_selection(self) -> None:
        wires = [wire.target for wire, item in self.mirror.wires.items() if item.isSelected()]
        editing.remove(self._session, editing.selected_filters(self._session), wires, self.selected_comments())

    def select_all(self) -> None:
        self.mirror.select_comments(self.mirror.comments)
        self._session.select(list(self.mirror.nodes))

    def copied(self) -> str:
        self.update_now()
        session = self._session
        return copy_nodes(
            self.placing.as_shown(), session.place, editing.selected_filters(session), self.selected_comments()
        )

    def paste(self, text: str) -> None:
        session, earlier = self._session, self._session.body.layout.comments
        try:
            project, nodes = paste_nodes(session.project, session.place, text, self.placing.free_spot(self.pointer()))
        except ProjectError:
            session.message.emit("The clipboard holds no nodes.")
        else:
            session.apply(project, "Paste", select=nodes)
            self.reveal_selection()
            self.mirror.select_comments(self.mirror.comments.keys() - earlier.keys())

    def add_comment(self) -> None:
        """Around the selected nodes, if there are any."""
        area = extent_of(self.view.selected_nodes())
        area = QRectF(self.pointer(), self.pointer() + QPointF(300, 180)) if area.isEmpty() else area
        name = unused_name("comment", self._session.body.layout.comments)
        self._edit_comment(name, framing(area, ""))

    def _edit_comment(self, name: str, comment: Comment) -> None:
        def write(text: str) -> None:
            session = self._session
            session.apply(
                edits.set_comment(session.project, session.place, name, replace(comment, text=text)), "Comment"
            )

        ask_for_text(self, "Comment", "What this part does:", comment.text, write)

    def arrange(self) -> None:
        self.update_now()
        self.placing.arrange()
        self.fit()

    def enter(self, node: str | None) -> None:
        session = self._session
        if node and node in session.body.nodes and session.body.nodes[node].filter in session.project.graphs:
            name = session.body.nodes[node].filter
            session.go(session.trail.into(node, name).in_case(next(iter(session.project.graphs[name].cases), None)))

    # Gestures.

    def _point_at(self, port: Address) -> None:
        self._session.select([port.node], port if port.port else None)

    def _lifted(self, project: Project, end: WireEnd) -> Project:
        return edits.disconnect(project, self._session.place, end.lifted_from) if end.lifted_from else project

    def _wire(self, end: WireEnd, other: Address) -> None:
        session, ends = self._session, end.joined_to(other)
        if other != end.lifted_from:
            session.attempt("Connect", lambda project: editing.with_wire(session, self._lifted(project, end), *ends))

    def _wire_to_node(self, end: WireEnd, node: str) -> None:
        def edit(project: Project) -> Project:
            return editing.with_wire_to_node(
                self._session, self._lifted(project, end), end.address, end.is_output, node
            )

        if node != (end.lifted_from or end.address).node:  # Else the wire was only nudged.
            self._session.attempt("Connect", edit)

    def _search_for_wire(self, end: WireEnd, position: QPointF) -> None:
        body = self._session.checked_body
        if carried := body.source_type(end.address) if end.is_output else body.target_type(end.address):
            specs = fitting_filters(self._usable_specs(), carried, outputs=not end.is_output)
            title = f"Filters that {'take' if end.is_output else 'give'} {carried}"
            self._open_search(specs, position, title, partial(self.placing.add_to_wire_end, position, end))

    def _usable_specs(self) -> list[NodeSpec]:
        return sorted(editing.usable_specs(self._session), key=rarity)

    def _open_search(self, specs: list[NodeSpec], at: QPointF, title: str, add: Callable[[NodeSpec], None]) -> None:
        def add_in_sight(spec: NodeSpec) -> None:
            add(spec)
            self.reveal_selection()

        self.search.choose(specs, title, self.view.mapToGlobal(self.view.mapFromScene(at)), add_in_sight)

    def _take_selection_and_positions(self, wire_under_node: Address | None) -> None:
        selected = [node for node, item in self.mirror.nodes.items() if item.isSelected()]
        if not self._soon.isActive() and self.placing.has_dragged():  # While it is, the items are out of date.
            self.placing.keep_dragged(selected[0] if wire_under_node else None, wire_under_node)
            self._soon.start()  # Positions are whole pixels, so a slight drag changes the item alone.
        self._session.select(selected)

    def _drop_filter(self, name: str, position: QPointF, wire: Address | None) -> None:
        if spec := next((spec for spec in self._usable_specs() if spec.name == name), None):
            self.placing.add(position - QPointF(NARROWEST / 2, HEADER / 2), spec, wire)

    def _open(self, item: QGraphicsItem | None, position: QPointF) -> None:
        if isinstance(item, NodeItem):
            self.enter(item.id)
        elif isinstance(item, CommentItem):
            self._edit_comment(item.id, item.comment)
        elif item is None:
            self.search_filters(position)

    def _request_menu(self, at: QPoint) -> None:
        item = self.view.item_at(self.view.mapToScene(at), Socket, NodeItem, WireItem, CommentItem)
        if isinstance(item, Socket):
            self._point_at(item.address)
        elif item is None or not item.isSelected():
            self.view.scene().clearSelection()
            self._session.select([item.id] if isinstance(item, NodeItem) else ())
            if item:
                item.setSelected(True)
        self.menu_requested.emit(self._session.port if isinstance(item, Socket) else None, self.view.mapToGlobal(at))
