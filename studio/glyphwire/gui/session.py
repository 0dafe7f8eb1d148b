"""What the studio is working on. Every panel reads this one model and listens to its signals."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from glyphwire.engine.catalog import Catalog
from glyphwire.engine.check import check_project
from glyphwire.engine.checked import CheckedBody
from glyphwire.engine.files import moved_to, relative_path
from glyphwire.engine.pictures import pictures_of
from glyphwire.engine.results import Results
from glyphwire.gui.state.history import History, Step
from glyphwire.gui.state.lateness import Lateness
from glyphwire.gui.state.runner import Runner
from glyphwire.gui.state.trail import Trail, trail_to
from glyphwire.project import edits
from glyphwire.project.errors import ProjectError
from glyphwire.project.model import Address, Body, Place, Project, Sample, new_project
from glyphwire_filters.core.spec import NodeSpec
from glyphwire_filters.core.types import PortType
from glyphwire_filters.sources.frames import is_frame_source


class Session(QObject):
    opened = Signal()  # Another project; the signals below follow it.
    project_changed = Signal()  # An edit, an undo or a redo, or the user's filters were loaded again.
    file_changed = Signal()  # The project was saved, perhaps in another folder.
    place_changed = Signal()  # `trail`, which ends in `place`.
    selection_changed = Signal()  # `selection` or `port`.
    sample_changed = Signal()  # `sample` or `page`.
    results_changed = Signal()  # New results, or `stale` changed.
    edit_requested = Signal(Address)  # An input to edit on the picture.
    pin_requested = Signal(Address)  # A port to keep in a preview of its own.
    message = Signal(str)  # A line for the user.

    def __init__(self) -> None:
        super().__init__()
        self.history = History(new_project())
        self.path: Path | None = None
        self.trail = Trail()
        self.selection: tuple[str, ...] = ()  # Nodes of `place`.
        self.port: Address | None = None  # A port of the selected node, if the user pointed at one.
        self.sample: Path | None = None  # The picture that previews run on.
        self.page, self.page_count = 1, 1
        self.entry_results: Results | None = None  # Of the graph that the run started in.
        self.stale = True  # The results are of an earlier project or picture.
        self.lateness = Lateness(self)
        self.allowed_files: set[Path] = set()  # The Python files that the user lets run.
        self.catalog = Catalog(self.folder)
        self.checked = check_project(self.project, self.catalog)
        self.runner = Runner(self)
        self.saved: Project | None = self.project  # What the file holds.

    @property
    def project(self) -> Project:
        return self.history.project

    @property
    def place(self) -> Place:
        return self.trail.place

    @property
    def body(self) -> Body:
        return self.project.body(self.place)

    @property
    def checked_body(self) -> CheckedBody:
        return self.checked.bodies[self.place]

    @property
    def node(self) -> str | None:
        """The selected node, if exactly one is."""
        return self.selection[0] if len(self.selection) == 1 else None

    @property
    def folder(self) -> Path:
        """Where the project's relative paths start."""
        return self.path.parent if self.path else Path.home()

    @property
    def usual_folder(self) -> Path:
        """Where a chooser of files starts: with the project or, until that is saved, where the studio was started."""
        return self.path.parent if self.path else Path.cwd()

    @property
    def title(self) -> str:
        return self.path.stem if self.path else "Untitled"

    @property
    def sample_name(self) -> str:
        page = f", page {self.page:,} of {self.page_count:,}" * (self.page_count > 1)
        return self.sample.name + page if self.sample else ""

    @property
    def modified(self) -> bool:
        return self.project != self.saved

    @property
    def user_files(self) -> list[Path]:
        return [self.folder / name for name in self.project.user_filters]

    @property
    def code_allowed(self) -> bool:
        return self.allowed_files.issuperset(file.resolve() for file in self.user_files)

    @property
    def results(self) -> Results | None:
        """The latest results of `place`. None if it did not run."""
        candidates = (self.trail.follow(self.entry_results), self.entry_results)  # A paused run gives one body's.
        return next((results for results in candidates if results and results.place == self.place), None)

    def stored_path(self, file: Path) -> str:
        """A file as the project spells it."""
        return relative_path(file, self.folder) if self.path else file.absolute().as_posix()

    def spec(self, node: str) -> NodeSpec | None:
        return self.checked_body.nodes[node].spec if node in self.checked_body.nodes else None

    def port_type(self, address: Address) -> PortType | None:
        return self.checked_body.source_type(address) or self.checked_body.target_type(address)

    def value(self, address: Address) -> Any:
        """The latest value of an input or output of a node in `place`. None if it is Nil, or if there is none."""
        try:
            return self.results.value(address) if self.results else None
        except KeyError:
            return None

    # The file.

    def open(self, project: Project, path: Path | None = None, is_saved: bool = True) -> None:
        self.runner.forget()
        self.history, self.path, self.saved = History(project), path, project if is_saved else None
        self.trail, self.selection, self.port, self.entry_results = Trail(), (), None, None
        self.sample = self.folder / project.samples[0].file if project.samples else None
        self.page, self.page_count = 1, _count_pages(self.sample)
        self.allowed_files = set()
        self._check(load_code=True)
        for signal in (self.opened, self.project_changed, self.place_changed, self.selection_changed):
            signal.emit()
        self.sample_changed.emit()
        self.runner.preview()

    def note_saved(self, path: Path) -> None:
        """In another folder, the project and its whole history still name the same files."""
        catalog, has_moved = self.catalog, self.path is None or path.parent != self.folder
        self.path = path
        if has_moved:
            self.history.rewrite(lambda project: moved_to(check_project(project, catalog), path.parent))
        self.saved = self.project
        if has_moved:
            self.sample = self.sample and self.folder / self.stored_path(self.sample)
            self.reload_code()
            self.sample_changed.emit()
        self.file_changed.emit()

    def note_on_disk(self, project: Project | None) -> None:
        self.saved = project
        self.file_changed.emit()

    def reload_code(self) -> None:
        self._check(load_code=True)
        self.project_changed.emit()
        self.runner.preview()

    # Edits.

    def apply(
        self, project: Project, label: str, merge_key: Hashable | None = None, select: Sequence[str] | None = None
    ) -> None:
        """Make an edit. Edits with the same `merge_key` are one undo step, until `end_gesture` or another edit."""
        if project != self.project:
            self.history.record(Step(project, label, self.place), merge_key)
            self._follow_project(self.place, select)

    def attempt(self, label: str, edit: Callable[[Project], Project], select: Sequence[str] | None = None) -> bool:
        """Make an edit that may be refused, in which case the user is told why."""
        try:
            project = edit(self.project)
        except ProjectError as error:
            self.message.emit(f"Refused: {error}")
            return False
        self.apply(project, label, select=select)
        return True

    def set_parameter(self, address: Address, value: Any, merge_key: Hashable | None = None) -> None:
        project = edits.set_parameter(self.project, self.place, address.node, address.port, value)
        self.apply(project, f"Change {address.port}", merge_key)

    def add_samples(self, pictures: Iterable[Path]) -> None:
        """Also shows the first of them."""
        files = dict.fromkeys(map(self.stored_path, pictures))
        known = {sample.file for sample in self.project.samples}
        samples = (*self.project.samples, *(Sample(file) for file in files if file not in known))
        self.apply(replace(self.project, samples=samples), "Add Samples")
        if files:
            self.show_sample(self.folder / next(iter(files)))

    def end_gesture(self) -> None:
        self.history.end_gesture()

    def undo(self) -> None:
        if step := self.history.to_undo:
            self.history.move(-1)
            self._follow_project(step.place)

    def redo(self) -> None:
        if step := self.history.to_redo:
            self.history.move(1)
            self._follow_project(step.place)

    # What is being looked at.

    def select(self, nodes: Sequence[str], port: Address | None = None) -> None:
        if (tuple(nodes), port) != (self.selection, self.port):
            self.selection, self.port = tuple(nodes), port
            self.end_gesture()
            self.selection_changed.emit()

    def go(self, trail: Trail) -> None:
        if trail != self.trail:
            if trail.place != self.place:
                self.select(())
            if trail.entry != self.trail.entry and not self.runner.in_real_run:
                self.runner.stop()  # Main need not wait for a model that another graph has begun to train.
            self.trail = trail
            self.place_changed.emit()
            if self.runner.in_real_run:
                self.results_changed.emit()
            else:
                self.runner.preview()

    def go_to(self, place: Place, node: str | None = None) -> None:
        if place != self.place:
            self.go(trail_to(self.project, place))
        self.select([node] if node and node in self.checked_body.nodes else ())

    def show_sample(self, picture: Path | None, page: int = 1) -> None:
        if picture != self.sample:
            self.page_count = _count_pages(picture)
        if (wanted := (picture, min(page, self.page_count))) != (self.sample, self.page):
            self.sample, self.page = wanted
            self.sample_changed.emit()
            self.runner.preview()

    def turn_page(self, by: int) -> bool:
        """False if the sample has no such page."""
        if has_page := 1 <= self.page + by <= self.page_count:
            self.show_sample(self.sample, self.page + by)
        return has_page

    def show_next_sample(self) -> bool:
        if self.turn_page(1):
            return True
        pictures = [(self.folder / sample.file) for sample in self.project.samples]
        if self.sample not in pictures[:-1]:
            return False
        self.show_sample(pictures[pictures.index(self.sample) + 1])
        return True

    def show_results(self, results: Results | None, stale: bool) -> None:
        if results is not self.entry_results or stale != self.stale:
            self.entry_results, self.stale = results, stale
            self.results_changed.emit()
        self.lateness.follow(stale)

    def _check(self, load_code: bool) -> None:
        if load_code:
            self.catalog = Catalog(self.folder, self.project.user_filters, self.code_allowed)
        self.checked = check_project(self.project, self.catalog)

    def _follow_project(self, place: Place, select: Sequence[str] | None = None) -> None:
        """Bring the rest in line with a changed project before anyone hears of it."""
        before, project = self.checked.project, self.project
        if changes_results := _logic(before) != _logic(project):
            self._check(load_code=before.user_filters != project.user_filters)
        else:
            self.checked = replace(self.checked, project=project)
        old_trail, old_selection = self.trail, (self.selection, self.port)
        if place != self.place or not self.trail.is_in(project):
            places = set(project.places())
            self.trail = trail_to(
                project, next(near for near in (place, Place(place.graph), Place()) if near in places)
            )
        wanted = select if select is not None else self.selection if self.place == old_trail.place else ()
        self.selection = tuple(node for node in wanted if node in self.checked_body.nodes)
        if self.port and not (self.port.node == self.node and self.port_type(self.port)):
            self.port = None
        self.project_changed.emit()
        if self.trail != old_trail:
            self.place_changed.emit()
        if (self.selection, self.port) != old_selection:
            self.selection_changed.emit()
        if changes_results or self.trail != old_trail:
            self.runner.preview()
        if before.samples != project.samples:
            self._keep_a_sample(before)

    def _keep_a_sample(self, before: Project) -> None:
        """When the sample on show is removed, or there was none, show the first."""
        old, new = ([self.folder / sample.file for sample in project.samples] for project in (before, self.project))
        if self.sample not in new and (self.sample in old or not old):
            self.show_sample(next(iter(new), None))


def _count_pages(sample: Path | None) -> int:
    """A video counts as its first frame: to count its frames is to decode them."""
    return 1 if sample is None or is_frame_source(str(sample)) else len(list(pictures_of(str(sample))))


def _logic(project: Project) -> object:
    """All of a project that results depend on: not the layouts, nor the list of samples."""
    graphs = [(name, graph.without_layout()) for name, graph in project.graphs.items()]
    return graphs, project.globals, project.user_filters
