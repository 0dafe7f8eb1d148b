from itertools import repeat

import cv2
import numpy as np
import pytest
from PySide6.QtCore import QPoint

from glyphwire.gui.locate.aiming import aiming_figures
from glyphwire.gui.locate.live_view import LiveView
from glyphwire.project.model import MAIN, Body, Graph, Node, Project, Terminal
from glyphwire_filters import load_image
from glyphwire_filters.core import Box, Mask
from glyphwire_filters.core.values import to_json
from tests.gui.driving import answering, click, press, settle, type_into, wait_for
from tests.sources.cameras import FakeCamera
from tests.sources.test_frames import write_video

FRAME = np.random.default_rng(0).integers(0, 255, (120, 160, 3), np.uint8)


@pytest.fixture
def live(studio, tmp_path):
    """Opens the live view on a project that thresholds inside a mask, on a crop."""
    nodes = {
        "crop": Node("CropImage", {"inBox": to_json(Box(20, 10, 100, 80))}),
        "ink": Node("ThresholdToRegion", {"inRoi": to_json(Mask.of(Box(5, 5, 30, 20)))}),
    }
    body = Body(nodes, {"crop.inImage": "inputs.image", "ink.inImage": "crop.outImage"})
    studio.session.open(Project({MAIN: Graph(inputs={"image": Terminal("Image")}, body=body)}), tmp_path / "aim.gwproj")

    def open_view():
        press(studio, "Ctrl+Shift+L")
        return studio.findChild(LiveView)

    return open_view


def test_frames_are_shown_under_the_masks_and_grabbed_as_samples(studio, live, tmp_path, monkeypatch):
    camera, session = FakeCamera(monkeypatch, repeat(FRAME), 0.01), studio.session
    view = live()
    wait_for(view.grab_button.isEnabled)
    click(view.grab_button)
    click(view.grab_button)
    settle(session)
    assert [sample.file for sample in session.project.samples] == ["samples/frame-001.png", "samples/frame-002.png"]
    assert np.array_equal(load_image(session.sample), FRAME[..., ::-1])
    corners = {figure.label: figure.points[0].tolist() for figure in aiming_figures(session)}
    assert corners == {"crop": [20, 10], "ink": [25, 15]} and view.view.layers
    assert live() is view
    view.close()
    wait_for(lambda: not camera.is_open)


def test_exposure_reaches_the_camera(live, monkeypatch):
    camera, view = FakeCamera(monkeypatch, repeat(FRAME), 0.01), live()
    is_set, value = view.settings["exposure"]
    click(is_set, QPoint(8, is_set.height() // 2))
    type_into(value, "250")
    wait_for(lambda: camera.settings.get(cv2.CAP_PROP_EXPOSURE) == 250, 20)
    wait_for(view.grab_button.isEnabled)
    assert not view.parent().session.project.samples, "Enter in a field must not grab"
    view.close()
    wait_for(lambda: not camera.is_open)


def test_a_lost_camera_is_named_and_a_video_plays_instead(live, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        FakeCamera(patch, [FRAME])
        view = live()
        wait_for(lambda: "camera 0 was lost" in view.status.text())
    assert not view.grab_button.isEnabled()
    with answering(str(write_video(tmp_path / "clip.avi", 3))):
        click(view.video)
    wait_for(lambda: "ended" in view.status.text())
    assert view.view.picture.width == 64 and view.grab_button.isEnabled()
