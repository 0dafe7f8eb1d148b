"""Makes training rows: prints random lines, cuts them as ReadText does, and labels every cut by whose ink it holds."""

import string

import cv2
import numpy as np

from glyphwire_filters.ocr.cuts import Cuts, all_cuts, stacked
from glyphwire_filters.ocr.extraction import SegmentationModel, line_blobs
from glyphwire_filters.ocr.features import GlyphEncoding
from glyphwire_filters.ocr.glyphs import Glyphs
from glyphwire_filters.ocr.ink import TextThreshold
from glyphwire_filters.ocr.layout import on_their_line
from glyphwire_filters.ocr.model import NO_CHARACTER
from resources.scripts.fonts import printing
from resources.scripts.fonts.faces import Random, with_tight_marks
from resources.scripts.fonts.typefaces import Typeface

_BAD_CUTS_FOR_A_CHARACTER = 1.0
_MARKS = ".-/+,:'<#()%&"


def random_text(typeface: Typeface, random: Random) -> str:
    """Words of one kind of character, or of two, since a line's height and baseline are judged from its glyphs."""
    marks = [each for each in typeface.characters if each in _MARKS] + ["."] * 2 * ("." in typeface.characters)
    body = [each for each in typeface.characters if each not in _MARKS]
    lower, upper = (
        [each for each in body if each in case] for case in (string.ascii_lowercase, string.ascii_uppercase)
    )
    digits = [each for each in body if each not in string.ascii_letters]
    kinds = [kind for kind in (digits, upper, upper + digits + digits, lower, lower and lower + upper[:9]) if kind]
    length = random.integers(1, 4) if random.random() < 0.15 else random.integers(5, 19)
    text = ""
    while len(text) < length:
        kind = kinds[random.integers(len(kinds))]
        text += kind[random.integers(len(kind))]
        for chance in random.random(random.integers(8)):
            pool = marks if chance < 0.16 else typeface.strangers if chance > 0.93 else kind
            text += (pool or kind)[random.integers(len(pool or kind))]
        text += printing.BLOT * (random.random() < 0.05) + " " * random.integers(2)
    return printing.BLOT if random.random() < 0.01 else text[:length]


def printed_line(typeface: Typeface, random: Random) -> tuple[np.ndarray, printing.SetLine]:
    if random.random() < 0.02:
        line = printing.blots(random)
    else:
        tracking, jitter = random.uniform(*typeface.tracking), random.uniform(0, 1.2)
        face = typeface.family(random)
        face = with_tight_marks(face, random.uniform(2, 7) - tracking) if random.random() < 0.3 else face
        line = printing.set_line(random_text(typeface, random), face, random, tracking, jitter)
        stretch = float(np.exp(random.uniform(*np.log(typeface.stretch))))
        line = printing.bent(line, stretch, random.normal(0, typeface.slant), random)
    ink = printing.worn(line.ink, typeface.wear * random.uniform(0.2, 1.2), random)
    ink = printing.stained(ink, random) if random.random() < 0.25 else ink
    return printing.scanned(ink, typeface.least_height, random), line


def lesson(typeface: Typeface, encoding: GlyphEncoding, random: Random) -> tuple[np.ndarray, list[str]] | None:
    """The features and labels of the glyphs of one line."""
    picture, line = printed_line(typeface, random)
    threshold = TextThreshold.OTSU if random.random() < 0.15 else TextThreshold.AUTO
    settings = SegmentationModel(threshold=threshold, boldness=random.uniform(-0.35, 0.2))
    blobs = Glyphs.of(line_blobs(picture, settings, 0 if random.random() < 0.3 else None))
    order = blobs.left_to_right()
    if not 0 < len(order := order[blobs.areas[order] >= 4]) < 500:
        return None
    pieces = on_their_line(stacked(blobs.take(order)))
    cuts = all_cuts(pieces, range(len(pieces)))
    labels = _labels(cuts, pieces, line, picture.shape, typeface.characters)
    good = [at for at, label in enumerate(labels) if label]
    bad = np.array([at for at, label in enumerate(labels) if label == NO_CHARACTER], int)
    # Whole pieces and their joins are judged on every line, cuts through ink only on doubtful ones.
    urgency = random.random(len(bad)) * np.where((cuts.glyphs.lines[bad, 2:] < 0).any(axis=1), 1, 0.3)
    urgency[_swallows_a_character(cuts, labels)[bad]] *= 0.2
    chosen = good + bad[np.argsort(urgency)[: round(_BAD_CUTS_FOR_A_CHARACTER * len(good)) + 2]].tolist()
    return (encoding.rows(cuts.glyphs.take(chosen)), [labels[at] for at in chosen]) if chosen else None


