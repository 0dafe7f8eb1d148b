"""The classic readers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, TypeAlias

from glyphwire_filters.core import File, Hint, Range, Region, Transform, filter
from glyphwire_filters.ocr.cuts import pieces_of_lines
from glyphwire_filters.ocr.decoding import (
    Alphabet,
    LatticeEdge,
    MinScore,
    Pattern,
    ReadingOutputs,
    TextFormat,
    Words,
    decode,
    text_format,
)
from glyphwire_filters.ocr.features import GlyphSize
from glyphwire_filters.ocr.fonts import OcrFont, chosen_model
from glyphwire_filters.ocr.layout import CharacterSorting, in_reading_order, inked_glyphs
from glyphwire_filters.ocr.model import OcrModel
from glyphwire_filters.ocr.scoring import MIN_SCORE, ScoredLine, scored_as_given, scored_with_other_cuts

_FORMAT_MARGIN = 5.0  # A format may choose cuts that cost this much more than the best.

Font: TypeAlias = Annotated[OcrFont, Hint.MAIN, "A shipped font, used unless a model or a model file is given."]
WiredModel: TypeAlias = Annotated[OcrModel | None, Hint.MAIN, "From a TrainOcr filter or LoadObject."]
ModelFile: TypeAlias = Annotated[File | None, "A model that was saved by SaveObject or the font editor."]
MinSpaceWidth: TypeAlias = Annotated[
    float | None, Range(0), "The smallest gap that becomes a space. Auto: one that stands out from the others."
]


@filter("RecognizeCharacters", keywords=("ocr", "read", "classify", "digits", "number", "text"), reads_files=True)
def recognize_characters(
    character_regions: Annotated[Sequence[Region], "One region for each character."],
    font: Font = OcrFont.DIGITS,
    ocr_model: WiredModel = None,
    model_file: ModelFile = None,
    character_size: Annotated[
        GlyphSize | None, "A capital's or digit's size before normalisation. Auto: from the glyphs' bounding boxes."
    ] = None,
    character_sorting: CharacterSorting = CharacterSorting.LEFT_TO_RIGHT,
    min_space_width: MinSpaceWidth = None,
    alphabet: Alphabet = "",
    pattern: Pattern = "",
    words: Words = (),
    min_score: MinScore = MIN_SCORE,
) -> ReadingOutputs:
    """Read regions as one character each. What the font does not know is refused, and becomes U+FFFD.

    Use ReadText where characters may touch or be broken.
    """
    model = chosen_model(font, ocr_model, model_file)
    if character_size and model.recipe.encoding.character_size:
        encoding = replace(model.recipe.encoding, character_size=character_size)
        model = replace(model, recipe=replace(model.recipe, encoding=encoding))
    glyphs = inked_glyphs(character_regions, "character_regions")
    lines = in_reading_order(glyphs, character_sorting, character_size.height if character_size else None)
    scored, allowed = [scored_as_given(line, model) for line in lines], text_format(alphabet, pattern, words)
    return decode(_lattice(scored, allowed, min_space_width, None), allowed, min_score)


@filter("ReadText", keywords=("ocr", "line", "code", "serial", "lot", "touching", "broken", "dot"), reads_files=True)
def read_text(
    characters: Annotated[Sequence[Region], "From ExtractText, or any blobs of the print."],
    font: Font = OcrFont.DIGITS,
    ocr_model: WiredModel = None,
    model_file: ModelFile = None,
    transform: Annotated[Transform | None, "From ExtractText, to give the boxes in the original picture."] = None,
    min_space_width: MinSpaceWidth = None,
    alphabet: Alphabet = "",
    pattern: Pattern = "",
    words: Words = (),
    min_score: MinScore = MIN_SCORE,
) -> ReadingOutputs:
    """Read the print that ExtractText found, whose characters may touch, be broken or be made of dots.

    Where a cut is doubtful it tries several, and the font and the format choose. It reads several lines too.
    """
    model, allowed = chosen_model(font, ocr_model, model_file), text_format(alphabet, pattern, words)
    scored = [scored_with_other_cuts(pieces, model) for pieces in pieces_of_lines(inked_glyphs(characters))]
    return decode(_lattice(scored, allowed, min_space_width, transform), allowed, min_score)


def _lattice(
    lines: Sequence[ScoredLine], allowed: TextFormat | None, min_space_width: float | None, transform: Transform | None
) -> list[LatticeEdge]:
    edges, first_cut = [], 0
    for line in lines:
        edges += line.edges(first_cut, _FORMAT_MARGIN if allowed else 0, min_space_width, transform)
        first_cut += line.cut_count
    return edges
