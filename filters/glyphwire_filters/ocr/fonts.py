"""The fonts that come with the product, and the choice between one of them and a user's model."""

import string
from dataclasses import replace
from enum import StrEnum
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from glyphwire_filters.core import File, FilterError, shipped
from glyphwire_filters.io.access import opened
from glyphwire_filters.learning.network import Network
from glyphwire_filters.ocr.decoding.look_alikes import LOOK_ALIKES
from glyphwire_filters.ocr.model import NO_CHARACTER, OcrModel


class OcrFont(StrEnum):
    """A typeface and, after the first underscore, a set of its characters."""

    DIGITS = "Digits"  # Numbers in any ordinary print.
    OCRA_AZ = "OCRA_AZ"
    OCRA_AZ_SMALL = "OCRA_AZ_small"
    OCRA_09 = "OCRA_09"
    OCRA_AZ09 = "OCRA_AZ09"
    OCRA_AZAZ09 = "OCRA_AZaz09"
    OCRB_AZ = "OCRB_AZ"
    OCRB_AZ_SMALL = "OCRB_AZ_small"
    OCRB_09 = "OCRB_09"
    OCRB_AZ09 = "OCRB_AZ09"
    OCRB_AZAZ09 = "OCRB_AZaz09"
    COMPUTER_AZ = "Computer_AZ"
    COMPUTER_AZ_SMALL = "Computer_AZ_small"
    COMPUTER_09 = "Computer_09"
    COMPUTER_AZ09 = "Computer_AZ09"
    COMPUTER_AZAZ09 = "Computer_AZaz09"
    REGULAR_AZ = "Regular_AZ"
    REGULAR_AZ_SMALL = "Regular_AZ_small"
    REGULAR_09 = "Regular_09"
    REGULAR_AZ09 = "Regular_AZ09"
    REGULAR_AZAZ09 = "Regular_AZaz09"
    DOT_MATRIX_AZ = "DotMatrix_AZ"
    DOT_MATRIX_09 = "DotMatrix_09"
    DOT_MATRIX_AZ09 = "DotMatrix_AZ09"
    MICR = "MICR"
    SEVEN_SEGMENT = "SevenSegment"


_WITH_LETTERS, _WITH_DIGITS = ".-/,'<", ".-/+,:"
_SETS = {
    "AZ": string.ascii_uppercase + _WITH_LETTERS,
    "AZ_small": string.ascii_lowercase + _WITH_LETTERS,
    "09": string.digits + _WITH_DIGITS,
    "AZ09": string.ascii_uppercase + string.digits + _WITH_LETTERS + _WITH_DIGITS + "#",
}
_ODDS_OUTSIDE_THE_SET = 1 / 8


@cache
def shipped_font(font: OcrFont) -> OcrModel:
    typeface, _, set_name = font.value.partition("_")
    model = OcrModel.from_bytes(shipped(f"resources/fonts/{typeface}.gwmodel").read_bytes())
    return _restricted(model, _SETS[set_name]) if set_name in _SETS else model


def _restricted(model: OcrModel, characters: str) -> OcrModel:
    """A set says which characters to expect. Any other is still told apart, and refused, unless it prints alike."""

    def member_like(label: str) -> str:
        return next((each for each in label + LOOK_ALIKES.get(label, "") if each in characters), NO_CHARACTER)

    labels, network = tuple(map(member_like, model.labels)), model.classifier.judge
    assert isinstance(network, Network)
    is_outside = np.array([label not in characters for label in model.labels])
    biases = (*network.biases[:-1], network.biases[-1] + np.float32(np.log(_ODDS_OUTSIDE_THE_SET)) * is_outside)
    return replace(model, labels=labels, classifier=replace(model.classifier, judge=replace(network, biases=biases)))


def chosen_model(font: OcrFont, model: OcrModel | None, model_file: File | None) -> OcrModel:
    if model and model_file:
        raise FilterError("a model is wired in and a model file is named too: keep one", "model_file")
    if model_file is None:
        return model or shipped_font(font)
    try:
        with opened(model_file):
            stamp = Path(model_file).stat()
        return _model_in(Path(model_file).absolute(), (stamp.st_mtime_ns, stamp.st_size, stamp.st_ino))
    except FilterError as error:
        raise FilterError(error.cause, "model_file") from None


@lru_cache(maxsize=16)
def _model_in(file: Path, stamp: tuple[int, ...]) -> OcrModel:
    with opened(file) as stream:
        return OcrModel.from_bytes(stream.read())
