"""Invents tables, and draws them in the usual styles."""

from dataclasses import dataclass, field

import numpy as np

from resources.scripts.documents.sheet import sentence, wrapped

RULES = ("grid", "double", "rows", "three", "none")
SHADING = ("none", "dark header", "grey header", "stripes", "dark header and stripes")
_HEADINGS = ["Part", "Batch", "Weight", "Length", "Result", "Date", "Count", "Price", "Grade", "Shift", "Unit cost"]


@dataclass
class Content:
    rows: list
    spans: dict = field(default_factory=dict)  # (row, column) → (rows, columns)
    header_rows: int = 1


def invented(random, long_texts=False, merged=False):
    def whole(low, high):
        return int(random.integers(low, high))

    makers = [
        lambda: f"{random.uniform(-20, 900):.2f}",
        lambda: str(whole(0, 120)),
        lambda: f"2027-{whole(1, 13):02}-{whole(1, 29):02}",
        lambda: f"{whole(1, 90)} ({random.uniform(1, 99):.1f})",
        lambda: f"K-{whole(100, 9999)}",
        lambda: sentence(random, 1),
    ]
    columns = [lambda: sentence(random, whole(2, 10) if long_texts else whole(1, 3))]
    columns += [makers[at] for at in random.integers(len(makers), size=whole(3, 6))]
    rows = [random.choice(_HEADINGS, len(columns), replace=False).tolist()]
    for _ in range(whole(4, 10)):
        rows.append([make() if at == 0 or random.random() > 0.06 else "" for at, make in enumerate(columns)])
    if not merged:
        return Content(rows)
    rows.insert(0, [rows[0][0], "Measured on delivery day", *[""] * (len(columns) - 3), rows[0][-1]])
    rows[1][0] = rows[1][-1] = ""
    return Content(rows, {(0, 0): (2, 1), (0, 1): (1, len(columns) - 2), (0, len(columns) - 1): (2, 1)}, 2)


class Layout:
    """Where a table's borders lie, from its own top left corner."""

    def __init__(self, content, font, padding=(0.7, 0.35)):
        self.content, self.font, self.leading = content, font, 1.2 * font.size
        self.padding = np.multiply(padding, font.size)
        self.lines = [[wrapped(text, font, 14 * font.size) for text in row] for row in content.rows]
        text_widths = np.array([[max(map(font.getlength, cell)) for cell in row] for row in self.lines])
        for (row, column), (_, count) in content.spans.items():
            text_widths[row, column : column + count] = text_widths[row, column] / count
        self.xs = np.cumsum([0, *(text_widths.max(axis=0) + 2 * self.padding[0])])
        self.ys = np.cumsum([0, *(max(map(len, row)) * self.leading + 2 * self.padding[1] for row in self.lines)])
        self.size = np.array([self.xs[-1], self.ys[-1]])

    def cells(self):
        spans = self.content.spans
        hidden = {(r + down, c + on) for (r, c), span in spans.items() for down, on in np.ndindex(span) if down or on}
        for row, column in np.ndindex(len(self.ys) - 1, len(self.xs) - 1):
            if (row, column) not in hidden:
                down, on = spans.get((row, column), (1, 1))
                yield row, column, np.array([self.xs[column], self.ys[row], self.xs[column + on], self.ys[row + down]])

    def draw(self, sheet, corner, rules="grid", shading="none", align=0.0, thickness=1):
        """`align` runs from 0 for left to 1 for right."""
        cells = [(row, column, edges + np.tile(corner, 2)) for row, column, edges in self.cells()]
        for row, column, edges in cells:
            is_header = row < self.content.header_rows
            tone = 222 if "stripes" in shading and row % 2 else 255
            tone = {"dark": 50, "grey": 175}.get(shading[:4], 255) if is_header else tone
            sheet.draw.rectangle(edges.tolist(), tone)
            is_wide = self.content.spans.get((row, column), (1, 1))[1] > 1
            self._write(
                sheet, self.lines[row][column], edges, 0.5 if is_wide else align * bool(column), 250 * (tone < 99)
            )
        for row, _, edges in cells:
            self._rule(sheet, row, edges, rules, thickness, corner[1])
        if rules == "double":
            sheet.draw.rectangle([*np.subtract(corner, 4), *(corner + self.size + 4)], outline=0)

    def _write(self, sheet, lines, edges, align, tone):
        for at, line in enumerate(lines):
            spare = edges[2] - edges[0] - 2 * self.padding[0] - self.font.getlength(line)
            baseline = edges[1] + self.padding[1] + (at + 0.78) * self.leading
            sheet.write(line, edges[0] + self.padding[0] + align * spare, baseline, self.font, tone)

    def _rule(self, sheet, row, edges, rules, thickness, table_top):
        left, top, right, bottom = edges.tolist()
        is_last = bottom - table_top > self.ys[-1] - 1
        sides = [(left, top, right, top)] * (rules != "none" and row == 0)
        if rules != "none" and (rules != "three" or is_last or row < self.content.header_rows):
            sides.append((left, bottom, right, bottom))
        if rules in ("grid", "double"):
            sides += [(left, top, left, bottom), (right, top, right, bottom)]
        for side in sides:
            sheet.draw.line(side, 0, thickness)
