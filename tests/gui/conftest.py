import gc

import pytest
from PySide6.QtCore import QEvent, QSettings, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from glyphwire.gui.dialogs import ToolWindow
from glyphwire.gui.session import Session
from glyphwire.gui.theme import apply_theme
from glyphwire.gui.window import StudioWindow


@pytest.fixture(scope="session")
def themed(qapp, tmp_path_factory):
    # Qt's own file dialog remembers its state too.
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, str(tmp_path_factory.mktemp("qt")))
    apply_theme("dark")


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch, themed):
    """No test touches the user's settings. As in the studio, garbage is collected only in the window's thread."""
    monkeypatch.setenv("GLYPHWIRE_SETTINGS", str(tmp_path / "settings"))
    gc.disable()
    yield
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(0)
    gc.enable()


@pytest.fixture(autouse=True)
def no_forgotten_dialog(themed):
    """A question that the test does not answer fails it, where it would otherwise wait for ever."""
    timer, seen = QTimer(interval=5000), []

    def look():
        if (
            (dialog := QApplication.activeModalWidget())
            and dialog in seen
            and isinstance(dialog, QMessageBox | QFileDialog)
        ):
            dialog.reject()
            raise AssertionError(f"nobody answered {dialog}")
        seen[:] = [dialog]

    timer.timeout.connect(look)
    timer.start()
    yield
    timer.stop()


@pytest.fixture
def session():
    """A model without a window."""
    session = Session()
    yield session
    session.runner.close()
    session.deleteLater()


@pytest.fixture
def studio(qtbot):
    """The window, shown, on its start page."""
    window = StudioWindow()
    window.showNormal()
    window.resize(1366, 745)
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    yield window
    window.files.may_discard = lambda: True
    for tool in window.findChildren(ToolWindow):
        tool.done(0)  # Without its question.
    window.close()
    window.deleteLater()
