"""`glyphwire run`: its options. `running.py` does the work."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from glyphwire.cli.shared import AllowCode, ProjectArgument, Settings, settings_by_name


@dataclass(frozen=True)
class RunOptions:
    project: Path
    sources: list[str]
    settings: dict[str, str]
    entry: str
    allow_code: bool
    output: Path | None
    resume: bool
    overwrite: bool
    watch: bool
    jobs: int | None
    scheduler: str | None
    timeout: float | None
    save_failed: Path | None
    profile: bool


def run(
    project: ProjectArgument,
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PICTURE or FOLDER]...", help="Also a video file, or camera:0.", show_default=False),
    ] = None,
    settings: Settings = None,
    entry: Annotated[str, typer.Option(metavar="NAME", help="The graph to run.")] = "Main",
    allow_code: AllowCode = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write the results to a .csv or .jsonl file.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue the output file of an interrupted run.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the output file if it exists.")] = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Go on taking pictures as they arrive in the folders.")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", min=1, max=256, help="Worker processes. [default: one for each core]")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", min=0.001, help="A picture that takes longer is an error.")
    ] = None,
    save_failed: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Keep each picture that is not ok, with an overlay.")
    ] = None,
    profile: Annotated[bool, typer.Option("--profile", help="Report the time of each node.")] = False,
) -> None:
    """Run a project on each picture; with none given, on its own samples.

    Exit status: 0 all ok; 1 some failed; 2 wrong call or unusable project; 3 some error.
    """
    if resume and (overwrite or not output):
        raise typer.BadParameter("it needs --output, and does not go with --overwrite", param_hint="--resume")
    if watch and not (sources and all(Path(source).is_dir() for source in sources)):
        raise typer.BadParameter("give the folders to watch, and nothing else", param_hint="--watch")
    from glyphwire.cli.running import run_batch

    options = RunOptions(
        project=project,
        sources=sources or [],
        settings=settings_by_name(settings),
        entry=entry,
        allow_code=allow_code,
        output=output,
        resume=resume,
        overwrite=overwrite,
        watch=watch,
        jobs=jobs,
        scheduler=scheduler,
        timeout=timeout,
        save_failed=save_failed,
        profile=profile,
    )
    raise typer.Exit(run_batch(options))
