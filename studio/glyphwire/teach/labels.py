"""Pictures with their true texts: a table, or a folder with a .gt.txt file beside each picture."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from glyphwire.teach.label_tables import MAX_TEXT_LENGTH, LabelsError, TableRow, Unclear, read_text, table_rows
from glyphwire_filters.core import REFUSED, FilterError
from glyphwire_filters.io.atomic import write_atomically
from glyphwire_filters.io.folders import files_in
from glyphwire_filters.io.pictures import PICTURE_SUFFIXES

__all__ = ["Label", "LabelsError", "read_labels", "write_labels"]

_TRUTH_SUFFIX = ".gt.txt"
_FAULTS_SHOWN = 20
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_SPREADSHEET_VALUE = re.compile(  # What it would take for a formula, a Bool, a number, an amount or a date.
    rf"\s*[-=+@]|(true|false)$|([\d\s.,/:%e+()$€£-]|(?:{_MONTHS})[a-z]*+|[ap]m)+$", re.IGNORECASE
)
_UNPRINTABLE = re.compile(f"[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff{REFUSED}]")


@dataclass(frozen=True)
class Label:
    file: Path
    text: str
    group: str = ""  # Related pictures share one. Empty: the picture is related to no other.
    place: str = ""  # Where it is written, for messages: "row 3", or "a.gt.txt".


def read_labels(path: str | Path) -> list[Label]:
    """Raises LabelsError, which lists the places at fault."""
    path, labels, faults = Path(path), dict[Path, Label](), []
    try:
        for found in _of_folder(path) if path.is_dir() else (_of_row(row, path.parent) for row in table_rows(path)):
            if isinstance(found, str):
                faults.append(found)
            elif fault := _fault(found, labels.setdefault(found.file, found)):
                faults.append(f"{found.place}: {fault}")
    except OSError as error:
        raise LabelsError(f"cannot read {error.filename or path}: {error.strerror}") from None
    except FilterError as error:
        raise LabelsError(error.cause) from None
    if len(faults) > _FAULTS_SHOWN:
        faults[_FAULTS_SHOWN:] = [f"and {len(faults) - _FAULTS_SHOWN} more"]
    if faults or not labels:
        raise LabelsError("\n".join(f"{path}: {fault}" for fault in faults or ["it holds no labels"]))
    return list(labels.values())


def write_labels(path: Path, labels: Iterable[Label]) -> None:
    """As CSV that a spreadsheet opens without dropping zeros or running a text as a formula. Raises OSError."""
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(("file", "text", "group"))
    for label in labels:
        same_drive = label.file.absolute().anchor == path.absolute().anchor
        file = Path(os.path.relpath(label.file, path.parent)) if same_drive else label.file
        writer.writerow(map(_kept_as_text, (file.as_posix(), label.text, label.group)))
    write_atomically(path, table.getvalue().encode("utf-8-sig"))


def _kept_as_text(cell: str) -> str:
    return '="{}"'.format(cell.replace('"', '""')) if _SPREADSHEET_VALUE.match(cell) else cell


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text.replace("\N{NO-BREAK SPACE}", " ")).strip()


def _fault(label: Label, first: Label) -> str | None:
    if not os.path.isfile(label.file):  # noqa: PTH113 - Path.is_file raises on a name that is too long.
        return f"there is no picture {label.file}"
    if not label.text:
        return "the text is empty"
    if len(label.text) > MAX_TEXT_LENGTH:
        return f"the text has more than {MAX_TEXT_LENGTH:,} characters"
    if unprintable := _UNPRINTABLE.search(label.text):
        return f"the text holds U+{ord(unprintable[0]):04X}, which is no printed character: type the text again"
    return f"{first.place} gives {label.file.name} another text" if first.text != label.text else None


def _of_row(row: TableRow, folder: Path) -> Label | str:
    """The label, or what is wrong with the row."""
    place = f"row {row.number}"
    if unclear := [cell for cell in row if isinstance(cell, Unclear)]:
        return f"{place}: {unclear[0].cause}"
    file, text, group = map(str, row[1:])
    if not file.strip():
        return f"{place}: no picture is named"
    return Label(folder / file.strip().replace("\\", "/"), _tidy(text), _tidy(group), place)


def _of_folder(folder: Path) -> Iterator[Label | str]:
    files = files_in(folder, subfolders=True)
    truths = {path.with_name(path.name[: -len(_TRUTH_SUFFIX)]): path for path in files if _is_truth(path)}
    if not truths:
        raise LabelsError(f"{folder}: it holds no {_TRUTH_SUFFIX} files: if the labels are a table, name that file")
    unused = dict(truths)
    for picture in (path for path in files if path.suffix.lower() in PICTURE_SUFFIXES):
        # Line 7 may be 7.png or, from OCRopus, 7.bin.png.
        stems = (picture, picture.with_suffix(""), picture.with_suffix("").with_suffix(""))
        if stem := next((stem for stem in stems if stem in truths), None):
            unused.pop(stem, None)
            name = stem.relative_to(folder).as_posix()
            group = name if stem == stems[2] != stems[1] else ""  # 7.bin.png and 7.nrm.png show the same line.
            yield Label(picture, _tidy(read_text(truths[stem])), group, name + _TRUTH_SUFFIX)
        else:
            yield f"{picture.relative_to(folder)}: there is no {picture.stem}{_TRUTH_SUFFIX} beside it"
    yield from (f"{path.relative_to(folder)}: there is no picture beside it" for path in unused.values())


def _is_truth(path: Path) -> bool:
    return path.name.lower().endswith(_TRUTH_SUFFIX)
