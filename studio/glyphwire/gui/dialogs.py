"""Questions, choosers of files, and the windows that tools open in."""

import html
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QLineEdit, QMessageBox, QWidget

from glyphwire.gui.theme import icon
from glyphwire.gui.widgets import column, label, tip
from glyphwire.project.errors import ProjectError
from glyphwire_filters.core import FilterError

_SHORT_KINDS = QFileDialog.Option.HideNameFilterDetails


class ToolWindow(QDialog):
    """It fits the screen, and is deleted when it is closed."""

    def __init__(self, parent: QWidget, title: str, size: QSize) -> None:
        super().__init__(parent, windowTitle=title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.resize(size.boundedTo(self.screen().availableSize() * 0.92))


def ask(
    parent: QWidget, question: str, detail: str, answers: Sequence[str], refusal: str = "Cancel", is_risky: bool = False
) -> str | None:
    """The answer that the user chose, or None for the refusal. Enter gives the first answer, unless that `is_risky`."""
    box = QMessageBox(parent, text=f"<b>{html.escape(question)}</b>{tip(detail)}", textFormat=Qt.TextFormat.RichText)
    box.setWindowTitle("Glyphwire")
    box.setIconPixmap(icon("help" if answers else "warning", "accent" if answers else "warning").pixmap(36))
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    way_out = box.addButton(refusal, QMessageBox.ButtonRole.RejectRole)
    box.setEscapeButton(way_out)
    box.setDefaultButton(buttons[0] if buttons and not is_risky else way_out)
    box.exec()
    box.deleteLater()
    return next(
        (answer for answer, button in zip(answers, buttons, strict=True) if button is box.clickedButton()), None
    )


def tell(parent: QWidget, fault: str, detail: str) -> None:
    ask(parent, fault, detail, (), "Close")


def ask_for_text(parent: QWidget, title: str, prompt: str, text: str, take: Callable[[str], object]) -> None:
    """The question stays open, with the reason, for as long as `take` raises ProjectError or FilterError."""
    dialog = QDialog(parent.window(), windowTitle=title, minimumWidth=380)
    field, reason = QLineEdit(text), label(role="error", wrap=True)
    field.selectAll()
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    column(dialog, label(prompt, wrap=True), field, reason, buttons, margin=14, spacing=6)

    def accept() -> None:
        try:
            take(field.text().strip())
        except ProjectError as error:
            reason.setText(str(error))
        except FilterError as error:
            reason.setText(error.cause)
        else:
            dialog.accept()

    buttons.accepted.connect(accept)
    buttons.rejected.connect(dialog.reject)
    dialog.exec()
    dialog.deleteLater()


def file_kind(name: str, *suffixes: str) -> str:
    """What a chooser lists. Some systems' choosers mind the case, and cameras write `.JPG`."""
    return f"{name} ({' '.join(f'*{suffix} *{suffix.upper()}' for suffix in sorted(suffixes))})"


def choose_file(parent: QWidget, title: str, near: Path, kind: str = "") -> Path | None:
    chosen, _ = QFileDialog.getOpenFileName(parent, title, str(near), kind, options=_SHORT_KINDS)
    return Path(chosen) if chosen else None


def choose_files(parent: QWidget, title: str, near: Path, kind: str = "") -> list[Path]:
    return list(map(Path, QFileDialog.getOpenFileNames(parent, title, str(near), kind, options=_SHORT_KINDS)[0]))


def choose_folder(parent: QWidget, title: str, near: Path) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(parent, title, str(near))
    return Path(chosen) if chosen else None


def choose_new_file(
    parent: QWidget, title: str, proposal: Path, kinds: Mapping[str, str] | None = None, asks_to_replace: bool = True
) -> Path | None:
    """`kinds` gives each kind's suffix, which a name that is typed without one gets."""
    suffixes = {f"{name} (*{suffix})": suffix for name, suffix in (kinds or {}).items()}
    dialog = QFileDialog(parent, title, str(proposal), acceptMode=QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not asks_to_replace)
    if suffixes:
        dialog.setNameFilters(list(suffixes))
        dialog.setDefaultSuffix(next(iter(suffixes.values())))
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(suffixes[kind]))
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen
