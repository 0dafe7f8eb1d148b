"""The `.gwproj` file: indented UTF-8 JSON in a stable order. See docs/file-format.md."""

import json
import math
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from glyphwire.project.errors import ProjectError
from glyphwire.project.model import MAIN, Project
from glyphwire_filters.io.atomic import write_atomically

SUFFIX = ".gwproj"
FORMAT = 1
LARGEST_FILE = 64 * 2**20
_DEEPEST = 100
_FARTHEST = 10**7  # On the canvas.
_SHORT_LINE = 90
_ADAPTER = TypeAdapter(Project)

T = TypeVar("T")


def read_project(path: Path) -> Project:
    """Opening a project runs none of its code and reads no other file."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise ProjectError(f"it is larger than a project may be ({LARGEST_FILE // 2**20} MB)")
        return project_from_json(path.read_bytes())
    except OSError as error:
        raise ProjectError(f"{path}: {error.strerror}") from None
    except ProjectError as error:
        raise ProjectError(f"{path}: {error}") from None


def write_project(project: Project, path: Path) -> None:
    """An interrupted save leaves the old file whole."""
    # A file's name need not be valid Unicode. What stands for such a byte becomes a JSON escape.
    write_atomically(path, project_to_json(project).encode(errors="backslashreplace"))


def project_from_json(text: str | bytes) -> Project:
    try:
        data = json.loads(text, object_pairs_hook=_without_repeated_keys, parse_float=_real, parse_constant=_real)
    except json.JSONDecodeError as error:
        raise ProjectError(f"not valid JSON: {error.msg} (line {error.lineno}, column {error.colno})") from None
    except (ValueError, RecursionError) as error:
        raise ProjectError(f"not a project file: {error}") from None
    version = data.pop("format", None) if isinstance(data, dict) else None
    if type(version) is not int or version < 1:
        raise ProjectError(f'not a project file: it has no format number ("format": {FORMAT})')
    if version > FORMAT:
        raise ProjectError(f"it has format {version}, from a newer Glyphwire; this one reads up to {FORMAT}")
    _check_nesting(data)
    try:
        # Unknown keys are refused: dropping a misspelt one would change the project silently.
        project = _ADAPTER.validate_python(data, extra="forbid")
    except ValidationError as error:
        raise ProjectError("; ".join(map(_describe, error.errors()[:5]))) from None
    if MAIN not in project.graphs:
        raise ProjectError(f"it has no graph called {MAIN}")
    _check_layouts(project)
    return project


def project_to_json(project: Project) -> str:
    data = _ADAPTER.dump_python(project, mode="json", exclude_defaults=True)
    for graph in data["graphs"].values():
        for body in (graph.get("body", {}), *graph.get("cases", {}).values()):
            # Sorted, so that the order of the edits does not show in a diff.
            for holder, key in ((body, "wires"), (body.get("layout", {}), "positions")):
                if key in holder:
                    holder[key] = dict(sorted(holder[key].items()))
    return _indented({"format": FORMAT, **data}, "") + "\n"


def _without_repeated_keys(pairs: list[tuple[str, T]]) -> dict[str, T]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ProjectError(f"{Counter(key for key, _ in pairs).most_common(1)[0][0]!r} is given twice")
    return members


def _real(text: str) -> float:
    """NaN and infinity would be saved as null, which means Auto."""
    if not math.isfinite(number := float(text)):
        raise ProjectError(f"{text[:30]} is not a number that a project can hold")
    return number


def _check_nesting(data: Any) -> None:
    level = [data]
    for _ in range(_DEEPEST):
        members = (member for holder in level for member in _members(holder))
        level = [member for member in members if isinstance(member, dict | list)]
    if level:
        raise ProjectError(f"its brackets nest more than {_DEEPEST} deep")


def _check_layouts(project: Project) -> None:
    for place in project.places():
        layout = project.body(place).layout
        frames = {name: (each.x, each.y, each.width, each.height) for name, each in layout.comments.items()}
        for name, numbers in (*layout.positions.items(), *frames.items()):
            if not all(abs(number) <= _FARTHEST for number in numbers):
                raise ProjectError(f"{place}: {name} lies off the canvas, which ends at ±{_FARTHEST:,}")


def _members(data: Any) -> Collection[Any]:
    return data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()


def _describe(error: Any) -> str:
    cause = "there is no such key" if error["type"] == "unexpected_keyword_argument" else error["msg"]
    return f"{'.'.join(map(str, error['loc']))}: {cause}"


def _indented(data: Any, margin: str) -> str:
    """Like `json.dumps(indent=2)`, but a short value that holds nothing nested, such as a point, keeps to a line."""
    members = _members(data)
    if not any(isinstance(member, dict | list) and member for member in members):
        line = json.dumps(data, ensure_ascii=False)
        if not members or len(margin) + len(line) <= _SHORT_LINE:
            return line
    inner = margin + "  "
    keys = [f"{json.dumps(key, ensure_ascii=False)}: " for key in data] if isinstance(data, dict) else None
    lines = [inner + (keys[index] if keys else "") + _indented(member, inner) for index, member in enumerate(members)]
    opening, closing = "{}" if keys else "[]"
    return f"{opening}\n" + ",\n".join(lines) + f"\n{margin}{closing}"
