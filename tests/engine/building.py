"""A short way to write projects in tests."""

import json
from pathlib import Path

from glyphwire.engine.catalog import Catalog
from glyphwire.engine.check import check_project
from glyphwire.engine.program import Program
from glyphwire.project.file import project_from_json

TOYS = Path(__file__).with_name("toy_filters.py")
CATALOG = Catalog(TOYS.parent, [TOYS.name], allow_code=True)


def node(filter_name, **inputs):
    """An input that starts with @ is a wire from that source; `inBox__x` is the field `inBox.x`."""
    return filter_name, inputs


def body(outputs=None, next=None, **nodes):
    wires = {f"outputs.{name}": source for name, source in (outputs or {}).items()}
    wires |= {f"next.{name}": source for name, source in (next or {}).items()}
    listed = {}
    for node_id, (filter_name, inputs) in nodes.items():
        listed[node_id] = {"filter": filter_name, "parameters": {}}
        for port, value in inputs.items():
            if port in ("formula", "types", "bypassed"):
                listed[node_id][port] = value
            elif isinstance(value, str) and value.startswith("@"):
                wires[f"{node_id}.{port.replace('__', '.')}"] = value[1:]
            else:
                listed[node_id]["parameters"][port] = value
    return {"nodes": listed, "wires": wires}


def graph(inputs=None, outputs=None, next=None, settings=None, **nodes):
    return {
        "inputs": {name: {"type": type_name} for name, type_name in (inputs or {}).items()},
        "outputs": {name: {} for name in outputs or ()},
        "body": body(outputs, next, **nodes),
        **(settings or {}),
    }


def project_text(main, extra=None, **graphs):
    return json.dumps({"format": 1, "graphs": {"Main": main, **graphs}, "user_filters": [str(TOYS)], **(extra or {})})


def project(main, extra=None, **graphs):
    return project_from_json(project_text(main, extra, **graphs))


def checked(main, extra=None, **graphs):
    return check_project(project(main, extra, **graphs), CATALOG)


def program(main, extra=None, **graphs):
    return Program(checked(main, extra, **graphs))


def output_types(loaded):
    return {port.name: str(port.type) for port in loaded.entry.spec.outputs}
