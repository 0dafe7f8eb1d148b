from itertools import repeat

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QPushButton, QToolButton

import glyphwire
from glyphwire.gui.locate.live_view import LiveView
from glyphwire.gui.locate.template_editor import TemplateEditor
from glyphwire.project import edits
from glyphwire.project.model import MAIN, Address, Body, Graph, Node, Project, Sample, Terminal
from glyphwire_filters import save_image
from glyphwire_filters.core import CoordinateSystem, Point
from tests.gui.driving import answering, click, drag, settle, wait_for
from tests.locate import scenes
from tests.sources.cameras import FakeCamera

POSE = CoordinateSystem(Point(240, 190), 40)


def start(studio, folder, locator):
    random = np.random.default_rng(0)
    pictures = (
        scenes.template_picture(),
        scenes.scene(random, (420, 380), [POSE]),
        scenes.scene(random, (420, 380), [], 200),
    )
    for number, picture in enumerate(pictures):
        save_image(picture, folder / f"{number}.png")
    body = Body({"find": Node(locator)}, {"find.inImage": "inputs.image", "outputs.part": "find.outObject"})
    main = Graph(inputs={"image": Terminal("Image")}, outputs={"part": Terminal()}, body=body)
    samples = tuple(Sample(f"{number}.png") for number in range(3))
    studio.session.open(Project({MAIN: main}, samples=samples), folder / "part.gwproj")
    studio.session.select(["find"])
    settle(studio.session)
    return pictures


def open_editor(studio):
    click(next(one for one in studio.findChildren(QPushButton) if "Template…" in one.text() and one.isVisible()))
    settle(studio.session)
    return studio.findChild(TemplateEditor)


def draw_box(editor, *corners):
    drag(editor.template, *(QPoint(*map(round, editor.template.viewport.to_screen(corner))) for corner in corners))
    settle(editor.session)


@pytest.mark.parametrize("locator", ["LocateSingleObject_Edges", "LocateSingleObject_NCC"])
def test_a_drawn_template_is_found_on_the_samples_and_by_the_saved_project(studio, tmp_path, locator):
    pictures = start(studio, tmp_path, locator)
    editor = open_editor(studio)
    assert "Draw around" in editor.advice.text()
    draw_box(editor, (50, 50), (250, 250))
    assert len(editor.template.layers) == (locator == "LocateSingleObject_Edges")
    click(editor.stepper.on)
    settle(studio.session)
    assert "turned 40.0°" in editor.verdict.text() and editor.sample.layers
    click(editor.stepper.on)
    settle(studio.session)
    assert "Not found" in editor.verdict.text() and not editor.sample.layers
    assert studio.files.save()
    part = glyphwire.load(tmp_path / "part.gwproj").run(image=pictures[1])["part"]
    assert part.point == pytest.approx(POSE.origin, abs=1)


def test_a_new_template_picture_keeps_the_old_one_for_undo(studio, tmp_path):
    start(studio, tmp_path, "LocateSingleObject_Edges")
    editor, session = open_editor(studio), studio.session
    draw_box(editor, (50, 50), (250, 250))
    click(editor.stepper.on)
    settle(session)
    with answering("New Template"):
        click(editor.retake)
    settle(session)
    assert editor.template.picture.width == 420 and len(session.body.nodes) == 3
    session.undo()
    settle(session)
    assert editor.template.picture.width == 300 and "turned 40.0°" in editor.verdict.text()
    session.undo()
    session.undo()
    wait_for(lambda: studio.findChild(TemplateEditor) is None)


def test_without_a_picture_the_user_is_told(studio, tmp_path):
    start(studio, tmp_path, "LocateSingleObject_Edges")
    studio.session.show_sample(None)
    settle(studio.session)
    with answering("Close") as told:
        assert open_editor(studio) is None
    assert "no picture" in told[0]


def test_a_grabbed_frame_reaches_the_editor_and_the_camera_goes_with_it(studio, tmp_path, monkeypatch):
    pictures = start(studio, tmp_path, "LocateSingleObject_Edges")
    camera, editor = FakeCamera(monkeypatch, repeat(pictures[1]), 0.01), open_editor(studio)
    draw_box(editor, (50, 50), (250, 250))
    click(next(button for button in editor.findChildren(QToolButton) if "camera" in button.toolTip()))
    view = editor.findChild(LiveView)
    wait_for(view.grab_button.isEnabled)
    click(view.grab_button)
    settle(studio.session)
    assert "frame-001.png" in editor.stepper.name.text() and "turned 40.0°" in editor.verdict.text()
    editor.close()
    wait_for(lambda: not camera.is_open, 10)


def test_a_project_that_loads_its_picture_still_takes_others_once_it_has_a_template(studio, tmp_path):
    pictures, session = start(studio, tmp_path, "LocateSingleObject_Edges"), studio.session
    project = edits.set_node(session.project, session.place, "load", Node("LoadImage", {"inFile": "0.png"}))
    session.apply(
        edits.connect(project, session.place, Address("load", "outImage"), Address("find", "inImage")), "Load"
    )
    settle(session)
    draw_box(open_editor(studio), (50, 50), (250, 250))
    assert studio.files.save()
    assert glyphwire.load(session.path).run(image=pictures[1])["part"].angle == pytest.approx(40, abs=0.1)
