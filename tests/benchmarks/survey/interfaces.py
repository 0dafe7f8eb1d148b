"""Times a subject through each interface. Each gives its figures by name: milliseconds, or megabytes."""

import json
import os
import subprocess
import sys
import time
import tracemalloc
from functools import cache, partial
from itertools import count
from subprocess import DEVNULL, PIPE

import glyphwire
from glyphwire.project.model import Address
from tests.benchmarks.survey.peers import PEERS

_SECONDS = 0.03  # Spent on repeats; a slower call is made twice.
_BATCH_SECONDS, _BATCH = 0.2, 200


def least_ms(prepare, clock):
    """`prepare` gives the call to time. The first may have to load a model or compile, so there are two or more."""
    times, deadline = [], None
    while len(times) < 2 or (clock() < deadline and len(times) < 200):
        call = prepare()
        start = clock()
        call()
        times.append(clock() - start)
        deadline = deadline or clock() + _SECONDS
    return min(times) * 1e3


def function(subject, clock):
    """Memory is the peak of what Python, NumPy and OpenCV hand out; their private buffers are not seen."""
    if not subject.node:
        return {}
    figures = {"function": least_ms(subject.call, clock)}
    call = subject.call()
    tracemalloc.start()
    try:
        found = call()
        figures["memory"] = tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
    if found is None and subject.spec.outputs:
        raise LookupError("it found nothing in its input")
    if peer := PEERS.get(subject.name):
        figures["peer"] = least_ms(lambda: subject.call(peer), clock)
    return figures


def project(subject, clock):
    program = glyphwire.load(subject.project_file)
    run = (lambda **given: next(program.iterate(**given))) if subject.node and subject.spec.loops else program.run
    return {"project": least_ms(lambda: partial(run, image=subject.picture.copy()), clock)}


def command(subject, _clock):
    """The time to the first row, and then from row to row. It is real time, since the work is another process's."""
    if subject.name == "LoopWhile":
        raise LookupError("its loop never ends")
    arguments = ["run", subject.project_file, "--jobs", "1", *[subject.picture_file()] * _BATCH]
    started, times = time.perf_counter(), []
    with subprocess.Popen([sys.executable, "-m", "glyphwire", *arguments], stdout=PIPE, stderr=DEVNULL) as process:
        try:
            for line in process.stdout:
                times.append(time.perf_counter() - started)
                if error := json.loads(line)["error"]:
                    raise LookupError(error)
                if times[-1] - times[0] > _BATCH_SECONDS:
                    break
        finally:
            process.terminate()
    if len(times) < 2:
        raise LookupError(f"the command ended with status {process.returncode}")
    return {"start": times[0] * 1e3, "command": (times[-1] - times[0]) * 1e3 / (len(times) - 1)}


@cache
def _window(settings_folder):
    os.environ["GLYPHWIRE_SETTINGS"] = str(settings_folder)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication

    from glyphwire.gui.app import open_window

    application, window = QApplication([]), open_window(None)
    window.files.may_discard = lambda: True
    return application, window


def studio(subject, clock):
    """From an edit to the painted preview of the filter. For an example, from showing another picture."""
    from tests.benchmarks.studio import painted

    window, numbers = _window(subject.inputs.folder)[1], count(1)
    session = window.session
    window.files.open(subject.project_file)
    session.show_sample(subject.picture_file())
    session.select([subject.node or "outputs"])
    painted(window)

    def prepare():
        if subject.node:
            edit = partial(session.set_parameter, Address("edit", "inValue"), next(numbers))
        else:
            edit = partial(session.show_sample, subject.picture_file(next(numbers)))
        return lambda: (edit(), painted(window))

    figures = {"studio": least_ms(prepare, clock)}
    if errors := session.results.errors:
        raise LookupError(str(errors))
    return figures


INTERFACES = {interface.__name__: interface for interface in (function, project, command, studio)}
