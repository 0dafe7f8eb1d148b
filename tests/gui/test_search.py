from pathlib import Path

import pytest

from glyphwire.engine.catalog import Catalog
from glyphwire.gui.toolbox.search import search

SPECS = list(Catalog(Path()).specs())


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("binarize", "ThresholdToRegion"),
        ("binarisation", "ThresholdToRegion"),
        ("treshold", "ThresholdToRegion"),
        ("blur", "SmoothImage_Gauss"),
        ("blobs", "SplitRegionIntoBlobs"),
        ("grayscale", "ConvertToGrey"),
        ("invert", "NegateImage"),
        ("ocr", "ReadText"),
        ("open picture", "LoadImage"),
        ("count", "ArraySize"),
        ("parseint", "ParseInteger"),
    ],
)
def test_everyday_words_find_their_filter_among_the_first(typed, wanted):
    assert wanted in [spec.name for spec in search(typed, SPECS)[:4]]


def test_the_date_parser_comes_before_the_barcode_parser_for_an_expiry():
    assert search("expiry", SPECS)[0].name == "ParseDate"


def test_each_filter_comes_first_for_its_own_name():
    assert [spec.name for spec in SPECS[::15] if search(spec.name, SPECS)[0] is not spec] == []


@pytest.mark.parametrize("typed", ["(", "zzzzqq", "[*"])
def test_nonsense_finds_nothing(typed):
    assert search(typed, SPECS) == []
