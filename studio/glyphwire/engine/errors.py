"""How a run ends early."""

import traceback
from dataclasses import replace

from glyphwire.project.errors import Problem
from glyphwire.project.model import Place
from glyphwire_filters.core.errors import FilterError
from glyphwire_filters.core.spec import NodeSpec


class NodeError(Exception):
    """A filter failed. `problem` names its graph, node and port; `callers` are the calls that led there."""

    def __init__(self, problem: Problem, callers: tuple[str, ...] = ()) -> None:
        super().__init__(problem, callers)
        self.problem = problem
        self.callers = callers

    def __str__(self) -> str:
        return f"{self.problem} (called by {' › '.join(self.callers)})" if self.callers else str(self.problem)


class ElementError(Exception):
    """Carries a filter's error out of array mode, with the position of the element that caused it."""

    def __init__(self, index: int, error: Exception) -> None:
        super().__init__(index, error)
        self.index = index
        self.error = error


class Stopped(BaseException):
    """The user stopped the run. Like KeyboardInterrupt, no filter or Task can catch it by accident."""


class Withheld(BaseException):
    """A preview does not run a filter with effects, so what depends on it has no value."""


def node_error(error: Exception, place: Place, node: str, spec: NodeSpec | None) -> NodeError:
    """Any exception from a node's call, as an error that names the node."""
    element = ""
    while isinstance(error, ElementError):
        element, error = f"{element}[{error.index}]", error.error
    if isinstance(error, NodeError):
        return NodeError(error.problem, (node + element, *error.callers))
    problem = Problem(str(error), place, node)
    if isinstance(error, FilterError):
        ports = (port.name for port in (spec.inputs if spec else ()) if port.parameter == error.parameter)
        problem = replace(problem, cause=error.cause, port=next(ports, error.parameter))
    elif isinstance(error, MemoryError):
        problem = replace(problem, cause="there is not enough memory")
    elif isinstance(error, OSError) and error.filename:
        problem = replace(problem, cause=f"{error.filename}: {error.strerror}")
    else:
        problem = replace(problem, cause=describe_exception(error, spec.user_file if spec else None))
    named = NodeError(replace(problem, cause=f"{problem.cause} (element {element})") if element else problem)
    named.__cause__ = error
    return named


def describe_exception(error: BaseException, user_file: str | None) -> str:
    """The exception in one line, with the last line of the user's file that it passed through."""
    text = f"{type(error).__name__}: {' '.join(str(error).split())}".removesuffix(": ")
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == user_file]
    return f"{text} ({user_file}, line {frames[-1].lineno}: {frames[-1].line})" if frames else text
