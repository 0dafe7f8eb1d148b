"""Invents pages. Words are printed in reading order, so a sheet's `words` are the page's true text."""

import cv2
import numpy as np
from PIL import Image

from resources.scripts.documents.sheet import Sheet, font_of, sentence, wrapped

FIGURES = ("none", "photo", "chart", "shaded box")


def article(random, font_file=None, size=20, columns=2, figure="none", gutter=1.5, lines=9, sections=2, leading=1.25):
    """A running head, then sections of columns, each under a heading right across. Lengths are in font sizes."""
    font, heading, step = font_of(font_file, size), font_of(font_file, round(1.7 * size)), leading * size
    margin, width, is_justified = 3 * size, (34 if columns == 1 else 19) * size, random.random() < 0.5
    across = columns * width + (columns - 1) * gutter * size
    sheet = Sheet(across + 2 * margin, sections * (lines * step + 4 * size) + 3 * margin)
    sheet.write("Service manual", margin, 0.8 * margin, font)
    sheet.write("Page 12", margin + across - font.getlength("Page 12"), 0.8 * margin, font)
    top = 1.5 * margin
    for section in range(sections):
        sheet.write(wrapped(sentence(random, 20), heading, 0.95 * across)[0], margin, top + 2 * size, heading)
        top += 3 * size
        for column in range(columns):
            left, taken = margin + column * (width + gutter * size), 0
            if figure != "none" and (section, column) == (0, columns - 1):
                taken = 7
                draw_figure(
                    sheet, figure, random, (left, top + 0.4 * size, left + width, top + (taken - 0.8) * step), font
                )
            for at, (indent, text, is_last) in enumerate(_prose(random, font, width, lines - taken), taken):
                reach = width - indent if is_justified and not is_last else None
                sheet.write(text, left + indent, top + (at + 1) * step, font, justified_to=reach)
        top += lines * step + size
    return sheet


def _prose(random, font, width, count):
    lines = []
    while len(lines) < count:
        text = " ".join(f"{sentence(random, random.integers(5, 14))}." for _ in range(random.integers(2, 5)))
        first = wrapped(text, font, width - 1.2 * font.size)[0]
        rest = wrapped(text[len(first) :], font, width) if text != first else []
        lines += [(1.2 * font.size, first, not rest), *((0, line, line is rest[-1]) for line in rest)]
    return lines[:count]


def draw_figure(sheet, kind, random, edges, font):
    left, top, right, bottom = map(round, edges)
    if kind == "photo":
        grain = random.normal(size=(bottom - top, right - left))
        tones = sum(25 * blur * cv2.GaussianBlur(grain, (0, 0), blur) for blur in (1, 4, 12)) * 3 + 130
        sheet.picture.paste(Image.fromarray(tones.clip(0, 255).astype(np.uint8)), (left, top))
    elif kind == "chart":
        sheet.draw.line([(left, top), (left, bottom), (right, bottom)], 0, 2)
        for _ in range(2):
            xs, ys = np.linspace(left, right, 14), random.uniform(top, bottom, 14)
            sheet.draw.line(np.column_stack((xs, ys)).ravel().tolist(), 0, 2)
    else:
        tone = int(random.choice([45, 205]))
        sheet.draw.rectangle((left, top, right, bottom), tone)
        for at, line in enumerate(wrapped(sentence(random, 50), font, right - left - 2 * font.size)[:4]):
            sheet.write(line, left + font.size, top + (1.8 + 1.25 * at) * font.size, font, 250 * (tone < 99))
