"""A page as plain text, JSON or hOCR."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from glyphwire_filters.core import Box, File, FilterError, Hint, filter
from glyphwire_filters.core.values import to_json
from glyphwire_filters.io.access import write_file
from glyphwire_filters.pages.page import Page

_PageFile = Annotated[File, Hint.NEW_FILE, "A .txt, .json or .hocr file. An existing one is replaced."]
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class PageToTextOutputs(NamedTuple):
    text: Annotated[str, "A line for each line, and an empty one between blocks."]
    accepted: Annotated[bool, Hint.MAIN, "Whether there is text, and the reader vouches for all of it."]


@filter("PageToText", keywords=("plain", "string", "export", "document"))
def page_to_text(page: Page) -> PageToTextOutputs:
    """Give a page's text in reading order."""
    text = "\n\n".join("\n".join(line.text for line in block.lines) for block in page.blocks)
    return PageToTextOutputs(text, bool(text) and all(line.accepted for block in page.blocks for line in block.lines))


@filter("PageToJson", keywords=("boxes", "scores", "export", "document"), output="json")
def page_to_json(page: Page) -> str:
    """Give a page's blocks, lines and words as JSON, with their boxes and scores."""
    return json.dumps(to_json(page), ensure_ascii=False)


@filter("PageToHocr", keywords=("html", "xml", "export", "document"), output="hocr")
def page_to_hocr(page: Page) -> str:
    """Give a page as hOCR, the HTML format that other OCR and PDF tools read."""
    return _hocr([page])


@filter("SavePage", keywords=("export", "text", "json", "hocr", "document"), has_effects=True)
def save_page(page: Page, file: _PageFile) -> None:
    """Write a page to a file. Its suffix chooses the format."""
    save_pages([page], file)


@filter("SavePages", keywords=("export", "text", "json", "hocr", "document", "book"), has_effects=True)
def save_pages(pages: Sequence[Page], file: _PageFile) -> None:
    """Write several pages to one file: in text with a form feed between them, in JSON as the list `pages`."""
    match Path(file).suffix.lower():
        case ".txt":
            content = "\f".join(f"{page_to_text(page).text}\n" for page in pages)
        case ".json":
            content = json.dumps({"pages": to_json(pages)}, ensure_ascii=False)
        case ".hocr" | ".html":
            content = _hocr(pages)
        case _:
            raise FilterError(f"{file}: a page is saved as .txt, .json or .hocr", "file")
    write_file(file, content.encode())


def _hocr(pages: Sequence[Page]) -> str:
    root = Element("html", xmlns="http://www.w3.org/1999/xhtml")
    head, body = SubElement(root, "head"), SubElement(root, "body")
    SubElement(head, "title").text = "Recognised text"
    SubElement(head, "meta", {"http-equiv": "Content-Type", "content": "text/html; charset=utf-8"})
    SubElement(head, "meta", name="ocr-system", content="Glyphwire")
    SubElement(
        head, "meta", name="ocr-capabilities", content="ocr_page ocr_carea ocr_par ocr_line ocrx_word ocrp_wconf"
    )
    for number, page in enumerate(pages):
        sheet = _add(body, "div", "ocr_page", Box(0, 0, page.width, page.height), f"; ppageno {number}")
        for block in page.blocks:
            paragraph = _add(_add(sheet, "div", "ocr_carea", block.box), "p", "ocr_par", block.box)
            for line in block.lines:
                span = _add(paragraph, "span", "ocr_line", line.box)
                for word in line.words:
                    confidence = f"; x_wconf {int(100 * word.score)}"
                    _add(span, "span", "ocrx_word", word.box, confidence).text = _NOT_IN_XML.sub("", word.text)
    for number, element in enumerate(body.iterfind(".//*"), 1):
        element.set("id", f"{element.attrib['class'].split('_')[1]}_{number}")
    indent(root, " ")
    return f"<!DOCTYPE html>\n{tostring(root, 'unicode')}\n"


def _add(parent: Element, tag: str, kind: str, box: Box, more: str = "") -> Element:
    title = f"bbox {box.x} {box.y} {box.x + box.width} {box.y + box.height}{more}"
    element = SubElement(parent, tag, {"class": kind, "title": title})
    element.text = "\n"  # In HTML an empty one may not close itself.
    return element
