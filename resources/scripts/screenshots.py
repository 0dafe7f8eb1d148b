"""What the scripts that take the manual's screenshots share."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from glyphwire.gui.app import open_window
from glyphwire.gui.window import StudioWindow

ROOT = Path(__file__).resolve().parents[2]


@contextmanager
def fresh_studio(width: int, height: int) -> Iterator[StudioWindow]:
    """The studio as it first starts, without a screen and without the user's settings."""
    with tempfile.TemporaryDirectory() as settings:
        os.environ.update(GLYPHWIRE_SETTINGS=settings, QT_QPA_PLATFORM="offscreen")
        application = QApplication([])
        studio = open_window(None)
        studio.showNormal()
        studio.resize(width, height)
        QTest.qWaitForWindowExposed(studio)
        yield studio
        studio.close()
        application.processEvents()


def save_screenshot(widget: QWidget, name: str) -> None:
    QTest.qWait(2000)  # Thumbnails are drawn in the background.
    picture = ImageQt.fromqpixmap(widget.grab()).convert("RGB")
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(ROOT / f"docs/images/{name}.png", optimize=True)
