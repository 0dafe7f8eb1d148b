"""Where the rows of a run go: a table for a terminal, JSON Lines for a pipe, or a file. Progress goes to stderr."""

import json
import sys
import time
from collections import Counter
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from glyphwire.cli.shared import ExitStatus, say
from glyphwire.engine.batch import Row, Status
from glyphwire.engine.pictures import may_have_pages
from glyphwire.engine.tables import ResultsFile, json_line

if TYPE_CHECKING:
    from glyphwire.cli.run import RunOptions


class Reporter:
    def __init__(
        self,
        stream: TextIO,
        file: ResultsFile | None,
        output_names: Sequence[str],
        sources: Sequence[str],
        options: "RunOptions",
    ) -> None:
        self._stream, self._file, self._options = stream, file, options
        self._counts = Counter(row.status for row in file.earlier) if file else Counter()
        self._earlier = self._counts.total()
        self._seconds: Counter[str] = Counter()
        self._start = time.monotonic()
        self._table = _Table(output_names, sources) if stream.isatty() and not file else None
        total = len(sources) if sources and not any(map(may_have_pages, sources)) else None
        self._bar = _ProgressBar(total, self._earlier) if sys.stderr.isatty() and total != 1 else None
        if options.save_failed:
            options.save_failed.mkdir(parents=True, exist_ok=True)

    def report(self, row: Row) -> None:
        if row.evidence and self._options.save_failed:
            _keep_evidence(row, self._options.save_failed)
        if self._file:
            self._file.write(row)
        elif self._table:
            if self._bar:
                self._bar.hide()
            print(self._table.lines(row), file=self._stream, flush=True)
        else:
            self._stream.buffer.write(json_line(row))
            self._stream.buffer.flush()
        self._counts[row.status] += 1
        self._seconds.update(row.seconds)
        if self._bar:
            self._bar.show(self._counts.total())

    def close(self) -> None:
        if self._bar:
            self._bar.close()
        new_rows = self._counts.total() - self._earlier
        if self._seconds:
            width = max(map(len, self._seconds))
            whole = sum(seconds for node, seconds in self._seconds.items() if "›" not in node)
            say(f"{'node':{width}}  ms a row   share")
            for node, seconds in self._seconds.most_common():
                say(f"{node:{width}}  {seconds * 1e3 / new_rows:8.3f}  {seconds / whole:6.1%}")
        tally = ", ".join(f"{self._counts[status]:,} {status}" for status in Status)
        resumed = f" ({self._earlier:,} from before)" if self._earlier else ""
        say(f"{tally}{resumed} in {time.monotonic() - self._start:.1f} s")

    def exit_status(self) -> ExitStatus:
        if self._counts[Status.ERROR]:
            return ExitStatus.SOME_ERROR
        return ExitStatus.SOME_FAILED if self._counts[Status.FAILED] else ExitStatus.ALL_OK


def _keep_evidence(row: Row, folder: Path) -> None:
    """Pictures of the same name from different folders or days do not replace each other."""
    files = {**(row.evidence or {}), ".json": json_line(row)}
    base = Path(row.source).stem.replace(":", "_") + (f"-page{row.page}" if row.page else "")
    stems = (base if number == 1 else f"{base}-{number}" for number in count(1))
    stem = next(stem for stem in stems if not any((folder / f"{stem}{ending}").exists() for ending in files))
    for ending, content in files.items():
        (folder / f"{stem}{ending}").write_bytes(content)


class _Table:
    """Rows are printed as they come, so the columns take their widths from the first."""

    _WIDEST = 60

    def __init__(self, output_names: Sequence[str], sources: Sequence[str]) -> None:
        self._names = output_names
        self._source_width = max(map(len, sources), default=0)
        self._widths: list[int] = []

    def lines(self, row: Row) -> str:
        source = row.source + (f" #{row.page}" if row.page else "")
        values = [self._text(row.outputs[name]) if row.outputs else "" for name in self._names]
        cells, lines = [source, row.status.value, f"{row.ms:.1f}", *values], []
        if not self._widths:
            header = ["source", "status", "ms", *self._names]
            self._widths = [max(len(name), len(cell), 6) for name, cell in zip(header, cells, strict=True)]
            self._widths[0] = max(self._widths[0], self._source_width)
            lines.append(self._line(header))
        lines.append(self._line(cells))
        return "\n".join([*lines, f"  {_printable(row.error)}"] if row.error else lines)

    def _line(self, cells: Sequence[str]) -> str:
        return "  ".join(
            _printable(cell).ljust(width) for cell, width in zip(cells, self._widths, strict=True)
        ).rstrip()

    def _text(self, value: Any) -> str:
        text = "Nil" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        return text if len(text) <= self._WIDEST else f"{text[: self._WIDEST - 1]}…"


def _printable(text: str) -> str:
    """A barcode can hold terminal control codes."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


class _ProgressBar:
    def __init__(self, total: int | None, done: int) -> None:
        from tqdm import tqdm

        self._bar = tqdm(total=total, initial=done, unit=" pictures", leave=False, dynamic_ncols=True, delay=0.5)

    def show(self, done: int) -> None:
        self._bar.update(done - self._bar.n)

    def hide(self) -> None:
        self._bar.clear()

    def close(self) -> None:
        self._bar.close()
