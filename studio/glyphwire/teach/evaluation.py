"""Compares a project's readings with the true texts."""

import statistics
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein

from glyphwire.engine.batch import VERDICT_OUTPUT, Row, rows_for
from glyphwire.engine.errors import Stopped
from glyphwire.engine.pictures import Picture
from glyphwire.engine.program import Program
from glyphwire.project.errors import ProjectError
from glyphwire.teach.labels import Label
from glyphwire_filters.core import REFUSED
from glyphwire_filters.core.types import INTEGER, STRING, element_type
from glyphwire_filters.ocr.error_rates import ErrorRateOutputs, character_error_rate, comparable, word_error_rate

_GOOD_CER, _AVERAGE_CER, _USABLE_WER = 0.02, 0.10, 0.10
_CONFUSIONS_SHOWN = 10


@dataclass(frozen=True)
class LineResult:
    label: Label
    text: str  # The best reading, also when refused. Empty after an error.
    accepted: bool
    score: float | None = None
    ms: float = 0.0
    error: str | None = None


class Confusion(NamedTuple):
    """`truth` is empty for an extra character, and `read` for a missed one."""

    truth: str
    read: str
    times: int

    def __str__(self) -> str:
        truth, read = ({"": "nothing", " ": "space"}.get(character, character) for character in self[:2])
        return f"{truth} → {read} ({self.times})"


@dataclass(frozen=True)
class Evaluation:
    """Error rates are of the best readings, refused or not; the other figures count lines."""

    results: Sequence[LineResult]
    ignore_case: bool = False
    ignore_spaces: bool = False

    def compared(self, result: LineResult) -> tuple[str, str]:
        """The reading and the truth, as they are compared."""
        read, truth = (
            comparable(text, self.ignore_case, self.ignore_spaces) for text in (result.text, result.label.text)
        )
        return read, truth

    @cached_property
    def characters(self) -> ErrorRateOutputs:
        return _pooled(character_error_rate(*self.compared(result)) for result in self.results)

    @cached_property
    def words(self) -> ErrorRateOutputs:
        return _pooled(word_error_rate(*self.compared(result)) for result in self.results)

    @property
    def cer(self) -> float:
        return self.characters.rate

    @property
    def wer(self) -> float:
        return self.words.rate

    @cached_property
    def mistakes(self) -> list[LineResult]:
        """The lines that were read wrongly; first those that were accepted, which cost the most."""
        wrong = [result for result in self.results if len(set(self.compared(result))) > 1]
        return sorted(wrong, key=lambda result: not result.accepted)

    @property
    def exact(self) -> int:
        return len(self.results) - len(self.mistakes)

    @property
    def accepted(self) -> int:
        return sum(result.accepted for result in self.results)

    @property
    def refused(self) -> int:
        return len(self.results) - self.accepted - len(self.errors)

    @property
    def wrong_accepts(self) -> int:
        return sum(result.accepted for result in self.mistakes)

    @property
    def errors(self) -> list[LineResult]:
        """The pictures on which the project could not run."""
        return [result for result in self.results if result.error]

    @property
    def ms(self) -> float:
        """The median, since the first picture also pays for loading models."""
        return statistics.median([result.ms for result in self.results if not result.error] or [0.0])

    @cached_property
    def confusions(self) -> list[Confusion]:
        """The commonest first. Where nothing was read, nothing was confused."""
        pairs = Counter(
            (truth[edit.src_pos] if edit.tag != "insert" else "", read[edit.dest_pos] if edit.tag != "delete" else "")
            for read, truth in map(self.compared, self.mistakes)
            if read
            for edit in Levenshtein.editops(truth, read)
        )
        return [Confusion(*pair, times) for pair, times in pairs.most_common()]

    @property
    def grade(self) -> str:
        return "good" if self.cer <= _GOOD_CER else "average" if self.cer <= _AVERAGE_CER else "poor"

    @property
    def is_usable(self) -> bool:
        return self.wer <= _USABLE_WER

    def summary(self) -> list[tuple[str, str]]:
        """Each figure's title and its text, as the command line, the report and the studio show them."""
        lines = len(self.results)
        return [
            ("Grade", f"{self.grade} by characters, {'usable' if self.is_usable else 'not usable'} by words"),
            ("Character errors (CER)", _rate_text(self.characters)),
            ("Word errors (WER)", _rate_text(self.words)),
            ("Exact lines", _share(self.exact, lines)),
            ("Refused", _share(self.refused, lines)),
            ("Wrong accepts", f"{_share(self.wrong_accepts, self.accepted)} accepted"),
            *([("Could not run", _share(len(self.errors), lines))] if self.errors else []),
            ("Time", f"{self.ms:.2f} ms a picture (median)"),
            ("Confusions", " · ".join(map(str, self.confusions[:_CONFUSIONS_SHOWN])) or "none"),
        ]

    def to_json(self) -> dict[str, Any]:
        figures = ("cer", "wer", "grade", "is_usable", "exact", "accepted", "refused", "wrong_accepts", "ms")
        return {
            "lines": len(self.results),
            **{name: getattr(self, name) for name in figures},
            "errors": len(self.errors),
            "characters": self.characters._asdict(),
            "words": self.words._asdict(),
            "confusions": [confusion._asdict() for confusion in self.confusions],
            "mistakes": [
                {"file": str(each.label.file), "truth": each.label.text, "text": each.text, "accepted": each.accepted}
                for each in self.mistakes
            ],
        }


