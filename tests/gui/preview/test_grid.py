import numpy as np
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from glyphwire.gui.preview.grid import TableGrid
from glyphwire.gui.preview.layers import HIGHLIGHT
from glyphwire_filters.core import Box
from glyphwire_filters.tables.table import Table, TableCell
from tests.gui.driving import click
from tests.gui.preview.pen import Pen, open_project


def test_the_grid_and_the_picture_select_each_others_cells(studio, tmp_path):
    picture = np.full((100, 200), 255, np.uint8)
    picture[[10, 50, 90], 10:190] = picture[10:91, [10, 189]] = picture[50:91, 100] = 0
    nodes = {"rules": ("FindTableRules", {"inPrintHeight": 10}), "cells": "FindTableCells"}
    open_project(
        studio, tmp_path, nodes, {"rules.inImage": "inputs.image", "cells.inRules": "rules.outRules"}, [picture]
    )
    pen = Pen(studio, "cells")
    grid = pen.pane.stage.details.grid
    assert grid.isVisible()
    assert (grid.model().rowCount(), grid.model().columnCount(), grid.columnSpan(0, 0)) == (2, 2, 2)
    pen.click((140, 70))
    assert [(index.row(), index.column()) for index in grid.selectedIndexes()] == [(1, 1)]
    click(grid.viewport(), grid.visualRect(grid.model().index(1, 0)).center())
    assert pen.pane.stage.selected == {1}
    assert pen.colour_at((10, 70)) == HIGHLIGHT.getRgb()[:3]


def test_copied_cells_are_no_formulas(qtbot):
    qtbot.addWidget(grid := TableGrid())
    cells = [TableCell(0, at, 1, 1, Box(0, 0, 1, 1), text) for at, text in enumerate(["=1+1", "two\nlines"])]
    grid.show_table(Table(cells))
    grid.selectAll()
    QTest.keySequence(grid, QKeySequence(QKeySequence.StandardKey.Copy))
    assert QApplication.clipboard().text() == "'=1+1\ttwo lines"
