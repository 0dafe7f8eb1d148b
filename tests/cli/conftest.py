import signal
import sys

import numpy as np
import pytest

from glyphwire.cli import main
from glyphwire_filters import save_image
from tests.cli.calling import Finished
from tests.engine.building import graph, node, project_text


@pytest.fixture
def cli(capfd, monkeypatch):
    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["glyphwire", *map(str, arguments)])
        handler = signal.getsignal(signal.SIGTERM)
        with pytest.raises(SystemExit) as ended:
            main()
        signal.signal(signal.SIGTERM, handler)
        return Finished(ended.value.code, *capfd.readouterr())

    return call


@pytest.fixture
def save_project(tmp_path):
    def save(main, extra=None, **graphs):
        path = tmp_path / "test.gwproj"
        path.write_text(project_text(main, extra, **graphs))
        return path

    return save


@pytest.fixture
def corner_project(save_project):
    """Gives the first pixel as `value`, and passes if it is even and not 0."""
    outputs = {"value": "corner.outInteger", "passed": "even.outInteger"}
    corner, even = node("Corner", inImage="@inputs.image"), node("EvenOnly", inValue="@corner.outInteger")
    return save_project(graph({"image": "Image"}, outputs, corner=corner, even=even))


@pytest.fixture
def pictures(tmp_path):
    """Makes a folder with a flat picture of each value; None makes a broken file."""

    def make(*values):
        folder = tmp_path / "pictures é"
        folder.mkdir(exist_ok=True)
        for number, value in enumerate(values):
            if value is None:
                (folder / f"{number}.png").write_bytes(b"not a picture")
            else:
                save_image(np.full((4, 4), value, np.uint8), folder / f"{number}.png")
        return folder

    return make
