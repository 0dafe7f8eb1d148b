"""How a filter says that it cannot go on."""


class FilterError(ValueError):
    """A fault that the user can mend. `parameter` is the Python name of the input at fault, if one is."""

    def __init__(self, cause: str, parameter: str | None = None) -> None:
        super().__init__(cause, parameter)
        self.cause = cause
        self.parameter = parameter

    def __str__(self) -> str:
        return f"{self.parameter}: {self.cause}" if self.parameter else self.cause


class LoopEnded(Exception):
    """Raised by a filter declared with `loops=True` to end the Task that it runs in."""
