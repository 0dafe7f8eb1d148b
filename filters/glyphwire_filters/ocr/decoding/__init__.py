"""The decoder that every reader shares: from scored alternatives and a format to a Reading."""

from glyphwire_filters.ocr.decoding.lattice import NOTHING, LatticeEdge
from glyphwire_filters.ocr.decoding.ports import Alphabet, MinScore, Pattern, ReadingOutputs, Words
from glyphwire_filters.ocr.decoding.text_format import TextFormat, text_format
from glyphwire_filters.ocr.decoding.verdict import decode

__all__ = [
    "NOTHING",
    "Alphabet",
    "LatticeEdge",
    "MinScore",
    "Pattern",
    "ReadingOutputs",
    "TextFormat",
    "Words",
    "decode",
    "text_format",
]
