"""Drives the studio as a user does: with mouse and key events."""

import time
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QFileDialog, QLineEdit

from glyphwire.project.model import Address

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while True:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if condition():
            return
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.001)


def settle(session):
    """Until the results are those of the project as it is, or a run has paused."""
    wait_for(lambda: not session.runner.busy or session.runner.paused)
    QApplication.processEvents()


def click(widget, at=None, button=LEFT, modifier=NO_KEY):
    QTest.mouseClick(widget, button, modifier, widget.rect().center() if at is None else at)
    QApplication.processEvents()


def drag(widget, start, end, button=LEFT, modifier=NO_KEY, release=True):
    QTest.mousePress(widget, button, modifier, start)
    for share in (0.25, 0.5, 0.75, 1):
        QTest.mouseMove(widget, start + (end - start) * share)
        QApplication.processEvents()
    if release:
        QTest.mouseRelease(widget, button, modifier, end)
        QApplication.processEvents()


def press(studio, keys):
    """A shortcut, sent to whatever has the focus."""
    wait_for(lambda: studio.activateWindow() or studio.isActiveWindow())
    QTest.keySequence(QApplication.focusWidget() or studio, QKeySequence(keys))
    QApplication.processEvents()


def type_into(field, text, enter=True):
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text)
    if enter:
        QTest.keyClick(field, Qt.Key.Key_Return)
    QApplication.processEvents()


def drop(widget, mime, at):
    """The end of a drag; the platform's own drag loop does not run without a screen."""
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(widget, kind(QPointF(at), Qt.DropAction.CopyAction, mime, LEFT, NO_KEY))
    QApplication.processEvents()


@contextmanager
def answering(*answers):
    """Answers each dialog in turn: with the button of that text, or else by typing it. Gives the dialogs' titles."""
    waiting, seen, timer = list(answers), [], QTimer(interval=5)

    def answer():
        if dialog := QApplication.activeModalWidget():
            seen.append(dialog.text() if hasattr(dialog, "text") else dialog.windowTitle())
            text = waiting.pop(0) if waiting else None
            buttons = [each for each in dialog.findChildren(QAbstractButton) if each.text().replace("&", "") == text]
            if text is None:
                dialog.reject()
            elif buttons:
                buttons[0].click()
            else:
                field = dialog.findChild(QLineEdit, "fileNameEdit") or dialog.findChild(QLineEdit)
                for view in dialog.findChildren(QAbstractItemView):
                    view.clearSelection()
                field.setText(text)
                dialog.accept() if isinstance(dialog, QFileDialog) else QTest.keyClick(field, Qt.Key.Key_Return)

    timer.timeout.connect(answer)
    timer.start()
    try:
        yield seen
        wait_for(lambda: not waiting, seconds=20)
    finally:
        timer.stop()
    assert len(seen) == len(answers), seen


class Hand:
    """A user's hand on the canvas."""

    def __init__(self, studio):
        self.studio, self.session, self.canvas = studio, studio.session, studio.canvas
        self.view = studio.canvas.view
        self.surface = self.view.viewport()

    def at(self, name):
        """The place on the screen of `node`, or of `node.port`."""
        self.canvas.update_now()
        address = Address.parse(name)
        item = self.canvas.mirror.nodes[address.node]
        if "." not in name:
            return self.view.mapFromScene(item.pos() + QPointF(item.width / 2, 12))
        return self.view.mapFromScene((item.outputs.get(address) or item.inputs[address]).scene_centre())

    def on_wire(self, target):
        self.canvas.update_now()
        wire = next(item for look, item in self.canvas.mirror.wires.items() if str(look.target) == target)
        return self.view.mapFromScene(wire.path().pointAtPercent(0.5))

    def status(self, node):
        """What a node shows once the results are in and the canvas has caught up, which it does on timers."""
        settle(self.session)
        wait_for(lambda: self.canvas.is_up_to_date)
        return self.canvas.mirror.nodes[node].status

    def _place(self, where):
        return self.at(where) if isinstance(where, str) else QPoint(*where) if isinstance(where, tuple) else where

    def click(self, where, **how):
        self.view.setFocus()
        click(self.surface, self._place(where), **how)

    def double_click(self, where):
        QTest.mouseDClick(self.surface, LEFT, NO_KEY, self._place(where))
        QApplication.processEvents()

    def drag(self, start, end, **how):
        self.view.setFocus()
        drag(self.surface, self._place(start), self._place(end), **how)

    def drop_filter(self, query, where):
        """Search the toolbox, and drag its first hit to the canvas. Gives the new node."""
        toolbox = self.studio.toolbox
        type_into(toolbox.query, query, enter=False)
        drop(self.surface, toolbox.tree.mimeData([toolbox.tree.currentItem()]), self._place(where))
        return self.session.node

    def choose_from_search(self, query):
        assert self.canvas.search.isVisible()
        type_into(self.canvas.search.list.query, query)
        return self.session.node


def choose_from_menu(*path):
    """Click an item of the menu that is open."""
    menu = QApplication.activePopupWidget()
    for text in path:
        action = next(action for action in menu.actions() if action.text().split("\t")[0].rstrip("…") == text)
        submenu = action.menu()
        click(menu, menu.actionGeometry(action).center())
        if menu := submenu:
            wait_for(menu.isVisible, seconds=20)
