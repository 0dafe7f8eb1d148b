"""Finds the fonts, models, icons and examples that come with the product."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries these files inside the package; a checkout has them at its top level.
_ROOT = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parents[1]


def shipped(path: str) -> Path:
    """Where a file is, given as the repository spells it: `shipped("resources/icons/run.svg")`."""
    return _ROOT / path
