"""Opens small projects in the studio, and works on the preview's picture with the mouse."""

import json
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from glyphwire.gui.preview.panel import PreviewPanel
from glyphwire.project.file import read_project
from glyphwire.project.model import Address
from glyphwire_filters import save_image
from glyphwire_filters.core import Point
from tests.gui.driving import LEFT, NO_KEY, click, settle

SQUARES = [(20, 20, 20), (80, 30, 30), (140, 50, 10)]  # x, y and side.


def squares(levels=(200, 200, 200)):
    picture = np.full((100, 200), 40, np.uint8)
    for (x, y, side), level in zip(SQUARES, levels, strict=True):
        picture[y : y + side, x : x + side] = level
    return picture


def open_project(studio, folder, nodes, wires, pictures=None, expected=()):
    """`nodes` gives each node's filter, or its filter and parameters. A wire to `outputs` makes that output."""
    pictures = [squares()] if pictures is None else pictures
    samples = [{"file": f"{number}.png"} for number in range(len(pictures))]
    for sample, picture in zip(samples, pictures, strict=True):
        save_image(picture, folder / sample["file"])
    for sample, outputs in zip(samples, expected, strict=False):
        sample["expected"] = outputs
    spelt = {name: (node, {}) if isinstance(node, str) else node for name, node in nodes.items()}
    body = {
        "nodes": {name: {"filter": kind, "parameters": values} for name, (kind, values) in spelt.items()},
        "wires": wires,
    }
    outputs = {target.removeprefix("outputs."): {} for target in wires if target.startswith("outputs.")}
    main = {"inputs": {"image": {"type": "Image"}}, "outputs": outputs, "body": body}
    path = folder / "test.gwproj"
    path.write_text(json.dumps({"format": 1, "graphs": {"Main": main}, "samples": samples}))
    studio.session.open(read_project(path), path)
    settle(studio.session)
    return path


def on_screen(view, point):
    return QPoint(*np.rint(view.viewport.to_screen(point)).astype(int).tolist())


def move_mouse(widget, to, modifier=NO_KEY):
    """With the left button down. QTest's own move takes no modifier."""
    move = QMouseEvent(QEvent.Type.MouseMove, to, widget.mapToGlobal(to), Qt.MouseButton.NoButton, LEFT, modifier)
    QApplication.sendEvent(widget, move)


def wheel(view, at, notches):
    at, phase = QPointF(at), Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(
        at, at, QPoint(), QPoint(0, round(120 * notches)), Qt.MouseButton.NoButton, NO_KEY, phase, False
    )
    QApplication.sendEvent(view, event)


class Pen:
    """A hand on the preview. Places are points of the picture, which is shown at twice its size."""

    def __init__(self, studio, selected=None):
        self.session = studio.session
        self.panel = studio.findChild(PreviewPanel)
        self.pane, self.view = self.panel.main, self.panel.main.view
        if selected:
            self.select(selected)

    def select(self, name):
        address = Address.parse(name)
        self.session.select([address.node], address if address.port else None)
        settle(self.session)
        middle = Point(self.view.width() / 4 - 10, self.view.height() / 4 - 5)
        self.view.look(type(self.view.viewport)(0, 0, middle, 2))
        self.view.setFocus()

    @property
    def toolbar(self):
        return self.pane.drawing.toolbar

    def take(self, tool):
        click(self.toolbar.buttons[tool])

    def click(self, *points, modifier=NO_KEY):
        for point in points:
            QTest.mouseMove(self.view, on_screen(self.view, point))
            click(self.view, on_screen(self.view, point), modifier=modifier)
        settle(self.session)

    def double_click(self, point):
        self.click(point)
        QTest.mouseDClick(self.view, LEFT, NO_KEY, on_screen(self.view, point))
        QTest.mouseRelease(self.view, LEFT, NO_KEY, on_screen(self.view, point))
        settle(self.session)

    def drag(self, start, end, modifier=NO_KEY):
        self.stroke(start, end, modifier=modifier)

    def stroke(self, *points, modifier=NO_KEY):
        QTest.mousePress(self.view, LEFT, modifier, on_screen(self.view, points[0]))
        for start, end in pairwise(points):
            for step in np.linspace(start, end, 3):
                move_mouse(self.view, on_screen(self.view, step), modifier)
        self.view.repaint()
        QTest.mouseRelease(self.view, LEFT, NO_KEY, on_screen(self.view, points[-1]))
        settle(self.session)

    def value(self, address):
        settle(self.session)
        return self.session.value(Address.parse(address))

    def colour_at(self, point):
        return self.view.grab().toImage().pixelColor(on_screen(self.view, point)).getRgb()[:3]
