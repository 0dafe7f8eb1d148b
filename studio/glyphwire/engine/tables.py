"""Results as a file of CSV or JSON Lines that only ever holds whole rows, and can be continued."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from pathlib import Path
from types import TracebackType
from typing import Any, NamedTuple, Self

from glyphwire.engine.batch import Row, Status
from glyphwire.project.errors import ProjectError
from glyphwire_filters.io.spreadsheet import inert_text, original_text

_OWN_COLUMNS = ("source", "page", "status", "error", "ms")


class IfExists(Enum):
    REFUSE = auto()
    REPLACE = auto()
    CONTINUE = auto()


class EarlierRow(NamedTuple):
    source: str
    page: int | None
    status: Status


def json_line(row: Row) -> bytes:
    return _encoded(json.dumps(row.to_json(), ensure_ascii=False) + "\n")


class ResultsFile:
    """CSV or JSON Lines, by the path's extension. `earlier` lists the rows that a continued file had."""

    def __init__(
        self, path: Path, output_names: Sequence[str], has_pages: bool = True, if_exists: IfExists = IfExists.REFUSE
    ) -> None:
        if path.suffix.lower() not in (".csv", ".jsonl", ".ndjson", ".json"):
            raise ProjectError(f"{path}: a results file ends in .csv or .jsonl")
        self._path, self._output_names, self._has_pages = path, output_names, has_pages
        self._is_csv = path.suffix.lower() == ".csv"
        self.earlier: list[EarlierRow] = []
        self._size = 0
        try:
            self._file = path.open("xb" if if_exists is IfExists.REFUSE else "ab", buffering=0)
        except FileExistsError:
            raise ProjectError(f"{path} exists: use --resume to continue it, or --overwrite to replace it") from None
        except OSError as error:
            raise ProjectError(f"{path}: {error.strerror}") from None
        try:
            if if_exists is IfExists.CONTINUE:
                self._read_earlier()
            self._file.truncate(self._size)
            if self._is_csv and not self._size:
                self._append(_csv_line(self._header()))
        except BaseException:
            self._file.close()
            raise

    def write(self, row: Row) -> None:
        if not self._is_csv:
            self._append(json_line(row))
            return
        outputs = (row.outputs.get(name) for name in self._output_names)
        cells = [row.source, *[row.page] * self._has_pages, row.status.value, *outputs, row.error, round(row.ms, 3)]
        self._append(_csv_line(map(_cell, cells)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._file.close()

    def _header(self) -> list[str]:
        outputs = (f"outputs.{name}" if name in _OWN_COLUMNS else name for name in self._output_names)
        return ["source", *["page"] * self._has_pages, "status", *outputs, "error", "ms"]

    def _append(self, line: bytes) -> None:
        try:
            written = 0
            while written < len(line):
                written += self._file.write(line[written:])
        except BaseException:
            self._file.truncate(self._size)  # A full disk takes part of a row.
            raise
        self._size += len(line)

    def _read_earlier(self) -> None:
        """Sets the size to the end of the last whole row. What follows it was cut short by a crash."""
        position = line_number = 0

        def whole_lines(stream: Iterable[bytes]) -> Iterator[str]:
            nonlocal position, line_number
            for chunk in stream:
                lines = chunk.splitlines(keepends=True)  # A lone CR ends a line too.
                for line in lines if chunk.endswith(b"\n") else lines[:-1]:
                    position, line_number = position + len(line), line_number + 1
                    yield line.decode("utf-8-sig")

        with self._path.open("rb") as stream:
            try:
                for row in (self._csv_rows if self._is_csv else self._json_rows)(whole_lines(stream)):
                    self.earlier += [row] if row else []
                    self._size = position
                stream.seek(0)
                start = _csv_line(self._header()) if self._is_csv else b'{"source": '
                if not self._size and not start.startswith(stream.read(len(start))):
                    raise ValueError("it does not start as they do")
            except (ValueError, KeyError, TypeError, RecursionError, csv.Error) as error:
                cause = f"it has no {error}" if isinstance(error, KeyError) else getattr(error, "msg", error)
                where = f"line {max(line_number, 1)}: {cause}"
                raise ProjectError(f"{self._path} does not hold this project's results ({where})") from None

    def _json_rows(self, lines: Iterator[str]) -> Iterator[EarlierRow | None]:
        for row in map(json.loads, filter(str.strip, lines)):
            if row["status"] != Status.ERROR and list(row["outputs"]) != list(self._output_names):
                raise ValueError(f"its outputs are {', '.join(row['outputs'])}")
            if not isinstance(row["source"], str) or not isinstance(row.get("page"), int | None):
                raise ValueError("a row's source is not a text, or its page not a number")
            yield EarlierRow(row["source"], row.get("page"), Status(row["status"]))

    def _csv_rows(self, lines: Iterator[str]) -> Iterator[EarlierRow | None]:
        csv.field_size_limit(2**31 - 1)
        records = csv.reader(lines, strict=True)
        if (header := next(records, None)) is None:
            return
        self._has_pages = self._has_pages or "page" in header
        if header != self._header():
            raise ValueError(f"its columns are {', '.join(header)}")
        yield None
        try:
            for record in (record for record in records if any(map(str.strip, record))):
                if len(record) != len(header):
                    raise ValueError(f"it has {len(record)} cells, not {len(header)}")
                row = dict(zip(header, record, strict=True))
                page = int(row["page"]) if row.get("page") else None
                yield EarlierRow(original_text(row["source"]), page, Status(row["status"]))
        except csv.Error:
            if next(lines, None) is not None:  # Else the crash came inside a text of several lines.
                raise


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return inert_text(value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, bool | list | dict) else value


def _csv_line(cells: Iterable[Any]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerow(cells)
    return _encoded(text.getvalue())


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")  # A file's name need not be valid Unicode.
