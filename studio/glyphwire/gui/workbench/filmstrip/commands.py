"""What the filmstrip's buttons and menus do to the project's samples."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from glyphwire.engine.tables import IfExists, ResultsFile
from glyphwire.gui.preview.summary import counted
from glyphwire.gui.session import Session
from glyphwire.gui.widgets import tell
from glyphwire.gui.workbench.filmstrip.sample_model import SampleModel
from glyphwire.project.errors import ProjectError
from glyphwire.project.model import Sample
from glyphwire_filters.core import FilterError
from glyphwire_filters.io.pictures import PICTURE_SUFFIXES, picture_files


def _start_folder(session: Session) -> str:
    return str(session.sample.parent if session.sample else session.folder)


def add_pictures(parent: QWidget, session: Session) -> None:
    patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in sorted(PICTURE_SUFFIXES))
    options = QFileDialog.Option.HideNameFilterDetails
    files, _ = QFileDialog.getOpenFileNames(
        parent, "Add Pictures", _start_folder(session), f"Pictures ({patterns})", options=options
    )
    session.add_samples(map(Path, files))


def add_folder(parent: QWidget, session: Session) -> None:
    if folder := QFileDialog.getExistingDirectory(parent, "Add a Folder of Pictures", _start_folder(session)):
        try:
            pictures = picture_files(folder)
        except FilterError as error:
            tell(parent, "The folder cannot be read.", error.cause)
        else:
            session.add_samples(pictures)
            session.message.emit(f"That folder has {counted(len(pictures), 'picture')}.")


def remove(session: Session, samples: Sequence[Sample]) -> None:
    """The files themselves stay."""
    files = {sample.file for sample in samples}
    kept = tuple(sample for sample in session.project.samples if sample.file not in files)
    session.apply(replace(session.project, samples=kept), "Remove Samples")


def export(parent: QWidget, session: Session, model: SampleModel) -> None:
    """The rows that are shown, in their order, written as `glyphwire run --output` writes them."""
    dialog = QFileDialog(parent, "Export Results", str(session.folder / "results.csv"))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(["CSV (*.csv)", "JSON Lines (*.jsonl)"])
    dialog.setDefaultSuffix("csv")
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix("csv" if "csv" in chosen else "jsonl"))
    if not dialog.exec():
        return
    path, samples = Path(dialog.selectedFiles()[0]), model.shown

    def write() -> None:
        rows = [row for sample in samples if (trial := model.trial(sample)) for row in trial.rows]
        try:
            with ResultsFile(path, model.outputs, any(row.page for row in rows), IfExists.REPLACE) as file:
                for row in rows:
                    file.write(row)
        except (ProjectError, OSError) as error:
            tell(parent, "The results were not exported.", str(error))
        else:
            session.message.emit(f"Exported {counted(len(rows), 'row')} to {path.name}.")

    model.trials.bring_up_to_date(samples, write)