def _swallows_a_character(cuts: Cuts, labels: list[str | None]) -> np.ndarray:
    """Marks each character joined with a narrow neighbour. Accepting one of these would lose a point or a 1 unseen."""
    glyphs = cuts.glyphs
    is_narrow = (glyphs.widths < 0.4 * glyphs.lines[:, 1]) | (glyphs.heights < 0.4 * glyphs.lines[:, 1])
    links = list(map(tuple, cuts.links.tolist()))
    good = [(*links[at], is_narrow[at]) for at, label in enumerate(labels) if label]
    pairs = {(a[0], b[1]) for a in good for b in good if a[1] == b[0] and (a[2] or b[2])}
    return np.array([stretch in pairs for stretch in links])


def _labels(cuts: Cuts, pieces: Glyphs, line: printing.SetLine, shape: tuple[int, ...], known: str) -> list[str | None]:
    """None where a cut is neither clearly right nor clearly wrong, or the character is worn past reading."""
    if not line.characters:
        return [NO_CHARACTER] * len(cuts.glyphs)
    owners = cv2.resize(line.owners, shape[::-1], interpolation=cv2.INTER_NEAREST)
    ink_before = _ink_by_part(cuts, pieces, owners, len(line.characters) + 1)
    held, whole = ink_before[cuts.ends] - ink_before[cuts.starts], np.maximum(ink_before[-1, 1:], 1)
    main, shares = held[:, 1:].argmax(axis=1), held[:, 1:] / whole
    own_share = shares[np.arange(len(main)), main]
    shares[np.arange(len(main)), main] = 0
    foreign_share, dirt = shares.max(axis=1), held[:, 0] / np.maximum(held.sum(axis=1), 1)
    printed = np.bincount(line.owners.ravel(), line.ink.ravel(), len(whole) + 1)[1:] * (shape[0] / len(line.ink)) ** 2
    survives = whole / np.maximum(printed, 1)
    is_legible = (survives > 0.5 * np.median(survives)) & (survives > 0.3)
    is_right = (own_share >= 0.9) & (foreign_share <= 0.14) & (dirt < 0.15) & is_legible[main]
    is_wrong = (own_share < 0.72) | (foreign_share > 0.4) | (dirt > 0.4)
    glyphs, height = cuts.glyphs, cuts.glyphs.lines[:, 1]
    # A glyph whose holes and bays have all filled is a blot, whatever was printed.
    is_solid = (glyphs.areas > 0.77 * glyphs.widths * glyphs.heights) & (
        np.minimum(glyphs.widths, glyphs.heights) > 0.5 * height
    )
    is_right &= ~is_solid
    # A speck that lies where a full stop would must not teach the font to doubt full stops.
    is_wrong = is_solid | (is_wrong & ~((dirt > 0.9) & (glyphs.places[:, 0] > 0.7) & (glyphs.places[:, 1] < 1.15)))
    characters = [character if character in known else NO_CHARACTER for character in line.characters]
    return [
        characters[owner] if right else NO_CHARACTER if wrong else None
        for owner, right, wrong in zip(main.tolist(), is_right.tolist(), is_wrong.tolist(), strict=True)
    ]


def _ink_by_part(cuts: Cuts, pieces: Glyphs, owners: np.ndarray, owner_count: int) -> np.ndarray:
    """Cuts × owners: how many pixels of each owner lie before each cut."""
    runs, width = pieces.runs, owners.shape[1]
    lengths = runs[:, 2] - runs[:, 1]
    run_of = np.repeat(np.arange(len(runs)), lengths)
    xs = np.arange(len(run_of)) - (lengths.cumsum() - runs[:, 2])[run_of]
    piece_of = np.repeat(np.arange(len(pieces)), pieces.spans[:, 1] - pieces.spans[:, 0])[run_of]
    part_starts = np.unique(cuts.pieces[:, 0] * width + cuts.glyphs.spans[:, 2])
    cut_after = np.searchsorted(part_starts, piece_of * width + xs, "right")
    counts = np.bincount(
        cut_after * owner_count + owners[runs[run_of, 0], xs], minlength=(len(part_starts) + 1) * owner_count
    )
    return counts.reshape(-1, owner_count).cumsum(axis=0)
