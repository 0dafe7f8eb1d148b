"""An evaluation as one HTML file, with the pictures of its mistakes inside it."""

import base64
from html import escape
from pathlib import Path

import cv2
from rapidfuzz.distance import Levenshtein

from glyphwire.teach.evaluation import Evaluation, LineResult
from glyphwire_filters.core import FilterError, to_uint8
from glyphwire_filters.io.access import write_file
from glyphwire_filters.io.pictures import encoded_image, load_image

_MISTAKES_SHOWN = 500
_PICTURE_WIDTH, _PICTURE_HEIGHT = 900, 300

_STYLE = """
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
body { max-width: 75em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse }
th, td { padding: .4em 1.2em .4em 0; border-bottom: 1px solid #8884; text-align: left }
img { display: block; max-width: min(32em, 40vw); min-height: 2em; object-fit: contain }
code { font-size: 1.2em; white-space: pre-wrap; overflow-wrap: anywhere }
mark { background: #f8c546; color: #000 }
small { opacity: .7 }
strong { color: #d33 }
"""


def write_report(evaluation: Evaluation, path: Path, title: str = "Evaluation") -> None:
    """Raises FilterError if the file cannot be written."""
    figures = "\n".join(f"<tr><th>{escape(name)}<td>{escape(text)}" for name, text in evaluation.summary())
    page = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{escape(title)}</title>
<style>{_STYLE}</style>
<h1>{escape(title)}</h1>
<table>{figures}</table>
<h2>Mistakes</h2>
{_mistakes(evaluation)}
</html>
"""
    write_file(path, page.encode("utf-8", "replace"))


def _mistakes(evaluation: Evaluation) -> str:
    mistakes = evaluation.mistakes
    if not mistakes:
        return "<p>Every line was read exactly.</p>"
    rows = "\n".join(_row(result, *evaluation.compared(result)) for result in mistakes[:_MISTAKES_SHOWN])
    rest = f"<p>The first {_MISTAKES_SHOWN} of {len(mistakes)}.</p>" if len(mistakes) > _MISTAKES_SHOWN else ""
    return f"{rest}<table><tr><th>Picture<th>Truth, and what was read<th>Verdict<th>Score\n{rows}</table>"


def _row(result: LineResult, read: str, truth: str) -> str:
    marked_truth = marked_read = ""
    for part in Levenshtein.opcodes(truth, read):
        mark = "{}" if part.tag == "equal" else "<mark>{}</mark>"
        marked_truth += mark.format(escape(truth[part.src_start : part.src_end]))
        marked_read += mark.format(escape(read[part.dest_start : part.dest_end]))
    verdict = "<strong>wrongly accepted</strong>" if result.accepted else escape(result.error or "refused")
    source = ", ".join(filter(None, (result.label.file.name, result.label.place)))
    return (
        f"<tr><td>{_picture(result.label.file)}<small>{escape(source)}</small>"
        f"<td><code>{marked_truth}</code><br>{f'<code>{marked_read}</code>' if read else '<small>nothing</small>'}"
        f"<td>{verdict}<td>{'' if result.score is None else f'{result.score:.3f}'}"
    )


def _picture(file: Path) -> str:
    try:
        image = to_uint8(load_image(file))
    except FilterError:
        return ""  # The row's verdict says why.
    height, width = image.shape[:2]
    if (scale := min(_PICTURE_WIDTH / width, _PICTURE_HEIGHT / height)) < 1:
        size = (max(1, round(width * scale)), max(1, round(height * scale)))
        image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    jpeg = encoded_image(image, ".jpg")
    return f'<img alt="" src="data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}">'
