"""The filters that a project can use: the library's, installed plug-ins', and those of its own Python files."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from types import ModuleType

from glyphwire.engine.errors import describe_exception
from glyphwire.project.errors import Problem
from glyphwire.project.model import FORMULA
from glyphwire_filters.core import registry
from glyphwire_filters.core.spec import NodeSpec
from glyphwire_filters.core.types import PortType, Scalar, element_type, parse_type

ENTRY_POINT_GROUP = "glyphwire.filters"

EMPTY_FORMULA = NodeSpec(
    FORMULA,
    inputs=(),
    outputs=(),
    call=tuple,
    category="data",
    help="Work out values from expressions over inputs of your own, such as `year > 2012 and box.width < 80`.",
    keywords=("expression", "calculate", "math", "if", "compare", "condition"),
)


class _Added:
    """Filters from outside the library. A module that fails becomes a problem, and the rest still load."""

    def __init__(self) -> None:
        self.specs: dict[str, NodeSpec] = {}
        self.problems: list[Problem] = []

    def take(self, module: ModuleType) -> None:
        for value in list(vars(module).values()):
            spec = getattr(value, "spec", None)
            if isinstance(spec, NodeSpec) and spec.category == "user":
                self.specs[spec.name] = replace(spec, user_file=module.__file__)


class Catalog:
    """Make a new one to load the user's files again. They are run only if `allow_code` is true."""

    def __init__(self, folder: Path, user_files: Sequence[str] = (), allow_code: bool = False) -> None:
        self.folder = folder.absolute()
        self._own = _Added()
        for name in user_files:
            if allow_code:
                self._run_user_file(self.folder / name)
            else:
                cause = f"{name} is the project's own Python code, and it has not been allowed to run"
                self._own.problems.append(Problem(f"{cause} (--allow-code, or allow_code=True)"))

    @property
    def problems(self) -> list[Problem]:
        """Why a file of the project's own did not load."""
        return self._own.problems

    @property
    def plugin_problems(self) -> list[Problem]:
        """Why an installed plug-in did not load. It stops only the projects that use its filters."""
        return self._plugins.problems

    def find(self, name: str) -> NodeSpec | None:
        # The project's own come first, so that a filter that joins the library later cannot take their place.
        return self._own.specs.get(name) or registry.find_filter(name) or self._plugins.specs.get(name)

    def names(self) -> list[str]:
        return sorted({*registry.filter_names(), *self._own.specs, *self._plugins.specs, FORMULA})

    def specs(self) -> Iterator[NodeSpec]:
        """Every filter. This imports the whole library."""
        return (self.find(name) or EMPTY_FORMULA for name in self.names())

    def parse_type(self, name: str) -> PortType:
        """Raises ValueError for a name that is no type."""
        return parse_type(name, self._find_class)

    def _find_class(self, name: str) -> type | None:
        return _class_in(self._own, name) or registry.find_class(name) or _class_in(self._plugins, name)

    def _run_user_file(self, path: Path) -> None:
        # Compiled from the source each time: cached bytecode misses an edit made within the same second.
        module = ModuleType(f"glyphwire_user_{path.stem}")
        module.__file__ = str(path)
        sys.modules[module.__name__] = module
        try:
            exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            self._own.problems.append(Problem(f"{path.name}: {describe_exception(error, str(path))}"))
        else:
            self._own.take(module)

    @cached_property
    def _plugins(self) -> _Added:
        from importlib.metadata import entry_points  # Slow to search, and most projects need no plug-in.

        plugins = _Added()
        for entry in entry_points(group=ENTRY_POINT_GROUP):
            try:
                plugins.take(entry.load())
            except (Exception, SystemExit) as error:
                plugins.problems.append(Problem(f"the plug-in {entry.name}: {describe_exception(error, None)}"))
        for name in plugins.specs.keys() & set(registry.filter_names()):
            plugins.problems.append(
                Problem(f"{plugins.specs[name].user_file}: the library has a filter {name} already")
            )
        return plugins


def _class_in(added: _Added, name: str) -> type | None:
    used = (element_type(port.type) for spec in added.specs.values() for port in spec.inputs + spec.outputs)
    return next((element.cls for element in used if isinstance(element, Scalar) and str(element) == name), None)
