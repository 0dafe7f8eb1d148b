"""Puts what a reader read into a table's cells."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, NamedTuple

import numpy as np

from glyphwire_filters.core import FilterError, Hint, MaybeNil, ReadCharacter, Reading, Rectangle, filter
from glyphwire_filters.pages.boxes import centred_in, edges_of
from glyphwire_filters.tables.table import Table, TableCell

_UNREAD = Reading("", 0.0, False, ())
_SURE = 0.9
_SIGNS = "0123456789-–—*"


@filter("FillTable", keywords=("cells", "text", "readings", "assemble"))
def fill_table(
    table: Table,
    lines: Annotated[Sequence[Rectangle], "Where each reading was taken, in reading order."],
    readings: Annotated[Sequence[MaybeNil[Reading]], "One for each line, from any reader."],
    prefer_digits: Annotated[bool, "In a column of numbers, take a doubtful lone letter for its runner-up."] = True,
) -> Table:
    """Put each reading into the cell that it lies in. A cell's lines are joined with line breaks.

    A cell in which a letter gave way to a digit is not accepted.
    """
    if len(lines) != len(readings):
        raise FilterError(f"there are {len(readings)} readings for {len(lines)} lines", "readings")
    boxes, found = edges_of(cell.box for cell in table.cells), [list[Reading]() for _ in table.cells]
    for line, reading in zip(lines, readings, strict=True):
        for at in np.flatnonzero(centred_in(np.tile(line.centre, 2), boxes))[:1].tolist():
            found[at].append(reading or _UNREAD)
    cells = list(map(_filled, table.cells, found))
    if prefer_digits:
        for column in {cell.column for cell in cells}:
            body = [at for at, cell in enumerate(cells) if cell.column == column and cell.row and cell.text]
            if (letters := _letters_among_numbers([cells[at].text for at in body])) is not None:
                for at in body:
                    cells[at] = _filled(cells[at], [_with_digits(reading, letters) for reading in found[at]])
    return Table(cells)


def _filled(cell: TableCell, readings: list[Reading]) -> TableCell:
    return cell._replace(
        text="\n".join(reading.text for reading in readings if reading.text),
        score=min((reading.score for reading in readings), default=1.0),
        accepted=all(reading.accepted for reading in readings),
    )


def _letters_among_numbers(texts: list[str]) -> set[str] | None:
    """The letters that are usual in a column of numbers, such as a unit; None for any other column."""
    numbers = sum(sum(map(str.isdigit, text)) > sum(map(str.isalpha, text)) for text in texts)
    if numbers < max(2, len(texts) / 2):
        return None
    counts = Counter(letter for text in texts if len(text) > 1 for letter in set(text) if letter.isalpha())
    return {letter for letter, count in counts.items() if count > len(texts) / 3}


def _with_digits(reading: Reading, usual_letters: set[str]) -> Reading:
    text = list(reading.text)
    places = [at for at, character in enumerate(text) if not character.isspace()]
    for at, read in zip(places, reading.characters, strict=False):
        is_lone = (
            sum(each.isalpha() and each not in usual_letters for each in reading.text[max(at - 1, 0) : at + 2]) == 1
        )
        if is_lone and text[at].isalpha() and text[at] not in usual_letters:
            text[at] = _runner_up(read)
    return reading if "".join(text) == reading.text else replace(reading, text="".join(text), accepted=False)


def _runner_up(read: ReadCharacter) -> str:
    signs = (other.character for other in read.candidates if other.character and other.character in _SIGNS)
    return next(signs, read.character) if read.score < _SURE else read.character


class TableToRowsOutputs(NamedTuple):
    rows: Annotated[Sequence[Sequence[str]], "A merged cell's text stands in its first position."]
    accepted: Annotated[bool, Hint.MAIN, "Whether there is text, and the reader vouches for every cell."]


@filter("TableToRows", keywords=("strings", "text", "array", "matrix"))
def table_to_rows(table: Table) -> TableToRowsOutputs:
    """Give a table's texts as rows of strings, all equally long."""
    has_text = any(cell.text for cell in table.cells)
    return TableToRowsOutputs(table.rows, has_text and all(cell.accepted for cell in table.cells))
