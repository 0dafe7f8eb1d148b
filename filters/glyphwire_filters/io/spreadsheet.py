"""Keeps text in a CSV file from being run as a formula by a spreadsheet."""

import re

_ACTIVE = re.compile(r"'*(\s*[=+\-@]|[\t\r])")


def inert_text(text: str) -> str:
    """The text behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{text}" if _ACTIVE.match(text) else text


def original_text(cell: str) -> str:
    """Undoes `inert_text`."""
    return cell[1:] if cell.startswith("'") and _ACTIVE.match(cell) else cell
