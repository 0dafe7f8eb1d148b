"""The node canvas: the only user of NodeGraphQt. It mirrors the project, and turns gestures into edits."""

import importlib
import sys
from types import ModuleType

from PySide6.QtCore import QVersionNumber


def _import_node_graph_qt() -> None:
    """It wants one name from distutils, which left Python in 3.12. Setuptools' copy would slow every start."""
    stand_in = ModuleType("distutils.version")
    vars(stand_in)["LooseVersion"] = QVersionNumber.fromString
    sys.modules.setdefault(stand_in.__name__, stand_in)
    importlib.import_module("NodeGraphQt")
    if sys.modules[stand_in.__name__] is stand_in:
        del sys.modules[stand_in.__name__]


_import_node_graph_qt()
