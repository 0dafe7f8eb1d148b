"""Finds which glyph is which character in lines whose texts are known, with no font to start from.

Each line is first cut into as many glyphs as its text has characters, by shape alone. The typical glyph of each
character then guides a better cutting, and so on for a few rounds.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from glyphwire_filters.core import FilterError, Hint, Image, RegionArray, filter
from glyphwire_filters.learning.tables import Table, squared_distances
from glyphwire_filters.ocr.cuts import Cuts, all_cuts, pieces_of_lines
from glyphwire_filters.ocr.extraction import SegmentationModel, extract_text
from glyphwire_filters.ocr.features import GlyphEncoding
from glyphwire_filters.ocr.glyphs import UNCUT, Integers
from glyphwire_filters.ocr.layout import inked_glyphs
from glyphwire_filters.ocr.model import NO_CHARACTER
from glyphwire_filters.ocr.samples import CharacterSample, printed_characters, samples_of

_ROUNDS = 3
_USUAL_WIDTH = 0.65  # Of a glyph, in line heights.
_CUT_COST = 1.0
_SKIP_COST = 60.0  # Of passing over ink, for each square line height of it.
_LEAST_AGREEMENT = 0.7  # A line with fewer glyphs that look like their characters is mistyped or misaligned.
_MISTYPED = 1.3  # A glyph this many times nearer to another character than to its own is no sample of either.
_MOST_PIECES_A_CHARACTER = 6


class AlignCharacterSamplesOutputs(NamedTuple):
    character_samples: Annotated[Sequence[CharacterSample], "With some bad cuts, labelled as no character."]
    agreement: Annotated[float, Hint.MAIN, "The share of all characters whose glyph looks most like that character."]


class _Line(NamedTuple):
    cuts: Cuts
    features: Table
    labels: Integers
    frame: tuple[int, int]


@filter("AlignCharacterSamples", keywords=("teach", "label", "train", "font", "forced alignment"))
def align_character_samples(
    images: Annotated[Sequence[Image], "Each shows one line."],
    texts: Annotated[Sequence[str], "What each says. Spaces are ignored."],
    segmentation_model: SegmentationModel = SegmentationModel(),
) -> AlignCharacterSamplesOutputs:
    """Make samples from lines and their texts, also where characters touch or come in pieces.

    Lines that cannot be matched with their texts are left out.
    """
    if len(images) != len(texts):
        raise FilterError(f"there are {len(images)} pictures but {len(texts)} texts", "texts")
    printed = list(map(printed_characters, texts))
    alphabet = sorted(set("".join(printed)))
    found = (
        _line(image, np.searchsorted(alphabet, [*text]), segmentation_model)
        for image, text in zip(images, printed, strict=True)
        if text
    )
    aligned = [(line, path) for line in found if line and (path := _best_path(line, _shape_costs(line)))]
    if not aligned:
        return AlignCharacterSamplesOutputs([], 0.0)
    for _ in range(_ROUNDS):
        distances = _distances(aligned, len(alphabet))
        aligned = [
            (line, _best_path(line, table[:, line.labels])) for (line, _), table in zip(aligned, distances, strict=True)
        ]
    samples, agreeing = list[CharacterSample](), 0
    for (line, path), table in zip(aligned, distances, strict=True):
        agrees = table[path].argmin(axis=1) == line.labels
        agreeing += int(agrees.sum())
        if agrees.mean() >= _LEAST_AGREEMENT:
            names = {
                glyph: alphabet[label]
                for glyph, label in zip(path, line.labels, strict=True)
                if table[glyph, label] <= _MISTYPED * table[glyph].min()
            } | dict.fromkeys(_bad_cuts(line, path, table), NO_CHARACTER)
            samples += samples_of(line.cuts.glyphs.take([*names]), [*names.values()], *line.frame)
    return AlignCharacterSamplesOutputs(samples, agreeing / sum(map(len, printed)))


def _line(image: Image, labels: Integers, settings: SegmentationModel) -> _Line | None:
    regions = RegionArray.of(extract_text(image, segmentation_model=settings).characters)
    if not 0 < len(regions) <= _MOST_PIECES_A_CHARACTER * len(labels):
        return None
    pieces, *other_lines = pieces_of_lines(inked_glyphs(regions))
    if other_lines:
        return None
    cuts = all_cuts(pieces, set(np.flatnonzero(pieces.widths > 0.9 * pieces.lines[:, 1]).tolist()))
    return _Line(cuts, GlyphEncoding().rows(cuts.glyphs), labels, (regions.width, regions.height))


def _shape_costs(line: _Line) -> Table:
    glyphs = line.cuts.glyphs
    costs = np.log(np.maximum(glyphs.widths, 1) / glyphs.lines[:, 1] / _USUAL_WIDTH) ** 2
    return np.repeat(costs[:, None], len(line.labels), axis=1)


def _best_path(line: _Line, costs: Table) -> list[int]:
    """A glyph for each character, given the cost of each glyph at each place of the text. Empty if there is no way."""
    cuts, glyphs, length = line.cuts, line.cuts.glyphs, len(line.labels)
    cutting = _CUT_COST * (glyphs.spans[:, 2] != UNCUT[0])
    skipping = cutting + _SKIP_COST * glyphs.areas / glyphs.lines[:, 1] ** 2
    least = np.full((cuts.ends[-1] + 1, length + 1), np.inf)  # By cut, and by the characters before it.
    last_glyphs, took = np.zeros(least.shape, int), np.zeros(least.shape, bool)
    least[0, 0] = 0
    for glyph, (start, end) in enumerate(zip(cuts.starts, cuts.ends, strict=True)):
        taking = np.append(np.inf, least[start, :-1] + costs[glyph] + cutting[glyph])
        either = np.minimum(taking, least[start] + skipping[glyph])
        better = either < least[end]
        least[end, better], last_glyphs[end, better], took[end, better] = (
            either[better],
            glyph,
            (taking == either)[better],
        )
    path, cut = list[int](), cuts.ends[-1]
    while cut and np.isfinite(least[-1, -1]):
        glyph = int(last_glyphs[cut, length - len(path)])
        path += [glyph] * bool(took[cut, length - len(path)])
        cut = cuts.starts[glyph]
    return path[::-1]


def _distances(aligned: list[tuple[_Line, list[int]]], class_count: int) -> list[Table]:
    """For each line, how far each glyph is from the typical glyph of each character; about 1 is usual."""
    rows = np.concatenate([line.features[path] for line, path in aligned])
    labels = np.concatenate([line.labels for line, _ in aligned])
    centres = np.array([np.median(rows[labels == at] if at in labels else rows, axis=0) for at in range(class_count)])
    usual = max(
        float(np.median(((rows - centres[labels]) ** 2).sum(axis=1))), 0.1 * float(rows.var(axis=0).sum()), 1e-6
    )
    return [np.sqrt(squared_distances(line.features, centres) / usual) for line, _ in aligned]


def _bad_cuts(line: _Line, path: list[int], distances: Table) -> list[int]:
    """A few glyphs off the path that are much unlike the glyphs on it, in extent and in looks."""
    extents = line.cuts.glyphs.extents
    offsets = np.abs(extents[:, None, 0:3:2] - extents[path][:, 0:3:2]).sum(axis=2).min(axis=1)
    is_bad = (offsets > 0.2 * line.cuts.glyphs.lines[:, 1]) & (distances.min(axis=1) > 1.5)
    found = np.flatnonzero(is_bad).tolist()
    return found[:: len(found) * 2 // (len(path) + 1) + 1]
