import cv2
import pytest

from glyphwire import NodeError, ProjectError
from glyphwire.engine.check import wire_refusal
from glyphwire.project.model import Address, Place
from tests.engine.building import checked, graph, node, output_types, program

BOX = {"x": 0, "y": 0, "width": 2, "height": 3}


@pytest.mark.parametrize(
    ("step", "port", "inputs", "result_type", "result"),
    [
        (node("Half", inValue="@inputs.a"), "outReal", {"Integer": 3}, "Real", 1.5),
        (node("Surface", inRectangle="@inputs.a"), "outReal", {"BoxArray": [BOX]}, "RealArray", [6]),
        (node("Plus", inA="@inputs.a"), "outInteger", {"Integer?": None}, "Integer?", None),
        (node("Plus", inA="@inputs.a"), "outInteger", {"Integer?Array": [1, None]}, "Integer?Array", [2, None]),
        (node("Plus", inA="@inputs.a"), "outInteger", {"IntegerArrayArray": [[1], []]}, "IntegerArrayArray", [[2], []]),
        (
            node("Plus", inA="@inputs.a", inB="@inputs.b"),
            "outInteger",
            {"IntegerArrayArray": [[1, 2], [3]], "Integer?Array": [10, None]},
            "IntegerArray?Array",
            [[11, 12], None],
        ),
        (node("Divide", inA="@inputs.a", inB=4), "outRemainder", {"IntegerArray": [5, 7]}, "IntegerArray", [1, 3]),
        (node("Divide", inA="@inputs.a", inB=4), "outRemainder", {"IntegerArray": []}, "IntegerArray", []),
        (node("Total", inValues="@inputs.a"), "outInteger", {"Integer?Array": [1, None]}, "Integer?", None),
        (node("Total", inValues="@inputs.a"), "outInteger", {"Integer?Array": [1, 2]}, "Integer?", 3),
        (node("Negated", inValue="@inputs.a"), "outString", {"IntegerArray": [1]}, "StringArray", ["whole -1"]),
        (node("Negated", inValue="@inputs.a"), "outString", {"Integer?Array": [1]}, "String?Array", ["single -1"]),
        (node("AutoOrGiven", inValue=None), "outString", {}, "String", "auto"),
        (node("AutoOrGiven", inValue="@inputs.a"), "outString", {"Integer?": None}, "String?", None),
        (node("Or", inValue="@inputs.a", inDefault=0), "outValue", {"Integer?": None}, "Integer", 0),
        (node("Or", inValue="@inputs.a", inDefault=0.5), "outValue", {"Integer?": 2}, "Real", 2.0),
        (
            node("Or", inValue="@inputs.a", inDefault=0),
            "outValue",
            {"Integer?Array": [None, 4]},
            "IntegerArray",
            [0, 4],
        ),
        (node("Or", inValue="@inputs.a", inDefault=[]), "outValue", {"IntegerArray?": None}, "IntegerArray", []),
        (
            node("Pick", inCondition="@inputs.a", inA="@inputs.b", inB="@inputs.b"),
            "outValue",
            {"BoolArray": [True, False], "IntegerArray": [1, 2]},
            "IntegerArray",
            [1, 2],
        ),
        (node("Square", inSide="@inputs.a"), "outBox.width", {"Integer?Array": [4, None]}, "Integer?Array", [4, None]),
        (
            node("Surface", inRectangle={"centre": [0, 0], "width": 1, "height": 5}, inRectangle__width="@inputs.a"),
            "outReal",
            {"IntegerArray": [2, 3]},
            "RealArray",
            [10, 15],
        ),
        (node("Plus", inA="@inputs.a", bypassed=True), "outInteger", {"IntegerArray": [5]}, "IntegerArray", [5]),
        (node("Square", inSide="@inputs.a", bypassed=True), "outBox", {"Integer": 5}, "Box?", None),
    ],
)
def test_the_kind_of_wire_follows_from_the_types(step, port, inputs, result_type, result):
    loaded = program(graph(dict(zip("ab", inputs, strict=False)), {"result": f"step.{port}"}, step=step))
    assert output_types(loaded) == {"result": result_type}
    assert loaded.run(**dict(zip("ab", inputs.values(), strict=False))) == {"result": result}


def test_the_innermost_array_of_a_filter_that_allows_it_shares_the_cores(monkeypatch):
    monkeypatch.setattr(cv2, "getNumThreads", lambda: 2)
    step = node("FreeCores", inValue="@inputs.a")
    loaded = program(graph({"a": "Integer?ArrayArray"}, {"b": "step.outString"}, step=step))
    assert loaded.run(a=[[1, None, 3], [4]])["b"] == [["1: 1", None, "3: 1"], ["4: 2"]]


