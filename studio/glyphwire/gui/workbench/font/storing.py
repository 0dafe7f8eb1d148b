"""Finds the model that a reader uses, and gives the reader a new one."""

import re
from itertools import count
from pathlib import Path

from glyphwire.gui.preview.figures import first_of
from glyphwire.gui.session import Session
from glyphwire.project import edits
from glyphwire.project.model import Address
from glyphwire_filters.core import FilterError
from glyphwire_filters.io.access import write_file
from glyphwire_filters.ocr.fonts import OcrFont, chosen_model
from glyphwire_filters.ocr.model import OcrModel

FILE_PORT, MODEL_PORT = "inModelFile", "inOcrModel"
_SUFFIX = ".gwmodel"


def _file_of(session: Session, node: str) -> str | None:
    file = session.body.nodes[node].parameters.get(FILE_PORT)
    return file if isinstance(file, str) and file else None


def own_model(session: Session, node: str) -> OcrModel | None:
    """None if the reader uses a shipped font. Raises FilterError if its own cannot be had."""
    if isinstance(wired := first_of(session.value(Address(node, MODEL_PORT))), OcrModel):
        return wired
    if Address(node, MODEL_PORT) in session.checked_body.wires:
        raise FilterError(f"the wire to {MODEL_PORT} has brought no model yet")
    file = first_of(session.value(Address(node, FILE_PORT))) or _file_of(session, node)
    return chosen_model(OcrFont.DIGITS, None, session.folder / file) if file else None


def use_model(session: Session, node: str, model: OcrModel) -> Path:
    """Each training gets a new file, so that Undo brings the earlier font back. Raises FilterError.

    Other readers that shared the node's font go on sharing it.
    """
    earlier = _file_of(session, node)
    stem = re.sub(r"_\d+$", "", Path(earlier).stem) if earlier else f"{node}_font"
    names = (f"{stem}_{number}{_SUFFIX}" if number > 1 else stem + _SUFFIX for number in count(1))
    path = next(path for name in names if not (path := session.folder / name).exists())
    write_file(path, model.to_bytes())
    project, readers = session.project, [(session.place, node)]
    for port in (MODEL_PORT, FILE_PORT):
        project = edits.disconnect(project, session.place, Address(node, port))
    for place in project.places() if earlier else ():
        nodes = project.body(place).nodes
        readers += [(place, other) for other in nodes if nodes[other].parameters.get(FILE_PORT) == earlier]
    for place, reader in readers:
        project = edits.set_parameter(project, place, reader, FILE_PORT, session.stored_path(path))
    session.apply(project, "Use Trained Font")
    return path
