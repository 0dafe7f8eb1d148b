"""Frame rates of the preview and the workbench, in the real window. Run: python -m tests.benchmarks.previews

Without a screen it paints off screen, which does the same drawing but not the copy to the display.
"""

import os
import resource
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from glyphwire.gui.app import open_window
from glyphwire.gui.workbench.filmstrip.panel import Filmstrip
from glyphwire.gui.workbench.font.editor import FontEditor
from glyphwire.project.file import read_project, write_project
from glyphwire.project.model import Address, Sample
from glyphwire_filters import extract_text, make_character_samples, save_image
from glyphwire_filters.ocr.samples import SampleTable
from glyphwire_filters.ocr.training import train_model
from tests.gui.driving import LEFT, NO_KEY, click, settle, wait_for
from tests.gui.preview.pen import Pen, move_mouse, open_project, squares, wheel
from tests.gui.workbench.lines import printed

FRAME_MS = 1000 / 30
FRAMES = 90


def timed(work):
    """In milliseconds, with all the painting that follows: by the clock, and of the window thread's processor time."""
    start = np.array([time.perf_counter(), time.thread_time()])
    work()
    QApplication.processEvents()
    return 1000 * ([time.perf_counter(), time.thread_time()] - start)


def report_frames(name, step):
    clock, processor = np.transpose([timed(partial(step, frame)) for frame in range(FRAMES)])
    median = np.median(clock)
    print(
        f"{name:58} {median:5.1f} ms: {FRAME_MS / median:4.1f}× 30 frames a second; 95% within "
        f"{np.percentile(clock, 95):.0f} ms (processor: {np.median(processor):.1f}, {np.percentile(processor, 95):.0f})"
    )


def report_opening(name, opening):
    clock, processor = timed(opening)
    print(f"{name:58} {clock:5.0f} ms: {1000 / clock:4.1f}× within 1 s (processor: {processor:.0f})")


def crowded_picture():
    random = np.random.default_rng(0)
    picture = random.integers(20, 60, (3648, 5472, 3), np.uint8)
    for row, column in np.ndindex(50, 100):
        cv2.circle(picture, (27 + 54 * column, 36 + 72 * row), int(random.integers(12, 25)), (220, 210, 190), -1)
    return picture


def circling(view, frame):
    return view.rect().center() + QPoint(round(100 * np.cos(frame / 8)), round(70 * np.sin(frame / 5)))


def report_dragging(name, view):
    QTest.mousePress(view, LEFT, NO_KEY, circling(view, -1))
    report_frames(name, lambda frame: move_mouse(view, circling(view, frame)))
    QTest.mouseRelease(view, LEFT, NO_KEY, circling(view, FRAMES))


def preview(studio, folder):
    nodes = {"bright": ("ThresholdToRegion", {"inMinValue": 128}), "blobs": "SplitRegionIntoBlobs"}
    nodes |= {"boxes": "RegionBoundingBox"}
    wires = {"bright.inImage": "inputs.image", "blobs.inRegion": "bright.outRegion", "boxes.inRegion": "blobs.outBlobs"}
    open_project(studio, folder, nodes, wires, [crowded_picture()])
    pen = Pen(studio)
    view, dock = pen.view, pen.panel.parentWidget()
    assert len(pen.value("blobs.outBlobs")) == 5000
    dock.setFloating(True)
    dock.resize(1366, 768)
    pen.pane.stacked = [Address("blobs", "outBlobs")]
    for node, shown in (("blobs", "5,000 regions"), ("boxes", "5,000 regions and 5,000 boxes")):
        pen.select(node)
        pen.pane.stage.details.hide()
        QApplication.processEvents()
        print(f"20 MP RGB with {shown}, in a view of {view.width()} × {view.height()}")
        view.fit()
        report_dragging("  pan, all in sight", view)
        view.fit()
        report_frames(
            "  zoom, in to 200% and out",
            lambda frame: wheel(view, QPoint(500, 300), 0.24 if frame < FRAMES / 2 else -0.24),
        )
        view.zoom_to_pixels()
        report_dragging("  pan, at 100%", view)
    pen.select("bright")
    view.fit()
    pen.take("Brush")
    report_dragging("  brush, first stroke", view)
    settle(studio.session)
    report_dragging("  brush, second stroke", view)
    settle(studio.session)
    pen.take("Select")
    report_frames(
        "  zoom, with the mask", lambda frame: wheel(view, QPoint(500, 300), 0.24 if frame < FRAMES / 2 else -0.24)
    )
    dock.setFloating(False)


def scrolling(bar, step):
    return lambda frame: bar.setValue(bar.value() + step)


def filmstrip(studio, folder):
    path = open_project(studio, folder, {"bright": "ThresholdToRegion"}, {"bright.inImage": "inputs.image"})
    save_image(cv2.resize(squares(), (1280, 960)), folder / "first.jpg")
    for number in range(10_000):
        os.link(folder / "first.jpg", folder / f"{number}.jpg")
    write_project(replace(read_project(path), samples=tuple(Sample(f"{number}.jpg") for number in range(10_000))), path)
    report_opening("Filmstrip of 10,000 pictures of 1.2 MP: open its project", lambda: studio.files.open(path))
    film = studio.findChild(Filmstrip)
    assert film.model.rowCount() == 10_000
    report_frames("  scroll", scrolling(film.strip.horizontalScrollBar(), 60))
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    for row in range(0, 10_000, 70):
        film.strip.scrollTo(film.model.index(row, 0))
        wait_for(lambda: not film.strip.thumbnails.worker.busy)
    growth = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024
    print(f"  after paging through it: {len(film.strip.thumbnails.kept)} thumbnails held, peak memory {growth:+.0f} MB")
    click(film.as_table)
    click(film.run)
    wait_for(lambda: film.progress.value() > 50)
    report_frames("  scroll the table while all are run", scrolling(film.table.verticalScrollBar(), 3))
    click(film.stop)


def sample_grid(studio, folder):
    samples = list(make_character_samples(extract_text(printed("0123456789")).characters, "0123456789"))
    model = replace(train_model(samples), sample_table=SampleTable.of(samples * 2000))
    (folder / "font.gwmodel").write_bytes(model.to_bytes())
    nodes = {"cut": "ExtractText", "read": ("ReadText", {"inModelFile": "font.gwmodel"})}
    open_project(
        studio,
        folder,
        nodes,
        {"cut.inImage": "inputs.image", "read.inCharacters": "cut.outCharacters"},
        [printed("47")],
    )

    report_opening(
        "Font editor with 20,000 samples: open", lambda: FontEditor(studio, studio.session, "read", bool).show()
    )
    editor = studio.findChild(FontEditor)
    assert len(editor.browser.grid.items) == 20_000
    report_frames("  scroll", scrolling(editor.browser.grid.verticalScrollBar(), 60))
    report_frames("  scroll by pages", scrolling(editor.browser.grid.verticalScrollBar(), 600))
    editor.close()


def main():
    if not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GLYPHWIRE_SETTINGS"] = scratch
        studio = open_window(None)
        studio.showNormal()
        studio.resize(1366, 768)
        for measure in (filmstrip, sample_grid, preview):
            measure(studio, Path(tempfile.mkdtemp(dir=scratch)))
        studio.session.note_on_disk(studio.session.project)
        studio.close()
    application.quit()


if __name__ == "__main__":
    main()