def test_a_skipped_node_keeps_nothing_of_the_picture_before():
    even = node("EvenOnly", inValue="@inputs.a")
    loaded = program(
        graph({"a": "Integer"}, {"b": "add.outInteger"}, even=even, add=node("Plus", inA="@even.outInteger"))
    )
    assert [loaded.run(a=a)["b"] for a in (2, 3)] == [3, None]


@pytest.mark.parametrize(
    ("step", "a", "message"),
    [
        (node("Divide", inA=1, inB="@inputs.a"), [1, 0], r"Main: step.inB: it cannot be 0 \(element \[1\]\)"),
        (node("Plus", inA=1, inB="@inputs.a"), [5000], "step.inB: 5000 is out of range"),
        (node("Plus", inA="@inputs.a", inB="@three.outIntegers"), [1], "have 1 and 3 elements"),
        (node("Inverse", inValue="@inputs.a"), [0], r"ZeroDivisionError.*toy_filters.py, line \d+: return 1 / value"),
    ],
)
def test_an_error_names_the_node_the_port_and_the_cause(step, a, message):
    with pytest.raises(NodeError, match=message):
        program(graph({"a": "IntegerArray"}, step=step, three=node("UpTo", inCount=3))).run(a=a)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (node("Pluss"), "step: there is no filter called 'Pluss' (did you mean Plus?)"),
        (node("Plus"), "step.inA: it needs a wire or a value"),
        (node("Plus", inA="x"), 'step.inA: expected Integer, got "x"'),
        (node("Plus", inA=1, inB=5000), "step.inB: 5000 is out of range"),
        (node("Plus", inA=1, inC=1), "step.inC: there is no such input"),
        (node("Plus", inA="@inputs.text"), "step.inA: it takes Integer, but the wire carries String"),
        (node("Plus", inA="@inputs.text.size"), "step.inA: String has no field 'size'"),
        (node("Plus", inA="@inputs.other"), "step.inA: inputs has no output 'other'"),
        (node("Plus", inA="@nowhere.out"), "step.inA: its wire comes from nowhere.out"),
        (node("Plus", inA="@step.outInteger"), "step: it is on a cycle"),
        (node("Shaded", inShade="grey"), "step.inShade: expected Shade"),
        (node("Surface", inRectangle__width="@inputs.number"), "wire its field centre too"),
        (node("Or", inValue=1, inDefault=1, types={"T": "Thing"}), "there is no type called 'Thing'"),
        (node("Main"), "cannot be recursive"),
    ],
)
def test_a_project_with_a_problem_is_refused(step, message):
    with pytest.raises(ProjectError) as refusal:
        program(graph({"text": "String", "number": "Integer"}, step=step))
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("values", "message"),
    [({}, "needs a value for its input 'a'"), ({"a": "1"}, "a: expected Integer"), ({"a": 1, "c": 1}, "no input")],
)
def test_a_wrong_call_is_refused(values, message):
    with pytest.raises(ProjectError, match=message):
        program(graph({"a": "Integer"}, {"b": "inputs.a"})).run(**values)


@pytest.mark.parametrize(
    ("source", "target", "reason"),
    [
        ("second.outInteger", "half.inValue", None),
        ("half.outReal", "first.inA", "inA: it takes Integer, but the wire carries Real"),
        ("second.outInteger", "first.inA", "that would make a cycle: second depends on first"),
        ("inputs.text", "pick.inB", "inB: it takes Integer, but the wire carries String"),
        ("inputs.text", "pick.inA", None),
    ],
)
def test_a_wire_is_refused_with_the_reason(source, target, reason):
    nodes = {"first": node("Plus"), "second": node("Plus", inA="@first.outInteger"), "half": node("Half")}
    project = checked(graph({"text": "String"}, pick=node("Pick", inA="@first.outInteger"), **nodes))
    assert wire_refusal(project, Place(), Address.parse(source), Address.parse(target)) == reason


def test_arrays_that_nest_without_end_are_refused_at_the_first_node_too_deep():
    nodes = {f"n{at}": node("CreateUniformArray", inValue=f"@n{at - 1}.outArray" if at else 1) for at in range(200)}
    first = checked(graph(**nodes)).problems[0]
    assert (first.node, first.cause) == ("n16", "arrays and conditions nest at most 16 deep")
