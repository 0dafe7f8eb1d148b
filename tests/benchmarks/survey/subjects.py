"""What is timed: a filter with its inputs, or an example with a picture."""

import json
from functools import cached_property

import numpy as np

import glyphwire
from glyphwire_filters import load_image, save_image, save_object
from glyphwire_filters.core import Memory, shipped
from glyphwire_filters.core.registry import filter_names, find_filter, find_public
from glyphwire_filters.core.spec import REQUIRED
from glyphwire_filters.core.types import FILE, IMAGE, Variable, definite, element_type
from glyphwire_filters.core.values import to_json
from tests.benchmarks.survey.arguments import arguments_for, settled
from tests.engine.building import graph, node

EXAMPLES = "examples"
NEEDS_HARDWARE = {"GrabImage_Camera"}


def categories():
    """The category of each filter and example, by name."""
    examples = {folder.name: EXAMPLES for folder in sorted(shipped("projects").iterdir()) if folder.is_dir()}
    specs = sorted(map(find_filter, filter_names()), key=lambda spec: spec.category)
    return {spec.name: spec.category for spec in specs} | examples


class Example:
    node = None  # No one node is the subject, so an edit is another picture.

    def __init__(self, name, inputs):
        self.name, self.inputs = name, inputs
        self.project_file = shipped(f"projects/{name}/{name}.gwproj")

    @cached_property
    def picture(self):
        sample = glyphwire.load(self.project_file).checked.project.samples[0]
        return self.inputs.renewed(load_image(self.project_file.parent / sample.file))

    def picture_file(self, number=0):
        """Uncompressed, so that little of an interface's time is decoding."""
        save_image(self.picture, path := self.inputs.path(f"{self.name}_{number}.bmp"))
        return path


class Filter(Example):
    node = "subject"

    def __init__(self, name, inputs):
        if name in NEEDS_HARDWARE:
            raise LookupError("it needs a camera")
        self.name, self.inputs, self.spec = name, inputs, find_filter(name)
        self.arguments = dict(zip(self.spec.inputs, arguments_for(self.spec, inputs), strict=True))

    def call(self, function=None):
        """A call that is ready to be made, on pictures that no cache has seen. A generator gives its first item."""
        values = [value.copy() if isinstance(value, np.ndarray) else value for value in self.arguments.values()]
        if function:
            return lambda: function(
                **{port.parameter: value for port, value in zip(self.arguments, values, strict=True)}
            )
        if self.spec.keeps_state:
            return lambda: self.spec.call(*values, memory=Memory())
        public = find_public(getattr(self.spec.call, "__name__", "")) or self.spec.call
        return lambda: public(*values)

    @cached_property
    def picture(self):
        pictures = (value for port, value in self.arguments.items() if port.type == IMAGE and value.dtype == np.uint8)
        return next(pictures, np.zeros((8, 8), np.uint8))

    @cached_property
    def project_file(self):
        """The filter on the run's picture, with its other inputs from files.

        The first input passes a gate that depends on the picture and on `edit.inValue`. Without it, the engine would
        work out a filter that takes no picture only once, and the studio would have nothing to edit.
        """
        nodes, ports = {}, {}
        for port, value in self.arguments.items():
            if value is self.picture:
                ports[port.name] = "@inputs.image"
            elif port.type == FILE and value:
                ports[port.name] = str(value)
            elif port.default is REQUIRED or value is not port.default:
                save_object(value, path := self.inputs.path(f"{self.name}_{port.name}.gwdata"))
                types = {"T": str(self._type_of(port, value))}
                nodes[port.parameter] = node("LoadObject", inFile=str(path), types=types)
                ports[port.name] = f"@{port.parameter}.outObject"
        if first := next(iter(self.arguments), None):
            source = ports.get(first.name, to_json(first.default))
            types = {"T": str(self._type_of(first, self.arguments[first]))}
            if source is not None:
                nodes["gate"] = node(
                    "ChooseByPredicate", inCondition="@both.outResult", inIfTrue=source, inIfFalse=source, types=types
                )
                ports[first.name] = "@gate.outValue"
        if self.spec.takes_result_type:
            ports["types"] = {"T": "RealArray"}
        main = graph(
            {"image": "Image"},
            {"result": f"subject.{self.spec.outputs[0].name}"} if self.spec.outputs else {},
            no_picture=node("IsNil", inValue="@inputs.image"),
            edit=node("TestInRange", inValue=0),
            both=node("And", inA="@no_picture.outIsNil", inB="@edit.outIsInRange"),
            subject=node(self.name, **ports),
            **nodes,
        )
        (path := self.inputs.path(f"{self.name}.gwproj")).write_text(
            json.dumps({"format": 1, "graphs": {"Main": main}})
        )
        return path

    @staticmethod
    def _type_of(port, value):
        if isinstance(element_type(port.type), Variable) and not isinstance(value, float):
            element = value[0] if isinstance(value, list) else value
            if hasattr(element, "_fields"):
                return type(element).__name__ + "Array" * (element is not value)
            if isinstance(port.type, Variable):
                return "RealArray"
        return settled(definite(port.type))
