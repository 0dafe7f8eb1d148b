"""Teaches the deep reader."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Annotated

from glyphwire_filters.core import FilterError, Image, Range, filter
from glyphwire_filters.learning.ports import Seed
from glyphwire_filters.learning.tables import ignore_progress
from glyphwire_filters.readers.deep_model import DeepModel

INSTALL_TORCH = "pip install torch"
MOST_STEPS = 100_000


def can_fine_tune() -> bool:
    return find_spec("torch") is not None


def usual_steps(line_count: int) -> int:
    """A few lines are soon learnt by heart."""
    return min(60 + 2 * line_count, 300)


@filter("TrainOcr_Deep", keywords=("teach", "learn", "fine-tune", "neural", "pytorch"), output="model")
def train_ocr_deep(
    images: Annotated[Sequence[Image], "Each shows one line, either way up."],
    texts: Annotated[Sequence[str], "What each says."],
    steps: Annotated[int | None, Range(1, MOST_STEPS), "Auto: from 60 to 300, by the number of lines."] = None,
    strength: Annotated[float, Range(0, 1), "How far to go from the untaught reader to the trained one."] = 0.7,
    seed: Seed = 0,
) -> DeepModel:
    """Fine-tune the reader of ReadText_Deep on your own lines. It takes minutes, and needs PyTorch.

    Teach does this for you, and checks on lines held out that the reader has become better.
    """
    from glyphwire_filters.readers.tuning.adaptation import Adaptation
    from glyphwire_filters.readers.tuning.survey import survey_lines

    texts = [" ".join(text.split()) for text in texts]
    if len(images) != len(texts) or not texts:
        raise FilterError(f"there are {len(images)} pictures and {len(texts)} texts: give one for each", "texts")
    if "" in texts:
        raise FilterError(f"text {texts.index('') + 1} is empty", "texts")
    if not can_fine_tune():
        raise FilterError(f"fine-tuning needs PyTorch: {INSTALL_TORCH}")
    from glyphwire_filters.readers.tuning.training import fine_tune

    start = Adaptation.untrained(survey_lines(images, texts, ignore_progress), texts)
    return fine_tune(start, texts, steps or usual_steps(len(texts)), seed, ignore_progress).model(strength)
