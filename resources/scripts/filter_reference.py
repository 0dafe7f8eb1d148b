"""Writes docs/filters/ from the filters' declarations: `python resources/scripts/filter_reference.py`."""

from collections import defaultdict
from collections.abc import Iterable

from glyphwire_filters.core import shipped
from glyphwire_filters.core.reference import category_help, describe_filter
from glyphwire_filters.core.registry import filter_names, find_filter
from glyphwire_filters.core.spec import NodeSpec
from glyphwire_filters.core.types import PortType, Scalar, element_type, fields_of

FOLDER = shipped("docs/filters")
NOTICE = "<!-- Written by resources/scripts/filter_reference.py from the filters' declarations. -->\n"

INTRODUCTION = """# Filter reference

A type that ends in `?` may be Nil, and `<T>` takes the type of its wire; see [the language](../language.md). An input
without a default must be wired or set. In Python, `DilateRegion` is `dilate_region` and `inRadiusX` is `radius_x`.

| Category | Filters | Holds |
|---|---|---|
"""


def pages() -> dict[str, str]:
    """Each file's name and text."""
    specs = list(filter(None, map(find_filter, filter_names())))
    by_category = defaultdict(list)
    for spec in specs:
        by_category[spec.category].append(spec)
    index, written = INTRODUCTION, {}
    for category, members in sorted(by_category.items()):
        title, about = category_help(category)
        index += f"| [{title}]({category}.md) | {len(members)} | {about} |\n"
        contents = " · ".join(f"[{spec.name}](#{spec.name.lower()})" for spec in members)
        written[f"{category}.md"] = "\n".join([f"# {title}\n\n{about}\n\n{contents}\n", *map(describe_filter, members)])
    written["README.md"] = f"{index}\n{structures(specs)}"
    return {name: NOTICE + text for name, text in written.items()}


def structures(specs: Iterable[NodeSpec]) -> str:
    rows: dict[str, str] = {}
    ahead: list[PortType] = [port.type for spec in specs for port in spec.inputs + spec.outputs]
    while ahead:
        element = element_type(ahead.pop())
        if isinstance(element, Scalar) and str(element) not in rows and (fields := fields_of(element.cls)):
            rows[str(element)] = ", ".join(f"{name} `{field_type}`" for name, field_type in fields.items())
            ahead += fields.values()
    table = "".join(f"| {name} | {fields} |\n" for name, fields in sorted(rows.items()))
    return f"## Structures\n\nEach field can be wired, or named in a formula.\n\n| Type | Fields |\n|---|---|\n{table}"


if __name__ == "__main__":
    current = pages()
    FOLDER.mkdir(exist_ok=True)
    for page in FOLDER.glob("*.md"):
        if page.name not in current:
            page.unlink()
    for name, text in current.items():
        (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")
