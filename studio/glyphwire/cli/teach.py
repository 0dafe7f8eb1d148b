"""`glyphwire teach`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from glyphwire.cli.evaluate import LabelsArgument, print_figures

_SUSPECTS_SHOWN = 20


def _share(text: str) -> float:
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise typer.BadParameter(f"{text!r} is no share: write 0.015 or 1.5%") from None


def teach(
    labels: LabelsArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="PROJECT", help="The .gwproj file to write.")],
    box: Annotated[
        tuple[int, int, int, int] | None,
        typer.Option(metavar="X Y WIDTH HEIGHT", help="Where the text lies in every picture. Without it: all of it."),
    ] = None,
    max_wrong_accepts: Annotated[
        float | None,
        typer.Option(parser=_share, metavar="SHARE", help="Of the accepted readings, as 0.01 or 1%. Without it: 3%."),
    ] = None,
    steps: Annotated[
        int | None, typer.Option(help="Of fine-tuning; 0 leaves it out. Without it: by the number of examples.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Decides which examples are held out, and all else that is random.")] = 0,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the project and its models.")] = False,
) -> None:
    """Learn a reader from pictures and their texts, and write it as a project."""
    from tqdm import tqdm

    from glyphwire.teach import teaching
    from glyphwire.teach.choice import USUAL_WRONG_ACCEPTS
    from glyphwire_filters.core import Box

    with tqdm(total=1, leave=False, disable=None, bar_format="{l_bar}{bar}| {elapsed}") as bar:
        stages = set()

        def show(stage: str, share: float) -> None:
            if stage not in stages:
                stages.add(stage)
                bar.write(stage, file=sys.stderr)
            bar.update(share - bar.n)

        taught = teaching.teach(
            labels,
            output,
            box=Box(*box).to_rectangle() if box else None,
            max_wrong_accepts=USUAL_WRONG_ACCEPTS if max_wrong_accepts is None else max_wrong_accepts,
            steps=steps,
            seed=seed,
            overwrite=overwrite,
            progress=show,
        )
    print_figures(taught.summary())
    if taught.suspects:
        print(f"\nLabels that may be mistyped ({len(taught.suspects)}, the likeliest first):")
        print("\n".join(f"  {suspect}" for suspect in taught.suspects[:_SUSPECTS_SHOWN]))
    print("", *taught.notes, f"Wrote {output}", sep="\n")
