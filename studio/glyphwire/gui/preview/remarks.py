"""Says why a port has no value."""

from typing import NamedTuple

from glyphwire.engine.results import Results
from glyphwire.gui.preview.frames import feeders, value_at
from glyphwire.project.model import Address
from glyphwire_filters.core.reading import REFUSED


class Remark(NamedTuple):
    title: str
    text: str
    role: str = "muted"


def why_nothing(results: Results, address: Address) -> Remark:
    """Follows the wires back to the node that is the cause."""
    is_nil = results.has(address)
    node = results.body.wires.get(address, address).node
    if is_nil and address.port in results.body.nodes[address.node].input_types and address not in results.body.wires:
        return Remark("Auto", "This input is left for the filter to choose.")
    while node not in results.errors and not (node in results.body.nodes and results.body.nodes[node].problems):
        empty = (source for source in feeders(results, node) if results.has(source) == is_nil)
        if (source := next((source for source in empty if value_at(results, source) is None), None)) is None:
            break
        node = source.node
    checked = results.body.nodes.get(node)
    if error := results.errors.get(node):
        port = f".{error.problem.port}" if error.problem.port else ""
        text = f"{node}{port}: {error.problem.cause}" if error.problem.node == node else str(error)
        return Remark("Error" if node == address.node else "Not run", text, "error")
    if checked and checked.problems:
        problem = checked.problems[0]
        return Remark("Not ready", f"{node}{f'.{problem.port}' if problem.port else ''}: {problem.cause}", "warning")
    if is_nil:
        given = (value_at(results, Address(node, port)) for port in (checked.input_types if checked else ()))
        if any(isinstance(text, str) and REFUSED in text for text in given):
            return Remark("Nil", f"The text given to {node} has a character that the reader refused.", "warning")
        skipped = "" if node == address.node else ", so the nodes after it were skipped"
        return Remark("Nil", f"{node} found nothing{skipped}. That is no error.", "warning")
    if checked and checked.spec and checked.spec.has_effects:
        return Remark("Not run", f"{node} changes things outside the project, so only the Run command runs it.")
    if checked and checked.node is None:
        return Remark("No picture", "Add sample pictures in the filmstrip, or drop one on the window.")
    return Remark("Not run", f"{node} has not run yet.")
