"""Whatever the user does, the canvas shows the project and nothing else."""

import gc
import random
from collections import Counter
from contextlib import suppress
from types import SimpleNamespace

from PySide6.QtCore import QPoint, QPointF

from glyphwire.gui import editing
from glyphwire.gui.canvas.canvas import Canvas
from glyphwire.gui.canvas.comment_item import CommentItem
from glyphwire.gui.canvas.node_item import NodeItem
from glyphwire.gui.canvas.wire_item import WireItem
from glyphwire.project import edits
from glyphwire.project.errors import ProjectError
from glyphwire.project.file import project_from_json, project_to_json, read_project
from glyphwire.project.model import BOUNDARY_NODES, Address, Comment
from tests.gui.driving import Hand, wait_for
from tests.gui.projects import counting, opened, write

FILTERS = (
    "NegateImage",
    "ThresholdToRegion",
    "DilateRegion",
    "SplitRegionIntoBlobs",
    "RegionArea",
    "RegionBoundingBox",
    "ArraySize",
    "MergeDefault",
    "Formula",
)
MOST_NODES = 6


class Monkey:
    """Each method without an underscore is something that a user does."""

    def __init__(self, hand, seed):
        self._hand, self._session, self._canvas, self._random = hand, hand.session, hand.canvas, random.Random(seed)

    def _spot(self):
        return QPoint(
            self._random.randrange(self._hand.surface.width()), self._random.randrange(self._hand.surface.height())
        )

    def _node(self):
        return self._random.choice(sorted(self._canvas.mirror.nodes))

    def _socket(self, side):
        sockets = [str(address) for item in self._canvas.mirror.nodes.values() for address in getattr(item, side)]
        return self._random.choice(sorted(sockets))

    def _select(self):
        self._session.select(list(dict.fromkeys(self._node() for _ in range(self._random.randint(1, 3)))))

    def add(self):
        if len(self._session.body.nodes) >= MOST_NODES:
            return self.delete()
        wire = self._random.choice([None, *self._session.checked_body.wires])
        position = self._hand.view.mapToScene(self._spot())
        return self._hand.view.filter_dropped.emit(self._random.choice(FILTERS), position, wire)

    def wire(self):
        self._hand.drag(self._socket("outputs"), self._random.choice([self._socket("inputs"), self._node()]))

    def pull(self):
        self._hand.drag(self._socket("inputs"), self._spot())

    def move(self):
        self._hand.drag(self._node(), self._spot())

    def sweep(self):
        self._hand.drag(self._spot(), self._spot())

    def delete(self):
        self._select()
        self._canvas.delete_selection()

    def bypass(self):
        self._select()
        editing.toggle_bypass(self._session)

    def rename(self):
        editing.rename(self._session, self._node(), f"node_{self._random.randrange(9)}")

    def duplicate(self):
        self._select()
        if len(self._session.body.nodes) < MOST_NODES:
            self._canvas.paste(self._canvas.copied())

    def set_parameter(self):
        node = self._node()
        if node not in BOUNDARY_NODES and (ports := self._session.spec(node).inputs):
            address = Address(node, self._random.choice(ports).name)
            self._session.set_parameter(address, self._random.choice([None, 2, 90, -1, "text"]))
            editing.show_port(self._session, address, self._random.random() < 0.5)

    def comment(self):
        at = self._hand.view.mapToScene(self._spot()).toPoint()
        frame = self._random.choice([None, Comment("note", at.x(), at.y(), 300, 200)])
        self._session.apply(edits.set_comment(self._session.project, self._session.place, "note", frame), "Comment")

    def extract(self):
        self._select()
        with suppress(ProjectError):
            editing.extract(self._session, f"Step{self._random.randrange(2)}")

    def wander(self):
        self._session.go_to(self._random.choice(list(self._session.project.places())))

    def arrange(self):
        self._canvas.arrange()

    def undo(self):
        self._session.undo()

    def redo(self):
        self._session.redo()


def assert_canvas_shows_project(hand):
    """Read from the scene's own items, not from what the mirror believes."""
    body, items = hand.session.body, hand.view.scene().items()
    nodes = [item for item in items if isinstance(item, NodeItem)]
    shown = Counter((item.id, item.look.title, item.look.bypassed) for item in nodes if item.id not in BOUNDARY_NODES)
    assert shown == Counter((name, node.filter, node.bypassed) for name, node in body.nodes.items())
    for item in nodes:
        assert item.pos() == QPointF(*body.layout.positions.get(item.id, item.pos().toTuple()))
        assert item.isSelected() == (item.id in hand.session.selection)
    wires = [item for item in items if isinstance(item, WireItem)]
    assert Counter((str(wire.input_port.address), str(wire.output_port.address)) for wire in wires) == Counter(
        body.wires.items()
    )
    for wire in wires:
        assert wire.isVisible() and wire.input_port.node in nodes and wire.output_port.node in nodes
        assert wire.path().currentPosition() == wire.input_port.sceneBoundingRect().center()
    assert {item.id: item.comment for item in items if isinstance(item, CommentItem)} == body.layout.comments


def make_random_changes(hand, count, seed):
    session, monkey = hand.session, Monkey(hand, seed)
    deeds = [name for name in vars(Monkey) if not name.startswith("_")] + [
        "add",
        "undo",
        "undo",
        "undo",
        "redo",
        "redo",
    ]
    hand.canvas.window().setUpdatesEnabled(False)  # Painting every step would take most of the time.
    for done in range(count):
        before = session.project
        while session.project is before:
            getattr(monkey, monkey._random.choice(deeds))()
            hand.canvas.search.hide()
            wait_for(lambda: True)
            assert_canvas_shows_project(hand)
        if done % 50 == 0:
            hand.canvas.fit()
            hand.canvas.window().grab()
            gc.collect(1)
    assert project_from_json(project_to_json(session.project)) == session.project


def test_two_thousand_random_edits_undos_and_redos(session, qtbot, tmp_path):
    canvas = Canvas(session)
    qtbot.addWidget(canvas)
    canvas.resize(900, 400)
    canvas.show()
    session.open(read_project(path := write(tmp_path, counting())), path)
    canvas.fit()
    make_random_changes(Hand(SimpleNamespace(session=session, canvas=canvas)), 2000, seed=6)


def test_every_panel_keeps_up_with_random_edits_and_undo_leads_back_to_the_start(studio, tmp_path):
    hand = opened(studio, tmp_path)
    make_random_changes(hand, 60, seed=7)
    while studio.session.history.to_undo:
        studio.session.undo()
    wait_for(lambda: True)
    assert_canvas_shows_project(hand)
    assert not studio.session.modified
