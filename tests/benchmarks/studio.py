"""How quickly the studio answers, against its targets. It needs a screen, or QT_QPA_PLATFORM=offscreen.

python -m tests.benchmarks.studio [start] [slider] [large] [busy] [memory]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from PySide6.QtCore import QEventLoop, QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from glyphwire.gui.app import open_window
from glyphwire.project.model import Address
from glyphwire_filters.core import shipped
from tests.engine.building import graph, node
from tests.gui.driving import LEFT, NO_KEY, Hand, answering, settle, wait_for
from tests.gui.projects import counting, write

# The real command, which tells when its window has been painted with the project, or with its results too.
TELLING_COMMAND = """
import os, sys
from PySide6.QtCore import QTimer
from glyphwire.cli import main
from glyphwire.gui import app

awaited = sys.argv.pop(1)

def open_window(project, real=app.open_window):
    window = real(project)
    def look():
        is_shown = window.windowHandle().isExposed() and (project is None or window.canvas.mirror.nodes)
        if is_shown and not (awaited == "results" and window.session.stale):
            window.repaint()
            os._exit(0)
    QTimer(window, interval=1, timeout=look).start()
    return window

app.open_window = open_window
main()
"""
SLOW_FILTER = """
import cv2
import numpy as np
from glyphwire_filters.core import filter

@filter("Slow")
def slow(work: str = "") -> int:
    picture = np.zeros((2048, 2448), np.uint8)
    while work:  # Plain Python competes with the window for the interpreter; OpenCV does not.
        if work == "OpenCV":
            cv2.medianBlur(picture, 21)
    return 0
"""


def report(what, times, target, share=0.5):
    """The time that this share of the tries kept to. Processor time tells how much of it a busy machine added."""
    clock, processor = np.quantile(times, share, axis=0)
    print(f"{what:<64}{clock:6.0f} ms (processor {processor:5.0f})   target {target:>4}   ratio {target / clock:4.1f}")


def timed(action):
    def now():
        return np.array([time.perf_counter(), time.process_time() + sum(os.times()[2:4])])

    start = now()
    action()
    return 1000 * (now() - start)


def painted(studio):
    """Until the results are fresh and on the screen."""
    while studio.session.stale:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    for _ in range(3):  # Panels update from the event loop, and are painted after that.
        QApplication.processEvents()


def open_tray(studio, folder):
    """A 5 MP picture with 200 parts, and the slider of its threshold."""
    random, picture = np.random.default_rng(0), np.full((2048, 2448), 30, np.uint8)
    for x, y, level in random.integers((0, 0, 60), (2448, 2048, 255), (200, 3)).tolist():
        cv2.circle(picture, (x, y), 30, level, -1)
    cv2.imwrite(str(folder / "tray.bmp"), cv2.GaussianBlur(picture, (0, 0), 3))
    studio.files.open(write(folder, counting(), {"samples": [{"file": "tray.bmp"}]}))
    settle(studio.session)
    studio.session.select(["bright"])
    painted(studio)
    return studio.properties.page.editors["inMinValue"].inner.slider


def start(studio, folder):
    example = ["studio", shipped("projects/count_parts/count_parts.gwproj")]
    for what, arguments in (
        ("start page", ["window"]),
        ("an example", ["window", *example]),
        ("an example", ["results", *example]),
    ):
        command = [sys.executable, "-c", TELLING_COMMAND, *arguments]
        times = [timed(lambda command=command: subprocess.run(command, check=True)) for _ in range(3)]
        report(f"command to {arguments[0]}, {what} (median of 3)", times, 2000)


def slider(studio, folder):
    handle = open_tray(studio, folder)
    places = [
        QPoint(round(5 + (handle.width() - 11) * level / 255), handle.height() // 2) for level in range(50, 210, 2)
    ]
    QTest.mousePress(handle, LEFT, NO_KEY, places[0])
    times = [timed(lambda at=at: (QTest.mouseMove(handle, at), painted(studio))) for at in places[1:]]
    QTest.mouseRelease(handle, LEFT, NO_KEY, places[-1])
    assert studio.session.value(Address("bright", "inMinValue")) > 200
    report("slider to painted preview, 5 MP (median)", times, 50)
    report("slider to painted preview, 5 MP (9 in 10)", times, 50, share=0.9)


def large(studio, folder):
    nodes = {}
    for chain in range(10):
        nodes[f"n{chain}_0"] = node("ThresholdToRegion", inImage="@inputs.image", inMinValue=50 + chain)
        for link in range(1, 20):
            nodes[f"n{chain}_{link}"] = node("DilateRegion", inRegion=f"@n{chain}_{link - 1}.outRegion")
    path = write(folder, graph({"image": "Image"}, **nodes))
    for what in ("first time", "again"):
        report(
            f"200 nodes opened, run and painted, {what}",
            [timed(lambda: (studio.files.open(path), painted(studio)))],
            1500,
        )
        assert len(studio.canvas.mirror.nodes) == 202
        studio.close_project()
    studio.files.open(path)
    painted(studio)
    change = Address("n0_19", "inRadiusX")
    times = [
        timed(lambda radius=radius: (studio.session.set_parameter(change, radius), painted(studio)))
        for radius in range(2, 11)
    ]
    report("one parameter changed among 200 nodes (median)", times, 100)


def busy(studio, folder):
    (folder / "slow.py").write_text(SLOW_FILTER)
    with answering("Allow"):
        studio.files.open(write(folder, counting(slow=node("Slow")), {"user_filters": ["slow.py"]}))
    settle(studio.session)
    studio.canvas.fit()
    hand = Hand(studio)
    for work in ("OpenCV", "plain Python"):
        studio.session.set_parameter(Address("slow", "inWork"), work)
        times = [timed(lambda name=name: hand.click(name)) for name in ["bright", "blobs", "count"] * 6]
        assert studio.session.node == "count" and studio.session.runner.busy
        studio.session.runner.stop()
        settle(studio.session)
        report(f"click to new panels, a filter busy in {work} (median)", times, 100)
        report(f"click to new panels, a filter busy in {work} (worst)", times, 100, share=1)


def memory(studio, folder):
    """Every preview makes a new 5 MP picture, so the cache fills and must then hold its level."""
    open_tray(studio, folder)
    studio.canvas.placing.add(studio.canvas.view.centre, studio.session.catalog.find("ThresholdImage"))
    studio.canvas.update_now()
    studio.canvas.fit()
    Hand(studio).drag("inputs.image", "threshold_image")
    levels = {}
    for count in range(1, 1001):
        studio.session.set_parameter(Address("threshold_image", "inThreshold"), 50 + count / 10, merge_key="drag")
        painted(studio)
        if count % 250 == 0:
            levels[count] = int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])) // 1024
    assert studio.session.value(Address("threshold_image", "outImage")).shape == (2048, 2448)
    print("memory, MB, by number of previews:", levels, f"  ratio of last to second {levels[1000] / levels[500]:.2f}")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GLYPHWIRE_SETTINGS"] = scratch
        application = QApplication([])
        studio = open_window(None)
        studio.files.may_discard = lambda: True
        wait_for(studio.windowHandle().isExposed)
        for benchmark in (start, large, slider, busy, memory):
            if benchmark.__name__ in sys.argv or len(sys.argv) == 1:
                benchmark(studio, Path(scratch))
        studio.close()
        application.quit()


if __name__ == "__main__":
    main()
