"""The help window: a filter's page, the formula language, or the mouse and keys."""

from collections.abc import Iterable

from PySide6.QtGui import QTextCursor, QTextDocument, QTextFrameFormat, QTextLength, QTextTable
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from glyphwire.engine.formula import FUNCTIONS
from glyphwire.gui.theme import colours
from glyphwire.gui.widgets import column
from glyphwire.project.model import FORMULA
from glyphwire_filters.core.reference import describe_filter
from glyphwire_filters.core.spec import NodeSpec

_FORMULA_SYNTAX = {
    "+ - * / // % **": "Arithmetic. `+` also joins strings.",
    "== != < <= > >= in": "Comparisons, which chain: `0 < x <= 9`.",
    "and or xor not": "Logic.",
    "a if c else b": "A choice.",
    "x ?? default": "The default where `x` is Nil. Whatever else uses a Nil is Nil.",
    "x.field x[i] x[from:to]": "A field, an element, a slice.",
}
GESTURES = {
    "Add a filter": "Drag it from the toolbox, press Tab, or double-click the empty canvas",
    "Add one after the selected node": "Double-click it in the toolbox",
    "Wire": "Drag from a port to a port, or onto a node to let the studio choose the port",
    "Find what fits a port": "Drag from the port to the empty canvas",
    "Insert into a wire": "Drop a filter, or a node that has no wires, on the wire",
    "Remove a wire": "Pull it off its input, or click it and press Delete; Alt+Shift and a drag cuts several",
    "Preview a port": "Click it",
    "Select": "Click, or drag a frame; Shift or Ctrl adds",
    "Pan and zoom": "Drag with the right or middle button; turn the wheel",
    "Enter a macrofilter": "Double-click it; Backspace leads back out",
    "Double wire, square port": "An array. Three dots on the wire: the node runs for each element",
    "Dashed wire, hollow port": "The value may be Nil",
}


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.resize(720, 520)
        self.page = QTextBrowser(openLinks=False)
        self.page.document().setDocumentMargin(16)
        column(self, self.page)

    def show_filter(self, spec: NodeSpec) -> None:
        if spec.name == FORMULA:
            rows = {**_FORMULA_SYNTAX, **{function.usage: function.help for function in FUNCTIONS.values()}}
            self.show_table(FORMULA, ("Write", "For"), [(f"`{usage}`", text) for usage, text in rows.items()])
        else:
            self.show_page(spec.name, describe_filter(spec))

    def show_table(self, title: str, heads: tuple[str, str], rows: Iterable[tuple[str, str]]) -> None:
        lines = (f"| {left} | {right} |" for left, right in (heads, ("---", "---"), *rows))
        self.show_page(title, "\n".join([f"## {title}\n", *lines]))

    def show_page(self, title: str, markdown: str) -> None:
        feature, document = QTextDocument.MarkdownFeature, self.page.document()
        document.setMarkdown(markdown, feature.MarkdownDialectGitHub | feature.MarkdownNoHTML)
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _style(frame)
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
        self.setWindowTitle(f"Help: {title}")
        self.show()
        self.raise_()


def _style(table: QTextTable) -> None:
    style = table.format()
    style.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
    style.setBorderBrush(colours().border)
    style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    style.setBorderCollapse(True)
    style.setCellPadding(5)
    style.setTopMargin(10)
    table.setFormat(style)
