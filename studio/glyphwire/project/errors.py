"""What is wrong with a project, and where."""

from collections.abc import Sequence
from dataclasses import dataclass

from glyphwire.project.model import Place


@dataclass(frozen=True)
class Problem:
    cause: str
    place: Place | None = None
    node: str | None = None
    port: str | None = None

    def __str__(self) -> str:
        where = [str(self.place or ""), ".".join(filter(None, (self.node, self.port)))]
        return ": ".join([*filter(None, where), self.cause])


class ProjectError(Exception):
    """A project that cannot be opened or run as it is, or an edit that is refused."""

    def __init__(self, message: str, problems: Sequence[Problem] = ()) -> None:
        super().__init__(message)
        self.problems = problems
