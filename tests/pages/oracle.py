"""A reader that knows where each word was printed, so that layout can be tested by itself, and quickly."""

import numpy as np

import glyphwire_filters as gw
from glyphwire_filters.core import Box, ReadCharacter, Reading


def reading_of(text, box=(0, 0, 1, 1), score=1.0, candidates=()):
    characters = [ReadCharacter(each, Box(*box), score, score > 0.8, candidates) for each in text if not each.isspace()]
    return Reading(text, score, score > 0.8, characters)


def readings_of(lines, words, places, *transforms):
    """The words in each line's box, from left to right. A box without a word reads as "?"."""
    readings = []
    for line in lines:
        corners = line.corners()
        for transform in transforms:
            corners = transform.to_source(corners)
        along, down = np.linalg.solve((corners[[1, 3]] - corners[0]).T, (places - corners[0]).T)
        inside = np.flatnonzero((np.abs(along - 0.5) < 0.5) & (np.abs(down - 0.5) < 0.5))
        readings.append(reading_of(" ".join(words[at] for at in inside[np.argsort(along[inside])]) or "?"))
    return readings


def words_of_page(image, words, places):
    """The words in the order that the stages of the example read_page give."""
    level, turning = gw.deskew_image(image)
    lines = gw.order_text_lines(gw.find_text_lines(level, gw.find_page_pictures(level).pictures)).lines
    return " ".join(reading.text for reading in readings_of(lines, words, places, turning)).split()


def tables_of(image, words, places):
    """The tables that the stages of the example read_table give."""
    sized, size, sizing = gw.normalize_print_size(image)
    level, turning = gw.deskew_image(sized, gw.detect_table_skew(sized))
    rules, _, cleared = gw.find_table_rules(gw.remove_cell_backgrounds(level, size), size)
    tables = []
    for area in gw.find_tables(cleared, rules, size):
        table = gw.find_table_cells(gw.supply_table_rules(cleared, area, rules, size))
        lines = gw.find_cell_lines(cleared, table, size)
        tables.append(gw.fill_table(table, lines, readings_of(lines, words, places, turning, sizing)))
    return tables


def unwrapped(table):
    return [[text.replace("\n", " ") for text in row] for row in table.rows]
