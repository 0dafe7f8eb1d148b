"""Calls the command line: in this process where that will do, or as a user does."""

import json
import subprocess
import sys
import time
from typing import NamedTuple

COMMAND = [sys.executable, "-m", "glyphwire"]


class Finished(NamedTuple):
    status: int
    stdout: str
    stderr: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.stdout.splitlines()]


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **(pipes | options))


def finish(process):
    stdout, stderr = process.communicate(timeout=120)
    assert "Traceback" not in stderr
    return Finished(process.returncode, stdout, stderr)


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def line_count(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0
