"""What the filmstrip's buttons and menus do to the project's samples."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from glyphwire.engine.tables import IfExists, ResultsFile
from glyphwire.gui.dialogs import choose_new_file, tell
from glyphwire.gui.preview.summary import counted
from glyphwire.gui.session import Session
from glyphwire.gui.workbench.filmstrip.sample_model import SampleModel
from glyphwire.project.errors import ProjectError
from glyphwire.project.model import Sample


def remove(session: Session, samples: Sequence[Sample]) -> None:
    """The files themselves stay."""
    files = {sample.file for sample in samples}
    kept = tuple(sample for sample in session.project.samples if sample.file not in files)
    session.apply(replace(session.project, samples=kept), "Remove Samples")


def export(parent: QWidget, session: Session, model: SampleModel) -> None:
    """The rows that are shown, in their order, written as `glyphwire run --output` writes them."""
    kinds = {"CSV": ".csv", "JSON Lines": ".jsonl"}
    if (path := choose_new_file(parent, "Export Results", session.usual_folder / "results.csv", kinds)) is None:
        return
    samples = model.shown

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
