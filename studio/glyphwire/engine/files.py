"""The files that a project names, and how they stay found when it is saved elsewhere."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from glyphwire.engine.checked import CheckedProject
from glyphwire.engine.feeds import Constant
from glyphwire.project.edits import change_node, default_parameters, with_graph
from glyphwire.project.errors import Problem
from glyphwire.project.model import Project, Terminal
from glyphwire_filters.core import Hint
from glyphwire_filters.core.types import FILE, element_type


def relative_path(path: Path, folder: Path) -> str:
    """How a project in `folder` spells a path. One on another drive stays absolute."""
    path, folder = path.absolute(), folder.absolute()
    return (Path(os.path.relpath(path, folder)) if path.drive == folder.drive else path).as_posix()


def moved_to(checked: CheckedProject, folder: Path) -> Project:
    """The project as it must read in another folder to name the same files."""
    return with_paths_changed(checked, lambda path: relative_path(checked.folder / path, folder))


def with_paths_changed(checked: CheckedProject, change: Callable[[str], str]) -> Project:
    """Pass every path in the project through `change`."""

    def changed(data: Any) -> Any:
        if isinstance(data, list):
            return list(map(changed, data))
        return change(data.replace("\\", "/")) if data and isinstance(data, str) else data

    def in_terminals(terminals: Mapping[str, Terminal]) -> dict[str, Terminal]:
        return {
            name: replace(terminal, value=changed(terminal.value)) if _names_files(terminal) else terminal
            for name, terminal in terminals.items()
        }

    project = checked.project
    for place, body in checked.bodies.items():
        for node_id, node in body.nodes.items():
            files = {port for port, port_type in node.input_types.items() if element_type(port_type) == FILE}
            if files and node.node:
                parameters = {
                    key: changed(data) if key in files else data for key, data in node.node.parameters.items()
                }
                project = change_node(project, place, node_id, parameters=parameters)
    for name, graph in project.graphs.items():
        inputs, outputs, registers = map(in_terminals, (graph.inputs, graph.outputs, graph.registers))
        project = with_graph(project, name, replace(graph, inputs=inputs, outputs=outputs, registers=registers))
    return replace(
        project,
        globals=in_terminals(project.globals),
        user_filters=tuple(map(changed, project.user_filters)),
        samples=tuple(replace(sample, file=changed(sample.file)) for sample in project.samples),
    )


def missing_files(checked: CheckedProject) -> Iterator[tuple[Problem, Path]]:
    """Each file that a node would read, or that is a sample, and that is not there."""
    for place, body in checked.bodies.items():
        for node_id, node in body.nodes.items():
            for port in node.spec.inputs if node.spec and node.spec.reads_files and not node.is_macrofilter else ():
                feed = node.arguments[port.name].feed if port.name in node.arguments else None
                if isinstance(feed, Constant) and Hint.NEW_FILE not in port.hints:
                    for path in feed.value if isinstance(feed.value, list) else [feed.value]:
                        if isinstance(path, Path) and _is_missing(path):
                            yield Problem(f"{path} is missing", place, node_id, port.name), path
    for sample in checked.project.samples:
        if _is_missing(path := checked.folder / sample.file):
            yield Problem(f"the sample {path} is missing"), path


def with_every_parameter(checked: CheckedProject) -> Project:
    """The project with today's default written in wherever a parameter was left out."""
    project = checked.project
    for place, body in checked.bodies.items():
        for node_id, node in body.nodes.items():
            if node.node and node.spec and not node.is_macrofilter:
                parameters = {**default_parameters(node.spec), **node.node.parameters}
                project = change_node(project, place, node_id, parameters=parameters)
    return project


def _is_missing(path: Path) -> bool:
    return not os.path.exists(path)  # noqa: PTH110  Path.exists raises on a name that is too long.


def _names_files(terminal: Terminal) -> bool:
    return (terminal.type or "").replace("Array", "").replace("?", "").strip() == str(FILE)
