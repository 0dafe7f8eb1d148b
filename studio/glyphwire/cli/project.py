"""`glyphwire studio` and `glyphwire check`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from glyphwire.cli.shared import AllowCode, ExitStatus, ProjectArgument, say


def studio(project: Annotated[Path | None, typer.Argument(help="A .gwproj file to open.")] = None) -> None:
    """Open the studio."""
    # Without a screen Qt aborts the process.
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        say("The studio needs a screen, and there is none. `glyphwire run PROJECT` works without one.")
        raise typer.Exit(ExitStatus.WRONG_CALL)
    from glyphwire.gui.app import run_studio

    raise typer.Exit(run_studio(project))


def check(project: ProjectArgument, allow_code: AllowCode = False) -> None:
    """List what is wrong with a project, without running it."""
    from glyphwire.engine.files import missing_files
    from glyphwire.engine.program import check_file

    checked = check_file(project, allow_code)
    problems = [*checked.problems, *(problem for problem, _ in missing_files(checked))]
    for problem in problems:
        print(f"{project}: {problem}")
    if problems:
        raise typer.Exit(ExitStatus.WRONG_CALL)
    print(f"{project}: no problems")
