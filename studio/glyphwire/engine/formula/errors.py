"""Mistakes in a formula, with their place."""

from typing import NamedTuple


class FormulaError(ValueError):
    """`position` (from 0) and `length` mark the fault in the expression of `output` ("" for a fault of an input)."""

    def __init__(self, cause: str, output: str, position: int, length: int) -> None:
        super().__init__(cause, output, position, length)
        self.cause = cause
        self.output = output
        self.position = position
        self.length = length

    def __str__(self) -> str:
        return f"{self.output}, character {self.position + 1}: {self.cause}" if self.output else self.cause


class Span(NamedTuple):
    """A stretch of one output's expression."""

    output: str
    start: int
    end: int

    def through(self, last: "Span") -> "Span":
        return self._replace(end=last.end)

    def error(self, cause: str) -> FormulaError:
        return FormulaError(cause, self.output, self.start, self.end - self.start)
