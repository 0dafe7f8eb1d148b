"""`glyphwire evaluate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from glyphwire.cli.shared import AllowCode, ExitStatus, ProjectArgument, Settings, say, settings_by_name

LabelsArgument = Annotated[
    Path,
    typer.Argument(
        metavar="LABELS", help="A CSV, TSV or xlsx table with the columns file and text, or a folder of .gt.txt."
    ),
]


def print_figures(figures: list[tuple[str, str]]) -> None:
    for title, figure in figures:
        print(f"{title:<24}{figure}")


def evaluate(
    project: ProjectArgument,
    labels: LabelsArgument,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write the mistakes, with their pictures, here.")
    ] = None,
    text: Annotated[str, typer.Option(metavar="OUTPUT", help="The project's output that holds the reading.")] = "text",
    ignore_case: Annotated[bool, typer.Option("--ignore-case", help="Count a and A as the same.")] = False,
    ignore_spaces: Annotated[bool, typer.Option("--ignore-spaces", help="Compare without white space.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures and mistakes as JSON.")] = False,
    settings: Settings = None,
    allow_code: AllowCode = False,
) -> None:
    """Compare a project's readings with the true texts."""
    from tqdm import tqdm

    from glyphwire.engine.program import load
    from glyphwire.engine.settings import parse_setting
    from glyphwire.teach import evaluation
    from glyphwire.teach.labels import read_labels
    from glyphwire.teach.report import write_report
    from glyphwire_filters.core import FilterError

    if report and report.suffix.lower() not in (".html", ".htm"):  # A slip must not overwrite the labels.
        raise typer.BadParameter("its name must end in .html", param_hint="--report")
    program, truths = load(project, allow_code=allow_code), read_labels(labels)
    values = {name: parse_setting(program.entry, name, value) for name, value in settings_by_name(settings).items()}
    with tqdm(total=len(truths), unit=" pictures", leave=False, delay=0.5, disable=None) as bar:
        found = evaluation.evaluate(
            program,
            truths,
            lambda done, _: bar.update(done - bar.n),
            text_output=text,
            settings=values,
            ignore_case=ignore_case,
            ignore_spaces=ignore_spaces,
        )
    for result in found.errors:
        say(f"{labels}: {result.label.place}: {result.error}")
    if as_json:
        print(json.dumps(found.to_json()))
    else:
        print_figures(found.summary())
    if report:
        try:
            write_report(found, report, f"{project.name} on {labels.name}")
        except FilterError as error:
            say(error.cause)
            raise typer.Exit(ExitStatus.WRONG_CALL) from None
    raise typer.Exit(ExitStatus.SOME_ERROR if found.errors else ExitStatus.ALL_OK)
