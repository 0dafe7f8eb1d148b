"""Long runs, in real processes: interrupted, resumed, watched, and spread over a cluster."""

import json
import os
import resource
import signal
import subprocess
import sys
import time

import pytest

from tests.cli.calling import finish, line_count, start, wait_until
from tests.engine.building import graph, node

CODE = "--allow-code"


@pytest.fixture
def slow_project(save_project, tmp_path):
    (tmp_path / "note.txt").write_text("travelled")
    outputs = {"value": "corner.outInteger", "note": "note.outString"}
    corner, note = node("Corner", inImage="@inputs.image", inSeconds=0.02), node("ReadNote", inFile="note.txt")
    return save_project(graph({"image": "Image"}, outputs, corner=corner, note=note))


def hear_ctrl_c():
    """Tests that were started in the background pass on that it is ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def values_in(path):
    return [json.loads(line)["outputs"].get("value") for line in path.read_text().splitlines()]


def test_a_run_ended_in_every_way_resumes_with_no_row_lost_or_doubled(slow_project, pictures, tmp_path):
    values, output = [None, *range(1, 240)], tmp_path / "results.jsonl"
    arguments = "run", slow_project, pictures(*values), CODE, "--output", output, "--resume", "--jobs", 1
    for ending, status in ((signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)):
        process, before = start(*arguments, start_new_session=True, preexec_fn=hear_ctrl_c), line_count(output)
        wait_until(lambda: line_count(output) > before + 2)  # noqa: B023
        (os.killpg if ending == signal.SIGINT else os.kill)(process.pid, ending)
        assert finish(process).status == status  # The pipes close only when the workers have gone too.
        assert values_in(output) == values[: line_count(output)]

    room = output.stat().st_size + 500
    full_disk = finish(start(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))))
    assert (full_disk.status, "File too large" in full_disk.stderr) == (3, True)
    assert values_in(output) == values[: line_count(output)]

    assert finish(start(*arguments[:-1], 2)).status == 3  # The broken picture of the first run still counts.
    assert values_in(output) == values


def test_a_closed_pipe_ends_the_run_quietly(slow_project, pictures):
    with start("run", slow_project, pictures(*range(200)), CODE, "--jobs", 1) as process:
        process.stdout.readline()
        process.stdout.close()
        assert "Error" not in process.stderr.read()
    assert process.returncode == 141


def test_watch_takes_each_picture_once_and_only_when_it_is_whole(corner_project, pictures, tmp_path):
    folder, output = pictures(2, 4), tmp_path / "results.jsonl"
    late = (folder / "1.png").read_bytes()
    (folder / "1.png").write_bytes(late[:40])
    process = start("run", corner_project, folder, CODE, "--watch", "--output", output, "--jobs", 1)
    try:
        wait_until(lambda: line_count(output) == 1)
        time.sleep(0.5)
        (folder / "1.png").write_bytes(late)
        wait_until(lambda: line_count(output) == 2)
        time.sleep(1.5)
    finally:
        process.terminate()
    assert finish(process).status == 143
    assert values_in(output) == [2, 4]


def test_a_cluster_gives_the_same_rows_although_a_worker_is_killed(slow_project, pictures, tmp_path):
    contact, output = tmp_path / "scheduler.json", tmp_path / "results.jsonl"
    values = [None, 251, *range(200)]

    def dask(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        return subprocess.Popen(
            [*command, "--scheduler-file", contact, "--dashboard-address", "127.0.0.1:0"],
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    processes = [dask("scheduler", "--port", "0")]
    try:
        processes += [dask("worker", "--nthreads", "1", "--local-directory", tmp_path / "dask") for _ in range(2)]
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        run = start("run", slow_project, pictures(*values), CODE, "--scheduler", address, "--output", output)
        wait_until(lambda: line_count(output) > 10)
        slow_project.with_name("note.txt").unlink()  # The workers have their own copies.
        os.killpg(processes[1].pid, signal.SIGKILL)
        assert finish(run).status == 3
    finally:
        for process in processes:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
    rows = [json.loads(line) for line in output.read_text().splitlines()]
    assert [row["outputs"] for row in rows[2:]] == [{"value": value, "note": "travelled"} for value in range(200)]
    assert "pictures é/0.png" in rows[0]["error"]
    assert "crashed" in rows[1]["error"]


def test_an_endless_loop_in_a_worker_ends_as_an_error(save_project, pictures, tmp_path):
    nodes = {"corner": node("Corner", inImage="@inputs.image"), "each": node("EnumerateIntegers", inCount=None)}
    project, output = save_project(graph({"image": "Image"}, {"n": "each.outValue"}, **nodes)), tmp_path / "rows.jsonl"
    assert finish(start("run", project, pictures(1), CODE, "--timeout", 200, "--output", output)).status == 3
    *_, good, last = output.read_text().splitlines()
    assert json.loads(good)["outputs"] == {"n": 99_999}
    assert "did not end within 100,000 iterations" in json.loads(last)["error"]
