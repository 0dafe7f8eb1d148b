"""`glyphwire filters` and `glyphwire examples`: what comes with the product."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from glyphwire.cli.shared import ExitStatus, say

if TYPE_CHECKING:
    from glyphwire_filters.core.spec import Port


def filters(as_json: Annotated[bool, typer.Option("--json", help="An array of objects, with ports.")] = False) -> None:
    """List the filters."""
    from glyphwire.engine.catalog import Catalog

    catalog = Catalog(Path())
    specs = sorted(catalog.specs(), key=lambda spec: (spec.category, spec.name))
    for problem in catalog.plugin_problems:
        say(str(problem))
    if as_json:
        described = [
            {
                "name": spec.name,
                "category": spec.category,
                "help": spec.help,
                "inputs": list(map(_described, spec.inputs)),
                "outputs": list(map(_described, spec.outputs)),
            }
            for spec in specs
        ]
        print(json.dumps(described, indent=2))
        return
    width = max(len(spec.name) for spec in specs)
    for spec in specs:
        print(f"{spec.category:10} {spec.name:{width}}  {spec.summary}")


def _described(port: "Port") -> dict[str, Any]:
    from glyphwire_filters.core.spec import REQUIRED
    from glyphwire_filters.core.values import to_json

    default = {} if port.default is REQUIRED else {"default": to_json(port.default)}
    limits = {"range": [port.range.low, port.range.high]} if port.range else {}
    return {"name": port.name, "type": str(port.type), **default, **limits, "help": port.help}


def examples(folder: Annotated[Path, typer.Argument(help="Made if it is not there.")]) -> None:
    """Copy the example projects to a folder. An example that is there already is left as it is."""
    from glyphwire.project.examples import copy_example, example_files

    try:
        for project in example_files():
            copy = folder / project.parent.name
            if copy.exists():
                say(f"{copy} is there already, and was left as it is")
                continue
            copy_example(project, copy)
            print(copy / project.name)
    except OSError as error:
        say(f"{error.filename}: {error.strerror}")
        raise typer.Exit(ExitStatus.WRONG_CALL) from None
