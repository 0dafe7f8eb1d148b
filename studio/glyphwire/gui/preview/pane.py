"""One preview: it follows the selection, or stays pinned to a port."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QFrame, QMenu, QStackedWidget, QWidget

from glyphwire.engine.results import Results
from glyphwire.gui.preview.editors.input_editor import InputEditor
from glyphwire.gui.preview.editors.inputs import drawable_inputs
from glyphwire.gui.preview.frames import is_of, stacked_on
from glyphwire.gui.preview.levels import LevelsMenu
from glyphwire.gui.preview.remarks import Remark
from glyphwire.gui.preview.scene import OVERVIEW, Scene, placed_outputs, scene_of
from glyphwire.gui.preview.stage import Stage
from glyphwire.gui.preview.summary import value_text
from glyphwire.gui.session import Session
from glyphwire.gui.widgets import Placeholder, StatusLine, bar, column, menu_button, menu_text, tool_button
from glyphwire.project.model import OUTPUTS, Address
from glyphwire_filters.core.reading import Reading


class PreviewPane(QWidget):
    def __init__(self, session: Session, pinned: Address | None = None) -> None:
        super().__init__()
        self._session = session
        self.pinned = self.address = pinned
        self.stacked: list[Address] = []
        self._edited: Address | None = None
        self._shown_from: Results | None = None
        self.stage, self.notice, self._pages = Stage(), Placeholder(), QStackedWidget()
        self.view = self.stage.view
        self.drawing = InputEditor(session, self.view)
        self.stage.selection_changed.connect(self._show_editor)
        self.drawing.chosen.connect(self.draw)
        self.remark, self._banner = StatusLine(), QFrame()
        self._banner.setProperty("role", "panel")
        column(self._banner, self.remark, margin=5)
        self._pages.addWidget(self.stage)
        self._pages.addWidget(self.notice)
        # The banner is at the foot, so that its coming and going does not move the picture from under a drag.
        column(self, self._header(), self.drawing, self._pages, self._banner, spacing=0).setStretchFactor(
            self._pages, 1
        )
        session.lateness.changed.connect(self._show_lateness)
        session.results_changed.connect(self._take_results)
        session.project_changed.connect(self._follow_edit)
        session.selection_changed.connect(self.refresh)
        session.place_changed.connect(self.refresh)

    def _header(self) -> QWidget:
        self.ports, self.title, self.summary = QComboBox(), StatusLine(), StatusLine()
        self.ports.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.ports.setToolTip("The port that is shown")
        self.ports.textActivated.connect(self._choose_port)
        self.on_original = tool_button("transform", "Show on the original picture, before any crop or turn", None, True)
        self.on_original.clicked.connect(self.refresh)
        self.layers_menu, self.levels_menu = QMenu(self), LevelsMenu(self.view)
        self.layers_menu.aboutToShow.connect(self._list_layers)
        self.details = tool_button("table", "Show the table or the details", None, True)
        self.details.setChecked(True)
        self.details.toggled.connect(self._show_details)
        self._picture_buttons = [
            menu_button("layers", "Stack other results over this picture", self.layers_menu),
            menu_button("histogram", "Window and level", self.levels_menu),
            tool_button("fit", "Fit the picture (F). The wheel zooms; a drag pans.", self.view.fit),
            tool_button("actual_size", "Actual size (1)", self.view.zoom_to_pixels),
        ]
        self.link = tool_button("link", "Zoom and pan together with the other previews of this size", None, True)
        self.link.setChecked(True)
        self.link.setVisible(bool(self.pinned))
        if self.pinned:
            self.pin = tool_button("close", "Close this preview")
        else:
            self.pin = tool_button("pin", "Pin: keep this port in a preview of its own")
        self.title.setContentsMargins(2, 0, 4, 0)
        self.summary.setContentsMargins(4, 0, 4, 0)
        buttons = (self.on_original, self.details, *self._picture_buttons, self.link, self.pin)
        return bar(self.title, self.ports, self.summary, *buttons, stretch=self.summary, spacing=1)

    def draw(self, address: Address) -> None:
        """Take up an input of the selected node for drawing."""
        self._edited = address
        self.on_original.setChecked(False)
        self.refresh()
        self.drawing.start_drawing()

    def look_like(self, other: "PreviewPane") -> None:
        self.stacked = list(other.stacked)
        self.on_original.setChecked(other.on_original.isChecked())
        self.view.set_levels(other.view.levels)
        self.refresh()

    def _choose_port(self, port: str) -> None:
        if self.address:
            self._session.select([self.address.node], Address.parse(f"{self.address.node}.{port}"))

    def _show_details(self, is_shown: bool) -> None:
        self.stage.shows_details = is_shown
        self.stage.arrange()

    def _take_results(self) -> None:
        if self._session.results is not self._shown_from or self._shown_from is None:
            self.refresh()

    def _show_lateness(self) -> None:
        is_late = self._session.lateness.is_late
        self.view.set_stale(is_late)
        for part in (self.stage.details, self.summary, self.remark):
            part.setEnabled(not is_late)

    def _follow_edit(self) -> None:
        if self._wanted_address() != self.address or self._wanted_input() != self._edited:
            self.refresh()
        else:
            self._show_editor()

    def _show_editor(self) -> None:
        can_be_drawn_on = self.view.picture and self.stage.scene.is_drawn_on
        self.drawing.edit(self._edited if can_be_drawn_on else None, self.stage.element)

    def _wanted_address(self) -> Address | None:
        """None for a pinned port that is gone."""
        session, body = self._session, self._session.checked_body
        wanted = self.pinned or session.port
        if wanted and (wanted == OVERVIEW or body.source_type(wanted) or body.target_type(wanted)):
            return wanted
        if self.pinned:
            return None
        if session.node is None or session.node == OUTPUTS or session.node not in body.nodes:
            return OVERVIEW
        node = body.nodes[session.node]
        readings = [port for port, port_type in node.output_types.items() if is_of(port_type, Reading)]
        return Address(session.node, next(iter([*readings, *node.output_types, *node.input_types]), ""))

    def _wanted_input(self) -> Address | None:
        inputs = [] if self.pinned else drawable_inputs(self._session, self._session.node)
        return next((at for at in (self._edited, self._session.port) if at in inputs), next(iter(inputs), None))

    def refresh(self) -> None:
        session, earlier = self._session, self.address
        self.address, self._edited = self._wanted_address(), self._wanted_input()
        self._shown_from = session.results
        scene, body = self._scene(), session.checked_body
        port_type = self.address and (body.source_type(self.address) or body.target_type(self.address))
        self.stage.show_scene(scene, str(port_type or ""), keeps_selection=self.address == earlier)
        self._show_editor()
        self._show_header(scene)
        self._show_lateness()
        remark = scene.remark or Remark("Nothing to show", "Add sample pictures in the filmstrip, or select a node.")
        self.notice.say(*remark)
        self._pages.setCurrentWidget(self.notice if self.stage.is_empty else self.stage)
        self._banner.setVisible(bool(scene.remark) and not self.stage.is_empty)
        self.remark.say(f"{remark.title}.  {remark.text}", remark.role)

    def _scene(self) -> Scene:
        session, results, address = self._session, self._session.results, self.address
        if address is None:
            return Scene(remark=Remark("Gone", f"{self.pinned} was deleted or renamed."))
        if results is None and not session.stale:
            return Scene(remark=Remark("Not run", f"{session.place} does not run for this picture."))
        if results is None or address.node not in results.body.nodes:
            working = Remark("Working…", "The first results are on their way.")
            return Scene(frame=self.stage.scene.frame, remark=working) if results else Scene(remark=working)
        beside = drawable_inputs(session, self._edited and self._edited.node)
        stacked = [other for other in (*self.stacked, *beside) if other not in (address, self._edited)]
        if self._edited and address == self._edited:  # The editor draws it, where its alignment puts it.
            address = self._edited._replace(
                port=next(iter(results.body.nodes[address.node].output_types), address.port)
            )
        return scene_of(results, address, stacked, self.on_original.isChecked(), editing=bool(self._edited))

    def _show_header(self, scene: Scene) -> None:
        address = self.address or self.pinned or OVERVIEW
        node = self._session.checked_body.nodes.get(address.node)
        has_ports = node is not None and address != OVERVIEW and not self.pinned and bool(address.port)
        self.ports.setVisible(has_ports)
        if node and has_ports:
            shown = str(address).removeprefix(f"{address.node}.")
            wired = [target.port for target in self._session.checked_body.wires if target.node == address.node]
            names = list(dict.fromkeys([*node.output_types, *wired, shown]))
            if names != [self.ports.itemText(index) for index in range(self.ports.count())]:
                self.ports.clear()
                self.ports.addItems(names)
            self.ports.setCurrentText(shown)
        if address == OVERVIEW:
            self.title.say(f"Outputs of {self._session.place.graph}", "")
            self.summary.say("Select a node to see its results.")
        else:
            self.title.say(str(address) if self.pinned else address.node, "")
            self.summary.say("" if scene.value is None else value_text(scene.value))
        self.on_original.setVisible(scene.has_original)
        self.details.setVisible(bool(self.stage.details.parts) and not self.view.isHidden())
        for button in self._picture_buttons:
            button.setVisible(not self.view.isHidden())

    def _list_layers(self) -> None:
        self.layers_menu.clear()
        results, frame = self._session.results, self.stage.scene.frame
        for address in placed_outputs(results) if results else ():
            if results and address != self.address and (address in self.stacked or stacked_on(frame, results, address)):
                action = self.layers_menu.addAction(menu_text(str(address)))
                action.setCheckable(True)
                action.setChecked(address in self.stacked)
                action.toggled.connect(partial(self._stack, address))
        if self.layers_menu.isEmpty():
            self.layers_menu.addAction("No other regions, shapes or readings lie on this picture").setEnabled(False)

    def _stack(self, address: Address, is_stacked: bool) -> None:
        self.stacked = [other for other in self.stacked if other != address] + [address] * is_stacked
        self.refresh()
