"""The template editor: draw the mark on one picture, and see at once where it is found on the others."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QSplitter, QWidget

from glyphwire.gui.dialogs import ask, tell
from glyphwire.gui.locate.pictures import save_as_new
from glyphwire.gui.locate.template_nodes import REGION_PORT, maker_of, model_input, with_template_picture
from glyphwire.gui.preview.editors.input_editor import InputEditor
from glyphwire.gui.preview.editors.inputs import drawable_inputs
from glyphwire.gui.preview.figures import Figure, first_of, flattened, outline
from glyphwire.gui.preview.layers import FigureLayer, Layer, make_layer
from glyphwire.gui.preview.outlines import Outlines
from glyphwire.gui.preview.scene import Scene, scene_of
from glyphwire.gui.preview.summary import counted
from glyphwire.gui.preview.view import PictureView
from glyphwire.gui.session import Session
from glyphwire.gui.widgets import StatusLine, bar, column, label, push_button
from glyphwire.gui.workbench.node_dialog import NodeDialog
from glyphwire.gui.workbench.stepping import SampleStepper, step_through
from glyphwire.project.model import Address
from glyphwire_filters.core import FilterError

_ADVICE = "Draw around a mark that every part has, and rub out what varies, such as the lot code."


def open_template_editor(parent: QWidget, session: Session, locator: str, ensure_saved: Callable[[], bool]) -> None:
    if maker_of(session, locator) or _take_picture(parent, session, locator, ensure_saved):
        TemplateEditor(parent, session, locator, ensure_saved).show()


def _take_picture(parent: QWidget, session: Session, locator: str, ensure_saved: Callable[[], bool]) -> bool:
    """Make what the locator now sees the template's picture."""
    picture = None if session.stale else first_of(_given_picture(session, locator))
    if picture is None:
        tell(parent, "There is no picture to draw on.", f"Add a sample picture, and wire it to inImage of {locator}.")
        return False
    if str(model_input(session, locator)) in session.body.wires:
        detail = "Masks and boxes that follow the part were drawn for the old picture, and will have to be moved."
        if not ask(parent, "Start a new template on this picture?", detail, ["New Template"], is_risky=True):
            return False
    if not ensure_saved():
        return False
    try:
        file = session.stored_path(save_as_new(picture, session.folder, "template"))
    except FilterError as error:
        tell(parent, "The template's picture was not saved.", error.cause)
        return False
    return session.attempt("New Template", lambda _: with_template_picture(session, locator, file))


def _given_picture(session: Session, node: str) -> Any:
    """Taken from the wire's source, since a node that cannot run yet has no values of its own."""
    source = session.checked_body.wires.get(Address(node, "inImage"))
    return source and session.value(source)


class TemplateEditor(NodeDialog):
    """Every stroke is an ordinary edit of the maker node, so the studio's results, undo and filmstrip all follow."""

    def __init__(self, parent: QWidget, session: Session, locator: str, ensure_saved: Callable[[], bool]) -> None:
        super().__init__(parent, session, locator, "Template", QSize(1240, 620))
        self.template, self.sample = PictureView(), PictureView()
        self.drawing = InputEditor(session, self.template)
        self.stepper = SampleStepper(session, lambda by: step_through(session.project.samples, session, by))
        self.advice, self.verdict = StatusLine(), StatusLine()
        self.retake = push_button("Draw on This Picture Instead", lambda: self._retake(ensure_saved))
        close = push_button("Close", self.close)
        left, right, halves = QWidget(), QWidget(), QSplitter(childrenCollapsible=False, handleWidth=1)
        column(left, self.drawing, self.template, bar(self.advice), spacing=0).setStretchFactor(self.template, 1)
        header = bar(label("Try on", "muted"), self.stepper, None, self.retake)
        footer = bar(self.verdict, close, stretch=self.verdict)
        column(right, header, self.sample, footer, spacing=0).setStretchFactor(self.sample, 1)
        halves.addWidget(left)
        halves.addWidget(right)
        halves.setSizes([10_000, 10_000])
        column(self, halves)
        for signal in (session.project_changed, session.place_changed, session.results_changed):
            signal.connect(self._refresh)
        session.opened.connect(self.close)
        self.dim_while_late(self.sample, self.verdict)
        self._refresh()
        self._start_drawing()

    def _retake(self, ensure_saved: Callable[[], bool]) -> None:
        if _take_picture(self, self.session, self.node, ensure_saved):
            self._start_drawing()

    def _start_drawing(self) -> None:
        if self.drawing.editor and not self.drawing.editor.items:
            self.drawing.start_drawing()

    def _refresh(self) -> None:
        session = self.session
        if session.place != self.place or (maker := maker_of(session, self.node)) is None:
            self.close()
            return
        region = Address(maker, REGION_PORT)
        self.drawing.edit(region if region in drawable_inputs(session, maker) else None)
        self.stepper.refresh()
        self.retake.setEnabled(not session.stale)
        if not session.stale:
            self._show_template(maker)
            self._show_matches()

    def _scene(self, node: str) -> Scene:
        """Of the node's first output."""
        results, outputs = self.session.results, self.session.checked_body.nodes[node].output_types
        return (
            scene_of(results, Address(node, next(iter(outputs)))) if results and node in results.body.nodes else Scene()
        )

    def _edge_layers(self, edges: Address) -> list[Layer]:
        return list(filter(None, [make_layer(self.session.value(edges), 2)]))

    def _show_template(self, maker: str) -> None:
        picture = first_of(_given_picture(self.session, maker))
        self.template.show_picture(picture, self._edge_layers(Address(maker, "outEdges")))
        remark, is_drawn = self._scene(maker).remark, not self.drawing.editor or self.drawing.editor.items
        if remark and (is_drawn or picture is None):
            self.advice.say(remark.text, remark.role)
        else:
            self.advice.say(_ADVICE)

    def _show_matches(self) -> None:
        scene = self._scene(self.node)
        matches = flattened(scene.value)
        boxes = [(at, Figure(outline(match.rectangle), f"{match.score:.2f}")) for at, match in enumerate(matches)]
        layers = [
            *self._edge_layers(Address(self.node, "outObjectEdges")),
            *([FigureLayer(Outlines.of(boxes), 0)] if boxes else []),
        ]
        self.sample.show_picture(first_of(_given_picture(self.session, self.node)), layers)
        if len(matches) == 1:
            (x, y), angle, scale, score = matches[0][:4]
            self.verdict.say(f"Score {score:.2f} at {x:.1f}, {y:.1f}; turned {angle:z.1f}°, scale {scale:.2f}", "good")
        elif matches:
            self.verdict.say(f"{counted(len(matches), 'part')}; lowest score {matches[-1].score:.2f}", "good")
        elif scene.remark and scene.remark.title != "Nil":
            self.verdict.say(*(("",) if scene.remark.title == "Not run" else scene.remark[1:]))
        else:
            self.verdict.say("Not found on this picture.", "warning")
