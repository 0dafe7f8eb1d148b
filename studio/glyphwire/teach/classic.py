"""The classic route: tunes the segmentation, then trains a font on the glyphs that the texts align with."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from glyphwire.teach.examples import Example, closed_alphabet
from glyphwire.teach.readers import ClassicReader
from glyphwire_filters.learning.tables import Progress
from glyphwire_filters.ocr.alignment import AlignCharacterSamplesOutputs, align_character_samples
from glyphwire_filters.ocr.extraction import SegmentationModel, TextPolarity
from glyphwire_filters.ocr.features import CharacterFeatures, GlyphEncoding
from glyphwire_filters.ocr.ink import TextThreshold
from glyphwire_filters.ocr.model import NO_CHARACTER, OcrRecipe
from glyphwire_filters.ocr.training import train_model

_TUNING_CHARACTERS, _TRAINING_CHARACTERS = 500, 5000
_HOPELESS, _LEAST_AGREEMENT = 0.6, 0.85  # Before and after tuning.
_RELIABLE_AGREEMENT = 0.96
_MOST_CLASSES = 150
_NO_SPACES = 10_000.0

# Each change, and how much it must add to the agreement. A fixed polarity cannot be misjudged, so it need add nothing.
_CHANGES: tuple[tuple[dict[str, Any], float], ...] = (
    ({"polarity": TextPolarity.DARK}, 0),
    ({"polarity": TextPolarity.BRIGHT}, 0),
    ({"dot_gap": 0.0}, 0),
    ({"slant": 0.0}, 0),
    ({"tilt": 0.0}, 0.005),
    *(({"threshold": method}, 0.005) for method in TextThreshold if method != TextThreshold.AUTO),
    *(({"boldness": boldness}, 0.005) for boldness in (-0.3, 0.3, 0.6)),
)


def teach_classic(examples: Sequence[Example], seed: int, progress: Progress) -> ClassicReader | None:
    """None if the print does not come apart into glyphs that look alike from line to line."""
    segmentation = _tuned(_enough_for(_TUNING_CHARACTERS, examples), lambda share: progress(0.4 * share))
    if segmentation is None:
        return None
    samples, agreement = _aligned(_enough_for(_TRAINING_CHARACTERS, examples), segmentation)
    if not 2 <= len({sample.character for sample in samples} - {NO_CHARACTER}) <= _MOST_CLASSES:
        return None
    recipe = OcrRecipe(encoding=GlyphEncoding(CharacterFeatures(place_on_line=True)), seed=seed)
    font = train_model(samples, recipe, lambda share: progress(0.5 + 0.5 * share))
    has_spaces = any(" " in example.text for example in examples)
    is_reliable = agreement >= _RELIABLE_AGREEMENT and bool(closed_alphabet(examples))
    return ClassicReader(segmentation, font, None if has_spaces else _NO_SPACES, is_reliable)


def _tuned(examples: Sequence[Example], progress: Progress) -> SegmentationModel | None:
    best = SegmentationModel()
    agreement = _aligned(examples, best).agreement
    for done, (change, least_gain) in enumerate(_CHANGES):
        progress(done / len(_CHANGES))
        changed = replace(best, **change)
        if (reached := _aligned(examples, changed).agreement) >= agreement + least_gain:
            best, agreement = changed, reached
        if done >= 3 and agreement < _HOPELESS:
            break
    return best if agreement >= _LEAST_AGREEMENT else None


def _aligned(examples: Sequence[Example], segmentation: SegmentationModel) -> AlignCharacterSamplesOutputs:
    return align_character_samples([each.line for each in examples], [each.text for each in examples], segmentation)


def _enough_for(characters: int, examples: Sequence[Example]) -> Sequence[Example]:
    """Evenly spread examples with about this many characters, and no more than a fifth as many lines."""
    step = max(sum(len(example.text) for example in examples), 5 * len(examples)) // characters
    return examples[:: max(step, 1)]
