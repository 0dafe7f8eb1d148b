"""What a node shows of the latest run: its result, its time or its error."""

from PySide6.QtGui import QImage

from glyphwire.gui.canvas.looks import NodeLook, NodeStatus, Same
from glyphwire.gui.preview.figures import is_array, is_picture
from glyphwire.gui.preview.summary import thumbnail, value_text
from glyphwire.gui.reports import duration, node_problems, problem_text, why_no_value
from glyphwire.gui.session import Session
from glyphwire.project.model import OUTPUTS, Address


def node_status(session: Session, look: NodeLook) -> NodeStatus:
    results, problems, is_late = session.results, node_problems(session, look.node), session.lateness.is_late

    def text_at(address: Address | None) -> str:
        return value_text(results.value(address)) if results and address and results.has(address) else ""

    text, seconds = text_at(look.result), results.seconds.get(look.node) if results else None
    has_picture = bool(text and look.has_thumbnail)
    return NodeStatus(
        text=text or why_no_value(session, look.node),
        time="" if seconds is None or look.bypassed else duration(seconds),
        error=problem_text(problems[0]) if problems else "",
        faulty_ports=frozenset(problem.port for problem in problems),
        arrivals=tuple(text_at(port.address) for port in look.inputs) if look.node == OUTPUTS else (),
        has_value=bool(text),
        stale=is_late,
        running=(is_late or session.runner.paused) and session.runner.active_node == (session.place, look.node),
        picture=Same(session.value(look.result)) if has_picture and look.result else None,
    )


def node_thumbnail(session: Session, look: NodeLook, width: int, height: int) -> QImage | None:
    results = session.results
    if not (results and look.result and results.has(look.result)):
        return None
    value, picture = results.value(look.result), results.picture(look.result)
    if is_array(picture) and is_array(value) and len(picture) == len(value) > 0:  # Each element has its own picture.
        value, picture = value[0], picture[0]
    return thumbnail(value, picture if is_picture(picture) else None, width, height)
