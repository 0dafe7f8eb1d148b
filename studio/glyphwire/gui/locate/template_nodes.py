"""A template is ordinary nodes: LoadReferenceImage feeds a maker (CreateEdgeModel), which feeds a locator."""

from glyphwire.gui.session import Session
from glyphwire.project import edits
from glyphwire.project.model import Address, Project
from glyphwire_filters.core import Mask

REGION_PORT = "inTemplateRegion"
_MAKERS = {"inEdgeModel": "CreateEdgeModel", "inGrayModel": "CreateGrayModel"}
_NODE_PITCH = 250


def model_input(session: Session, node: str) -> Address | None:
    """None for a node that is no locator."""
    spec = session.spec(node)
    ports = [port for port in _MAKERS if spec and spec.category == "locate" and spec.input(port)]
    return Address(node, ports[0]) if ports else None


def maker_of(session: Session, locator: str) -> str | None:
    return _feeder(session, model := model_input(session, locator), _MAKERS[model.port] if model else "")


def locator_for(session: Session, node: str) -> str | None:
    """The node itself or, for a maker, the first locator that it feeds."""
    if model_input(session, node):
        return node
    return next((other for other in session.body.nodes if maker_of(session, other) == node), None)


def with_template_picture(session: Session, locator: str, file: str) -> Project:
    """The locator's template comes from this file, and is yet to be drawn. Nodes that are missing are added."""
    project, place, model = session.project, session.place, model_input(session, locator)
    assert model
    x, y = session.body.layout.positions.get(locator, (0, 0))

    def add(name: str, output: str, target: Address, steps_left: int) -> str:
        nonlocal project
        spec = session.catalog.find(name)
        assert spec
        project, node = edits.add_node(project, place, edits.new_node(spec), (x - steps_left * _NODE_PITCH, y + 190))
        project = edits.connect(project, place, Address(node, output), target)
        return node

    maker = maker_of(session, locator) or add(_MAKERS[model.port], model.port.replace("in", "out", 1), model, 1)
    picture = Address(maker, "inImage")
    loader = _feeder(session, picture, "LoadReferenceImage") or add("LoadReferenceImage", "outImage", picture, 2)
    project = edits.set_parameter(project, place, loader, "inFile", file)
    return edits.set_parameter(project, place, maker, REGION_PORT, Mask())


def _feeder(session: Session, target: Address | None, filter_name: str) -> str | None:
    source = Address.parse(session.body.wires.get(str(target), "")).node
    node = session.body.nodes.get(source)
    return source if node and node.filter == filter_name else None
