"""Retake docs/images/studio.png, the picture of the studio in the README.

python -m resources.scripts.studio_screenshot
"""

from PySide6.QtTest import QTest

from glyphwire.gui.disk.examples import shipped_examples
from glyphwire.gui.window import StudioWindow
from resources.scripts.screenshots import fresh_studio, save_screenshot

EXAMPLE, FILTER = "production_year", "RecognizeCharacters"


def show_example(studio: StudioWindow) -> None:
    session = studio.session
    studio.files.open_example(next(example for example in shipped_examples() if example.file.stem == EXAMPLE))
    session.select([next(name for name, node in session.body.nodes.items() if node.filter == FILTER)])
    for _ in range(2):  # The first run also loads the filters, which would show in the nodes' times.
        while session.runner.busy or not studio.toolbox.tree.topLevelItemCount():
            QTest.qWait(20)
        session.runner.forget()
        session.runner.preview()
    studio.canvas.fit()


if __name__ == "__main__":
    with fresh_studio(1680, 900) as window:
        show_example(window)
        save_screenshot(window, "studio")
