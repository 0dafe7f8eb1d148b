"""Finish a project that was written by hand: fill in every parameter, and lay its nodes out.

python resources/scripts/tidy_project.py projects/*/*.gwproj
"""

import sys
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from glyphwire.engine.files import with_every_parameter
from glyphwire.engine.program import check_file
from glyphwire.gui.canvas.looks import node_looks
from glyphwire.gui.canvas.node_item import node_size
from glyphwire.project.arrange import arranged
from glyphwire.project.edits import move_nodes
from glyphwire.project.file import write_project


def tidy(path: Path) -> None:
    checked = check_file(path, allow_code=True)
    project = with_every_parameter(checked)
    for place in list(project.places()):
        sizes = {node: node_size(look) for node, look in node_looks(checked, place).items()}
        project = move_nodes(project, place, arranged(project.body(place), sizes))
    write_project(project, path)
    for problem in checked.problems:
        print(f"{path}: {problem}")


if __name__ == "__main__":
    application = QGuiApplication(["tidy", "-platform", "offscreen"])  # Nodes are as wide as their text.
    for argument in sys.argv[1:]:
        tidy(Path(argument))
