"""Retake docs/images/studio.png, the picture of the studio in the README.

python resources/scripts/studio_screenshot.py
"""

import os
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from glyphwire.gui.app import open_window
from glyphwire.gui.disk.examples import shipped_examples

EXAMPLE, FILTER = "production_year", "RecognizeCharacters"
TARGET = Path(__file__).resolve().parents[2] / "docs/images/studio.png"


def take_screenshot() -> None:
    studio = open_window(None)
    session = studio.session
    studio.showNormal()
    studio.resize(1680, 900)
    QTest.qWaitForWindowExposed(studio)
    studio.files.open_example(next(example for example in shipped_examples() if example.file.stem == EXAMPLE))
    session.select([next(name for name, node in session.body.nodes.items() if node.filter == FILTER)])
    for _ in range(2):  # The first run also loads the filters, which would show in the nodes' times.
        while session.runner.busy or not studio.toolbox.tree.topLevelItemCount():
            QTest.qWait(20)
        session.runner.forget()
        session.runner.preview()
    studio.canvas.fit()
    QTest.qWait(2000)
    TARGET.parent.mkdir(exist_ok=True)
    studio.grab().save(str(TARGET))
    studio.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as settings:
        os.environ.update(GLYPHWIRE_SETTINGS=settings, QT_QPA_PLATFORM="offscreen")
        application = QApplication([])
        take_screenshot()
