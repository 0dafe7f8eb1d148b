"""Makes the samples of the example chinese_text. It needs the fonts in resources/fonts/Chinese.md."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from resources.scripts.fonts.faces import font_path
from resources.scripts.samples.print_scenes import paper, save_photo

PAGE = (
    "设备使用说明",
    "一、开机前请检查电源和镜头是否连接好。",
    "二、工作温度为5至40℃，电压为220V。",
    "三、每次测量以后，仪器都会保存结果。",
    "如果发现故障，请立即停止使用。",
)


def ink_of(lines: Sequence[str], font: ImageFont.FreeTypeFont) -> np.ndarray:
    """From 0 to 1, with a margin of half a character."""
    size = round(font.size)
    sheet = Image.new("L", (round(max(map(font.getlength, lines))) + size, round(size * (1.6 * len(lines) + 0.4))))
    for row, line in enumerate(lines):
        ImageDraw.Draw(sheet).text((size / 2, size * (1 + 1.6 * row)), line, 255, font, anchor="lm")
    return np.asarray(sheet, np.float32) / 255


def main() -> None:
    random = np.random.default_rng(0)
    for name, lines, file, number, size, ink, ground, tilt in (  # None of these weights or styles is trained on.
        ("page", PAGE, "NotoSerifCJK-SemiBold.ttc", 2, 28, 35, 230, 4),
        ("mixed", ["好的相机（型号XK350）能识别川、小、儿等字。"], "NotoSansCJK-Medium.ttc", 2, 26, 45, 220, 1),
        ("sign", ["紧急出口"], "LXGWWenKai-Bold.ttf", 0, 44, 235, 60, 1),
    ):
        cover = ink_of(lines, ImageFont.truetype(font_path(file), size, number))
        sheet = paper(*cover.shape[::-1], ground, random)
        save_photo(sheet + cover * (ink - sheet), "chinese_text", name, random, tilt)


if __name__ == "__main__":
    main()
