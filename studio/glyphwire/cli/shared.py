"""What the commands have in common."""

import sys
from enum import IntEnum
from pathlib import Path
from typing import Annotated

import typer

ProjectArgument = Annotated[Path, typer.Argument(metavar="PROJECT", help="A .gwproj file.", show_default=False)]
AllowCode = Annotated[bool, typer.Option("--allow-code", help="Let the project's own Python files run.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Set an input or a global parameter.")
]


class ExitStatus(IntEnum):
    ALL_OK = 0
    SOME_FAILED = 1
    WRONG_CALL = 2  # Or an unusable project.
    SOME_ERROR = 3


def settings_by_name(settings: list[str] | None) -> dict[str, str]:
    if malformed := [text for text in settings or () if "=" not in text]:
        raise typer.BadParameter(f"{malformed[0]!r} is not NAME=VALUE", param_hint="--set")
    return dict(text.split("=", 1) for text in settings or ())


def say(message: str) -> None:
    """Messages go to stderr, so that stdout holds only results."""
    print(message, file=sys.stderr)
