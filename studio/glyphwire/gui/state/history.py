"""The one undo history. Projects are immutable, so a step is simply the project as it was."""

from collections.abc import Callable, Hashable
from functools import reduce
from typing import NamedTuple

from glyphwire.project.model import Place, Project

MOST_STEPS = 1000


class Step(NamedTuple):
    project: Project
    label: str  # The edit that made it.
    place: Place  # Where that edit was made, so that undoing it happens in sight.
    owed: tuple[Callable[[Project], Project], ...] = ()  # See `History.rewrite`.


class History:
    def __init__(self, project: Project) -> None:
        self._steps = [Step(project, "", Place())]
        self._now = 0
        self._gesture: Hashable | None = None

    @property
    def project(self) -> Project:
        return self._steps[self._now].project

    @property
    def to_undo(self) -> Step | None:
        return self._steps[self._now] if self._now else None

    @property
    def to_redo(self) -> Step | None:
        return self._steps[self._now + 1] if self._now + 1 < len(self._steps) else None

    def record(self, step: Step, gesture: Hashable | None = None) -> None:
        """Steps recorded one after another with the same `gesture` become one."""
        if gesture is not None and gesture == self._gesture:
            self._now -= 1
        self._steps = [*self._steps[: self._now + 1], step][-MOST_STEPS - 1 :]
        self._now = len(self._steps) - 1
        self._gesture = gesture

    def end_gesture(self) -> None:
        self._gesture = None

    def move(self, steps: int) -> None:
        self._now += steps
        step = self._steps[self._now]
        project = reduce(lambda project, change: change(project), step.owed, step.project)
        self._steps[self._now] = step._replace(project=project, owed=())
        self.end_gesture()

    def rewrite(self, change: Callable[[Project], Project]) -> None:
        """Change every step alike, as when paths must start from another folder. Each is changed once it is reached."""
        self._steps = [step._replace(owed=(*step.owed, change)) for step in self._steps]
        self.move(0)