def _pooled(rates: Iterable[ErrorRateOutputs]) -> ErrorRateOutputs:
    errors, substitutions, deletions, insertions, length = map(
        sum, zip([0] * 5, *(rate[1:] for rate in rates), strict=True)
    )
    return ErrorRateOutputs(errors / (length or 1), errors, substitutions, deletions, insertions, length)


def _rate_text(rate: ErrorRateOutputs) -> str:
    kinds = f"{rate.substitutions} wrong, {rate.deletions} missed, {rate.insertions} extra"
    return f"{rate.rate:.2%}: {kinds}, of {rate.length}"


def _share(part: int, whole: int) -> str:
    return f"{part / (whole or 1):.1%}: {part} of {whole}"


def evaluate(
    program: Program,
    labels: Sequence[Label],
    progress: Callable[[int, int], None] | None = None,
    should_stop: Callable[[], bool] | None = None,
    *,
    text_output: str = "text",
    settings: Mapping[str, Any] | None = None,
    ignore_case: bool = False,
    ignore_spaces: bool = False,
) -> Evaluation:
    """Run the program on each picture. `progress` gets the count done and the total.

    If it is stopped, the evaluation is of the pictures done so far. Raises ProjectError if the program reads no text.
    """
    _check_is_reader(program, text_output)
    results: list[LineResult] = []
    stop = _StopWhen(should_stop) if should_stop else None
    with suppress(Stopped):
        for label in labels:
            if stop and stop.is_set():
                break
            row = next(rows_for(program, Picture(str(label.file)), settings, stop), None)
            results.append(_line_result(label, row, text_output))
            if progress:
                progress(len(results), len(labels))
    return Evaluation(results, ignore_case, ignore_spaces)


class _StopWhen(threading.Event):
    """Lets the engine ask between nodes, so that a picture's own loop can be stopped too."""

    def __init__(self, should_stop: Callable[[], bool]) -> None:
        super().__init__()
        self._should_stop = should_stop

    def is_set(self) -> bool:
        return self._should_stop()


def _check_is_reader(program: Program, text_output: str) -> None:
    if not program.entry.takes_pictures:
        raise ProjectError("the project takes no picture: wire its input image")
    texts = [port.name for port in program.entry.spec.outputs if element_type(port.type) in (STRING, INTEGER)]
    if text_output not in texts:
        known = f"it has {', '.join(texts)}" if texts else "add one"
        raise ProjectError(f"the project has no String or Integer output called {text_output}: {known}")


def _line_result(label: Label, row: Row | None, text_output: str) -> LineResult:
    if row is None or row.error:
        return LineResult(label, "", False, error=row.error if row else "the project's loop gave no result")
    pieces = _flat(row.outputs[text_output])
    text = " ".join(str(piece) for piece in pieces if piece is not None)
    verdicts = _flat(row.outputs.get("accepted", row.outputs.get(VERDICT_OUTPUT, True)))
    accepted = all(verdicts) and bool(verdicts and text.strip()) and REFUSED not in text and None not in pieces
    scores = [score for score in _flat(row.outputs.get("score")) if isinstance(score, int | float)]
    return LineResult(label, text, accepted, min(scores, default=None), row.ms)


def _flat(value: Any) -> list[Any]:
    """A project that reads several lines or fields gives arrays."""
    return [leaf for item in value for leaf in _flat(item)] if isinstance(value, list) else [value]
