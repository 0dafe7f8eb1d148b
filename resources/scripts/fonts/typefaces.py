"""What each shipped font is trained on."""

import string
from typing import NamedTuple

from resources.scripts.fonts import dot_grids, drawn
from resources.scripts.fonts.faces import Family, bitmaps, mixture, outlines, with_slashed_zero


def _files(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


_MONOSPACED = outlines(_files("""
    DejaVuSansMono.ttf, DejaVuSansMono-Bold.ttf, LiberationMono-Regular.ttf, LiberationMono-Bold.ttf, FreeMono.ttf,
    FreeMonoBold.ttf, NimbusMonoPS-Regular.otf, NimbusMonoPS-Bold.otf, NotoSansMono-Regular.ttf, NotoMono-Regular.ttf,
    Inconsolata.otf, Hack-Regular.ttf, Anonymous Pro.ttf, FiraCode-Light.ttf, FiraCode-Medium.ttf, PTM55F.ttf,
    JetBrainsMono-Light.ttf, JetBrainsMono-Bold.ttf, mononoki-Regular.ttf, Go-Mono.ttf, 3270-Regular.ttf,
    TerminusTTF-4.46.0.ttf, agave-r-autohinted.ttf, B612Mono-Regular.otf, LeagueMono-Condensed.otf,
    LeagueMono-NarrowLight.otf, spleen-32x64.otf, OCRB.otf"""))  # fmt: skip
_SANS = outlines(_files("""
    LiberationSans-Regular.ttf, LiberationSans-Bold.ttf, LiberationSansNarrow-Regular.ttf, FreeSans.ttf,
    LiberationSansNarrow-Bold.ttf, NimbusSans-Regular.otf, NimbusSans-Bold.otf, NimbusSansNarrow-Regular.otf,
    DejaVuSans.ttf, DejaVuSans-Bold.ttf, DejaVuSansCondensed.ttf, DejaVuSans-ExtraLight.ttf, Carlito-Regular.ttf,
    Carlito-Bold.ttf, Roboto-Regular.ttf, Roboto-Light.ttf, RobotoCondensed-Regular.ttf, RobotoCondensed-Bold.ttf,
    OpenSans-Regular.ttf, OpenSans-Semibold.ttf, OpenSans-CondLight.ttf, OpenSans-CondBold.ttf, Lato-Regular.ttf,
    Lato-Bold.ttf, PTS55F.ttf, PTN57F.ttf, URWGothic-Book.otf, URWGothic-Demi.otf, Go-Regular.ttf, B612-Regular.otf,
    routed-gothic.ttf, routed-gothic-narrow.ttf"""))  # fmt: skip
_SERIF = outlines(_files("""
    LiberationSerif-Regular.ttf, LiberationSerif-Bold.ttf, NimbusRoman-Regular.otf, NimbusRoman-Bold.otf,
    DejaVuSerif.ttf, Caladea-Regular.ttf, Caladea-Bold.ttf, C059-Roman.otf, P052-Roman.otf, URWBookman-Light.otf,
    PTF55F.ttf"""))  # fmt: skip
_SEGMENTED = outlines(
    [f"DSEG7{style}-{weight}.ttf" for style in ("Classic", "Modern", "ClassicMini") for weight in ("Regular", "Bold")]
)
# X11's bitmap fonts, each with its height in pixels.
_COARSE = {"5x8": 8, "6x10": 10, "6x12": 12, "6x13": 13, "7x13": 13, "7x14": 14, "clR6x8": 8, "clR6x12": 12}
_FINE = {"8x13": 13, "9x15": 15, "9x18": 18, "10x20": 20, "7x13B": 13, "8x16": 16, "12x24": 24, "clR8x14": 14}
_TILL = mixture((2, bitmaps(_COARSE | _FINE, (1.0, 1.8), (0.7, 1.2))), (1, dot_grids.solid))

_PUNCTUATION = ".-/+,:"
_EVERYTHING = string.digits + string.ascii_letters + _PUNCTUATION + "'<#()%&"
_SYMBOLS = "@?*=>{}€£§¥¶ÆØßλЖЯ"


def _with_others(family: Family) -> Family:
    """A font that saw only one typeface is sure of its wrong readings of any other."""
    return mixture((10, family), (1, _MONOSPACED), (1, _SANS))


class Typeface(NamedTuple):
    """`strangers` are printed now and then and taught as no character. `stretch` and `tracking` are ranges."""

    family: Family
    characters: str
    lines: int
    strangers: str = _SYMBOLS
    stretch: tuple[float, float] = (0.65, 1.3)
    tracking: tuple[float, float] = (-3, 7)
    slant: float = 0.06
    wear: float = 1.0
    least_height: float = 12
    hidden_layers: tuple[int, ...] = (320, 160)


TYPEFACES = {
    "Digits": Typeface(
        with_slashed_zero(mixture((4, _MONOSPACED), (4, _SANS), (1, _SERIF), (2.5, _TILL)), 0.12),
        string.digits + _PUNCTUATION,
        24_000,
        strangers="ABCEFGHKLMNPRSTUVWXYZacdefhkmnprtuvwxy#$%&*=?@()<>€£",
        stretch=(0.58, 1.35),
        least_height=11,
        hidden_layers=(256, 128),
    ),
    "Computer": Typeface(
        with_slashed_zero(mixture((6, _MONOSPACED), (2.5, _TILL), (1, _SANS)), 0.15), _EVERYTHING, 12_000
    ),
    "Regular": Typeface(
        mixture((6, _SANS), (3, _SERIF), (1, _MONOSPACED)), _EVERYTHING, 12_000, stretch=(0.8, 1.2), tracking=(-2, 5)
    ),
    "OCRA": Typeface(
        _with_others(outlines(["OCRA.ttf", "OCRA.ttf", "OCRABold.ttf"])),
        _EVERYTHING,
        4500,
        stretch=(0.8, 1.2),
        hidden_layers=(192, 96),
    ),
    "OCRB": Typeface(
        _with_others(outlines(["OCRB.otf", "OCRBS.otf"])),
        _EVERYTHING,
        4500,
        stretch=(0.8, 1.2),
        hidden_layers=(192, 96),
    ),
    "DotMatrix": Typeface(
        # Coders and lasers print solid strokes too.
        mixture((6, dot_grids.dotted), (2, bitmaps(_COARSE, (0.6, 1.7), (0.65, 1.4))), (1, _SANS), (1, _MONOSPACED)),
        string.digits + string.ascii_uppercase + _PUNCTUATION + "'<#",
        12_000,
        strangers="@&%?*=>",
        stretch=(0.8, 1.15),
        tracking=(-2, 12),
        slant=0.09,
        wear=0.5,
        least_height=20,
    ),
    "MICR": Typeface(
        drawn.e13b,
        string.digits + "⑆⑇⑈⑉",
        4500,
        "",
        (0.8, 1.2),
        (-10, 3),
        wear=0.7,
        least_height=14,
        hidden_layers=(128, 64),
    ),
    "SevenSegment": Typeface(
        mixture((2, drawn.seven_segments), (1, _SEGMENTED)),
        string.digits + ".-/+:",
        3000,
        strangers="ACEFHLPU",
        slant=0.1,
        hidden_layers=(128, 64),
    ),
}
