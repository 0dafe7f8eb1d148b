"""Character errors with and without correction on generated worn prose: `python -m tests.benchmarks.language`.

It needs the fonts in resources/fonts/Chinese.md, and Tesseract with eng and chi_sim.
"""

import unicodedata

import cv2
import numpy as np
from PIL import ImageFont

from glyphwire_filters.chinese.read import read_text_chinese
from glyphwire_filters.language.correction import correct_reading
from glyphwire_filters.ocr.error_rates import character_error_rate
from glyphwire_filters.ocr.extraction import extract_text
from glyphwire_filters.ocr.fonts import OcrFont
from glyphwire_filters.ocr.recognition import read_text
from glyphwire_filters.readers.read_deep import read_text_deep
from glyphwire_filters.readers.read_tesseract import TesseractPageMode, read_text_tesseract
from glyphwire_filters.region.thresholds import threshold_to_region
from glyphwire_filters.transform.whole import resize_image
from resources.scripts.fonts.faces import font_path
from resources.scripts.samples.chinese_text import ink_of

ENGLISH = """The harbour was clear of ice by the middle of April
Small boats brought coal, flour and letters to the island
Nobody could recall a colder winter or a longer one
Please close the lid before the liquid starts to boil
If the signal fails, call the office and wait for advice
All visitors must sign the book at the main entrance
The committee will publish its final report in October
Several million people still live without clean water
Local farmers sell their produce directly to schools
It is difficult to follow the old road after heavy rain
The library holds a valuable collection of early maps
Each invoice lists 12 items and a total of 305 dollars""".splitlines()
CHINESE = """这次考试的分数将在下个星期三上午公布
港口的冰在四月中旬才完全融化，船只陆续到达。
请在液体沸腾之前盖好盖子，并且关闭电源。
如果信号中断，请立即通知值班人员等待处理。
所有来访者必须在正门登记姓名和联系方式。
委员会计划于10月发表最后的调查报告。
世界上仍有数百万人缺乏清洁的饮用水。
当地农民把新鲜蔬菜直接卖给附近的学校。
大雨过后，那条古老的山路变得很难辨认。
图书馆收藏了一批珍贵的早期地图和手稿。
新型PLC控制器的价格比去年下降了12.5%。
孩子们围着爷爷，听他讲述年轻时候的故事。""".splitlines()
LATIN_FONTS = (("NimbusRoman-Regular.otf", 0), ("PTF55F.ttf", 0), ("Lato-Regular.ttf", 0))
CHINESE_FONTS = (("NotoSerifCJK-Regular.ttc", 2), ("NotoSansCJK-DemiLight.ttc", 2), ("ukai.ttc", 0))


def worn_lines(lines, fonts, sizes, seed=0):
    """Each line in each font, small, soft and noisy."""
    random = np.random.default_rng(seed)
    for file, number in fonts:
        font = ImageFont.truetype(font_path(file), 48, number)
        for line in lines:
            zoom = random.uniform(*sizes) / 48
            ink = cv2.resize(ink_of([line], font)[16:-16], None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
            grey = 225 - 190 * cv2.GaussianBlur(ink, (0, 0), 0.65) + random.normal(0, 9, ink.shape)
            yield grey.clip(0, 255).astype(np.uint8), line


def classic_english(image):
    return read_text(extract_text(image).characters, OcrFont.REGULAR_AZAZ09)


def classic_chinese(image):
    return read_text_chinese([threshold_to_region(resize_image(image, scale=2).image)])


def tesseract(language):
    return lambda image: read_text_tesseract(image, language=language, page_mode=TesseractPageMode.LINE)


def error_rate(texts, truths):
    texts, truths = (unicodedata.normalize("NFKC", "".join(each)) for each in (texts, truths))
    return character_error_rate(texts, truths, ignore_spaces=True).rate


def main():
    for language, lines, classic, code in (
        ("English", worn_lines(ENGLISH, LATIN_FONTS, (11, 17)), classic_english, "eng"),
        ("English, tiny", worn_lines(ENGLISH, LATIN_FONTS, (7, 10)), classic_english, "eng"),
        ("Chinese, tiny", worn_lines(CHINESE, CHINESE_FONTS, (8, 11)), classic_chinese, "chi_sim"),
        ("Chinese", worn_lines(CHINESE, CHINESE_FONTS, (12, 17)), classic_chinese, "chi_sim"),
    ):
        images, truths = zip(*lines, strict=True)
        for name, read in (("classic", classic), ("deep", read_text_deep), ("Tesseract", tesseract(code))):
            readings = [read(image).reading for image in images]
            before = error_rate([reading.text for reading in readings], truths)
            after = error_rate([correct_reading(reading).text for reading in readings], truths)
            print(f"{language:14} {name:10} CER {before:6.2%} as read, {after:6.2%} corrected")


if __name__ == "__main__":
    main()
