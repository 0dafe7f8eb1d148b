"""The title, icon and colour of each group of filters."""

from typing import NamedTuple

from glyphwire.project.model import FORMULA, GraphKind, Project
from glyphwire_filters.core.reference import category_help
from glyphwire_filters.core.spec import NodeSpec

GRAPH_ICONS = {GraphKind.STEP: "macro", GraphKind.VARIANT: "variant", GraphKind.TASK: "loop"}


class Style(NamedTuple):
    icon: str = "filter"
    hue: int | None = None


STYLES = {  # In the toolbox's order, which follows a picture through a project.
    "io": Style("file", 55),
    "sources": Style("camera", 55),
    "image": Style("image", 38),
    "transform": Style("transform", 38),
    "region": Style("region", 140),
    "geometry": Style("geometry", 262),
    "locate": Style("locate", 262),
    "measure": Style("measure", 262),
    "ocr": Style("ocr", 14),
    "readers": Style("ocr", 14),
    "displays": Style("ocr", 14),
    "chinese": Style("ocr", 14),
    "pages": Style("file", 14),
    "tables": Style("table", 14),
    "codes": Style("barcode", 14),
    "learning": Style("learning", 340),
    "text": Style("text", 305),
    "language": Style("text", 305),
    "data": Style("data", 208),
    "loops": Style("loop", 184),
    "draw": Style("brush", 80),
    "macrofilters": Style("macro", 228),
    "user": Style("code", 168),
}
_OWN_TITLES = {"macrofilters": "Macrofilters", "user": "User filters"}


def category_title(category: str) -> str:
    return _OWN_TITLES.get(category) or category_help(category)[0]


def style_of(spec: NodeSpec, project: Project) -> Style:
    style = STYLES.get(spec.category, Style())
    if spec.name in project.graphs:
        return style._replace(icon=GRAPH_ICONS[project.graphs[spec.name].kind])
    return style._replace(icon="formula") if spec.name == FORMULA else style
