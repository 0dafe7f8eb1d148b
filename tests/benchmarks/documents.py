"""How often, and how quickly, layout analysis gets invented tables and pages exactly right, in the system's fonts.

python -m tests.benchmarks.documents [COUNT [FIRST_SEED]]. Reading is left out: see tests/pages/oracle.py.
"""

import subprocess
import sys
import time

import cv2
import numpy as np

from resources.scripts.documents import pages, tables
from resources.scripts.documents.sheet import Sheet, font_of
from tests.pages.oracle import tables_of, unwrapped, words_of_page

_FAMILIES = ("DejaVu Sans", "DejaVu Serif", "Liberation Serif", "Liberation Sans:bold", "Liberation Mono", "Carlito")
FONTS = [None, *(subprocess.check_output(["fc-match", "-f", "%{file}", name], text=True) for name in _FAMILIES)]


def scan_of(sheet, random, size):
    is_photo = size > 14 and random.random() < 0.5
    image, places = sheet.scanned(random, *((random.uniform(-2.5, 2.5), 4) if is_photo else ()))
    return image, sheet.words, places


def table_case(seed):
    random = np.random.default_rng(seed)
    content = tables.invented(random, long_texts=random.random() < 0.4, merged=random.random() < 0.4)
    font = font_of(FONTS[seed % len(FONTS)], int(random.choice([10, 13, 18, 24, 40])))
    layout = tables.Layout(content, font, (random.uniform(0.6, 1.5), random.uniform(0.15, 0.5)))
    sheet = Sheet(*(layout.size + 6 * font.size))
    style = random.choice(tables.RULES), random.choice(tables.SHADING), random.integers(3) / 2, font.size // 18 + 1
    layout.draw(sheet, (3 * font.size,) * 2, *style)
    return scan_of(sheet, random, font.size), [content.rows]


def page_case(seed):
    random = np.random.default_rng(seed)
    size, columns = int(random.choice([11, 16, 24, 42])), int(random.integers(1, 4))
    figure, gutter, leading = random.choice(pages.FIGURES), random.uniform(1, 2.5), random.uniform(1.1, 1.6)
    sheet = pages.article(random, FONTS[seed % len(FONTS)], size, columns, figure, gutter, 12, leading=leading)
    return scan_of(sheet, random, size), sheet.words


def rows_of_tables(*scan):
    return list(map(unwrapped, tables_of(*scan)))


def main(count=60, first_seed=1000):
    cv2.setNumThreads(1)
    for name, case, analyse in (("tables", table_case, rows_of_tables), ("pages", page_case, words_of_page)):
        wrong, seconds = [], []
        for seed in range(first_seed, first_seed + count):
            (scan, truth), start = case(seed), time.process_time()
            wrong += [seed] * (analyse(*scan) != truth)
            seconds.append(time.process_time() - start)
        print(
            f"{name}: {count - len(wrong)} of {count} exact, median {np.median(seconds) * 1e3:.0f} ms; wrong: {wrong}"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
