import os
import subprocess
import sys

import pytest

LOOPS = """
import sys
import numpy as np
from glyphwire_filters.core.jit import awaits_compiling, compiled

@compiled
def squares(count):
    return np.arange(count) ** 2

print(awaits_compiling(squares), squares(4).sum(), "scipy.linalg" in sys.modules)
"""


@pytest.fixture
def run_loops(tmp_path):
    """Gives whether the loop awaited compiling, its result, and whether Numba's compiler was loaded."""
    (tmp_path / "loops.py").write_text(LOOPS)
    environment = {**os.environ, "HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": str(tmp_path / "home")}
    environment.pop("NUMBA_CACHE_DIR", None)
    command = [sys.executable, tmp_path / "loops.py"]
    return lambda: subprocess.check_output(command, env=environment, text=True).split()


def test_a_second_process_takes_the_loop_from_the_users_cache_without_the_compiler(tmp_path, run_loops):
    (tmp_path / "__pycache__").touch()  # Unlike permissions, a file in a folder's place stops root too.
    assert run_loops() == ["True", "14", "True"]
    assert run_loops() == ["False", "14", "False"]


def test_a_loop_runs_where_nothing_can_be_written(tmp_path, run_loops):
    (tmp_path / "__pycache__").touch()
    (tmp_path / "home").touch()
    assert run_loops() == ["False", "14", "True"]
