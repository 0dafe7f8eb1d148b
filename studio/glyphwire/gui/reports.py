"""What a run says about a node, in the words that the canvas, the property panel and the lists all use."""

from glyphwire.gui.session import Session
from glyphwire.project.errors import Problem
from glyphwire.project.model import INPUTS


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{seconds * 1000:.{0 if seconds >= 0.01 else 1 if seconds >= 0.001 else 2}f} ms"


def problem_text(problem: Problem) -> str:
    """Without its graph and node, for where those are plain to see."""
    return f"{problem.port}: {problem.cause}" if problem.port else problem.cause


def node_problems(session: Session, node: str) -> list[Problem]:
    """What checking found; failing that, the error of the latest run."""
    checked = session.checked_body.nodes.get(node)
    found = [*(checked.problems if checked else ())]
    found += (found for found in session.checked.graph_problems if found.node == node and _is_here(session, found))
    error = session.results.errors.get(node) if session.results else None
    if found or error is None:
        return found
    if (error.problem.place, error.problem.node) == (session.place, node) or node == INPUTS:
        return [error.problem]
    return [Problem(str(error.problem), session.place, node)]  # It happened inside this macrofilter.


def _is_here(session: Session, problem: Problem) -> bool:
    return problem.place is None or problem.place.graph == session.place.graph


def why_no_value(session: Session, node: str) -> str:
    results, spec = session.results, session.spec(node)
    if node == INPUTS and session.sample is None and not session.trail.calls:
        return "Drop a picture on the window"
    if results is None or node not in results.not_run:
        return "done" if results and node in results.seconds else ""
    return "waits for Run (F5)" if spec and spec.has_effects else "waits for its inputs"
