"""The `glyphwire` command and its subcommands."""

import atexit
import gc
import io
import sys

import typer

from glyphwire.cli.evaluate import evaluate
from glyphwire.cli.library import examples, filters
from glyphwire.cli.project import check, studio
from glyphwire.cli.run import run
from glyphwire.cli.shared import ExitStatus, say
from glyphwire.cli.teach import teach
from glyphwire.project.errors import ProjectError

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(studio)
app.command()(run)
app.command()(check)
app.command()(evaluate)
app.command()(teach)
app.command()(filters)
app.command()(examples)


@app.callback(invoke_without_command=True)
def without_command(context: typer.Context) -> None:
    """Machine vision and OCR. With no command, opens the studio."""
    if context.invoked_subcommand is None:
        studio()


def main() -> None:
    # Looking for garbage among the libraries' objects, as they are imported and at exit, is a fifth of a short run.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A console may lack a character that was read.
    try:
        app(prog_name="glyphwire")
    except ProjectError as error:
        say(str(error))
        sys.exit(ExitStatus.WRONG_CALL)
