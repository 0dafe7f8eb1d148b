"""Previews in the background; Run, One Iteration, Step and Stop; the problems and the times."""

import threading

from PySide6.QtWidgets import QLabel

from glyphwire.engine.pictures import Picture
from glyphwire.project.model import Address, Place
from tests.engine.building import graph, node
from tests.gui.driving import answering, click, press, settle, wait_for
from tests.gui.projects import counting, opened, value, write

ENDLESS = """
from glyphwire_filters.core import filter

@filter("Spin")
def spin(forever: bool = True) -> int:
    while forever:
        pass
    return 7
"""


def test_only_run_writes_a_file(studio, tmp_path):
    hand = opened(studio, tmp_path, counting(save=node("SaveImage", inImage="@inputs.image", inFile="out.png")))
    assert not (tmp_path / "out.png").exists() and "F5" in hand.status("save").text
    press(studio, "F5")
    settle(studio.session)
    assert (tmp_path / "out.png").exists() and hand.canvas.notice.text() == "The run ended."


def test_step_stops_before_each_node_with_the_results_so_far(studio, tmp_path):
    hand, session = opened(studio, tmp_path), studio.session
    seen = []
    for _ in range(3):
        press(studio, "F10")
        running = [name for name in session.body.nodes if hand.status(name).running]
        seen.append((running, sorted(session.results.seconds)))
    assert seen == [(["bright"], []), (["blobs"], ["bright"]), (["count"], ["blobs", "bright"])]
    press(studio, "F5")
    assert value(session, "outputs.count") == 3 and not session.runner.in_real_run


def test_the_results_of_a_run_that_was_stopped_halfway_are_out_of_date(studio, tmp_path):
    session = opened(studio, tmp_path).session
    for keys in ("F10", "Shift+F5"):
        press(studio, keys)
        settle(session)
    assert session.stale


def test_one_iteration_at_a_time_and_an_endless_loop_is_stopped(studio, tmp_path):
    opened(studio, tmp_path, graph(n=node("EnumerateIntegers", inStart=5, inCount=None)))
    session = studio.session
    for number in (5, 6, 7):
        press(studio, "F6")
        assert value(session, "n.outValue") == number
    press(studio, "F5")
    wait_for(lambda: session.value(Address("n", "outValue")) > 20)
    press(studio, "Shift+F5")
    wait_for(lambda: not session.runner.busy, seconds=20)


def test_a_filter_that_never_returns_looks_stale_and_gives_way_to_an_edit(studio, tmp_path):
    (tmp_path / "spin.py").write_text(ENDLESS)
    with answering("Allow"):
        studio.files.open(write(tmp_path, graph(spin=node("Spin")), {"user_filters": ["spin.py"]}))
    nodes = studio.canvas.mirror.nodes
    wait_for(lambda: "spin" in nodes and nodes["spin"].status.running, seconds=20)
    assert nodes["spin"].status.stale
    studio.session.set_parameter(Address("spin", "inForever"), False)
    assert value(studio.session, "spin.outInteger") == 7


def test_stop_does_not_wait_for_a_filter_that_cannot_be_interrupted(studio, tmp_path, monkeypatch):
    hand, session = opened(studio, tmp_path), studio.session
    stuck, release = [], threading.Event()

    def load(picture):
        stuck.append(threading.current_thread())
        release.wait()
        raise MemoryError

    monkeypatch.setattr("glyphwire.gui.worker._LONGEST_STOP", 0.1)
    with monkeypatch.context() as patch:
        patch.setattr(Picture, "load", load)
        session.show_next_sample()
        wait_for(lambda: stuck)
        press(studio, "Shift+F5")
        wait_for(lambda: not session.runner.busy and session.lateness.is_late, seconds=20)
    session.select(["count"])
    shown = [label for label in studio.properties.page.findChildren(QLabel) if label.text() == "3"]
    assert hand.status("count").stale and [label.isEnabled() for label in shown] == [False]
    session.show_next_sample()
    assert value(session, "outputs.count") == 1

    press(studio, "F10")
    settle(session)
    release.set()
    stuck[0].join()
    settle(session)
    assert session.runner.paused, "the late failure of a job that was left behind must not end this run"


def test_moving_a_node_runs_nothing(studio, tmp_path):
    hand = opened(studio, tmp_path)
    results = hand.session.results
    hand.drag("blobs", (400, 20))
    settle(hand.session)
    assert hand.session.modified and hand.session.results is results


def test_a_problem_leads_to_its_node_inside_a_macrofilter(studio, tmp_path):
    (tmp_path / "broken.png").write_text("not a picture")
    opened(studio, tmp_path, counting(call=node("Inner")), Inner=graph(load=node("LoadImage", inFile="broken.png")))
    wait_for(lambda: studio.status.problems.text() == "1 problem")
    click(studio.status.problems)
    click(studio.problems.viewport(), studio.problems.visualItemRect(studio.problems.item(0)).center())
    assert (studio.session.place, studio.session.node) == (Place("Inner"), "load")
    settle(studio.session)
    assert "broken.png" in studio.properties.problems.text()


def test_the_times_are_listed_slowest_first(studio, tmp_path):
    opened(studio, tmp_path)
    studio.raise_dock("times")
    wait_for(studio.times.topLevelItemCount)
    seconds = [studio.session.results.seconds[studio.times.topLevelItem(row).text(0)] for row in range(3)]
    assert seconds == sorted(seconds, reverse=True)
