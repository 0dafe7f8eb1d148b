from itertools import combinations

import pytest

from glyphwire import ProjectError
from glyphwire.engine.check import check_project
from glyphwire.engine.program import Program
from glyphwire.project.arrange import USUAL_SIZE, arranged
from glyphwire.project.clipboard import copy_nodes, paste_nodes
from glyphwire.project.edits import connect, move_nodes, pin_port, remove_nodes, rename_node, set_comment
from glyphwire.project.macrofilters import extract_step, remove_graph, rename_graph
from glyphwire.project.model import Address, Comment, Place, Terminal
from glyphwire.project.terminals import Side, move_terminal_up, remove_terminal, rename_terminal, set_terminal
from tests.engine.building import CATALOG, graph, node, project

MAIN = Place()
at = Address.parse
PROJECT = project(
    graph(
        {"a": "Integer"},
        {"b": "last.y"},
        first=node("Inner", x=3),
        middle=node("Plus", inA="@first.y", inB="@inputs.a"),
        last=node("Inner", x="@middle.outInteger"),
    ),
    {"samples": [{"file": "a.png", "expected": {"b": 4}}]},
    Inner=graph({"x": "Integer"}, {"y": "inputs.x"}),
)


def test_callers_follow_a_renamed_input():
    renamed = rename_terminal(PROJECT, "Inner", Side.INPUTS, "x", "count")
    assert renamed.body(MAIN).wires["last.count"] == "middle.outInteger"
    assert renamed.body(MAIN).nodes["first"].parameters == {"count": 3}
    assert renamed.body(Place("Inner")).wires == {"outputs.y": "inputs.count"}


def test_recorded_results_follow_a_renamed_output():
    assert rename_terminal(PROJECT, "Main", Side.OUTPUTS, "b", "c").samples[0].expected == {"c": 4}


def test_wires_go_with_what_they_join():
    assert remove_nodes(PROJECT, MAIN, ["middle", "inputs"]).body(MAIN).wires == {"outputs.b": "last.y"}
    assert set(remove_terminal(PROJECT, "Inner", Side.OUTPUTS, "y").body(MAIN).wires) == {"middle.inB", "last.x"}


def test_a_wire_to_a_field_replaces_the_wire_to_the_whole_but_not_to_another_field():
    wired = connect(PROJECT, MAIN, at("inputs.a"), at("last.x.width"))
    wired = connect(wired, MAIN, at("inputs.a"), at("last.x.height"))
    assert {target for target in wired.body(MAIN).wires if "last" in target} == {"last.x.width", "last.x.height"}


def test_pasted_nodes_are_wired_to_each_other_only():
    pasted, new_ids = paste_nodes(PROJECT, MAIN, copy_nodes(PROJECT, MAIN, ["first", "middle"]), (50, 60))
    assert new_ids == ["first_2", "middle_2"]
    assert pasted.body(MAIN).wires == {**PROJECT.body(MAIN).wires, "middle_2.inA": "first_2.y"}


@pytest.mark.parametrize(("step", "added", "result"), [(1, set(), 1), (5, {"Inner_2", "Outer_2"}, 5)])
def test_a_pasted_macrofilter_keeps_its_own_logic_beside_another_of_its_name(step, added, result):
    def adding(number):
        inner = graph({}, {"y": "add.outInteger"}, add=node("Plus", inA=0, inB=number))
        outer = graph({}, {"y": "inner.y"}, inner=node("Inner"))
        return project(graph({}, {"y": "call.y"}, call=node("Outer")), Inner=inner, Outer=outer)

    pasted, (new_id,) = paste_nodes(adding(1), MAIN, copy_nodes(adding(step), MAIN, ["call"]), (0, 0))
    assert pasted.graphs.keys() - adding(1).graphs.keys() == added
    pasted = connect(pasted, MAIN, at(f"{new_id}.y"), at("outputs.y"))
    assert Program(check_project(pasted, CATALOG)).run() == {"y": result}


def test_a_pasted_comment_keeps_its_place_around_its_nodes():
    framed = set_comment(move_nodes(PROJECT, MAIN, {"first": (30, 50)}), MAIN, "note", Comment("why", 10, 10, 99, 99))
    layout = paste_nodes(framed, MAIN, copy_nodes(framed, MAIN, ["first"], ["note"]), (500, 0))[0].body(MAIN).layout
    assert layout.comments == {"note": Comment("why", 10, 10, 99, 99), "note_2": Comment("why", 500, 0, 99, 99)}
    assert layout.positions["first_2"] == (520, 40)


def test_pins_follow_their_nodes():
    pinned = pin_port(pin_port(PROJECT, MAIN, at("first.y")), MAIN, at("last.y"))
    assert remove_nodes(rename_node(pinned, MAIN, "first", "start"), MAIN, ["last"]).body(MAIN).layout.pins == (
        "start.y",
    )


def test_another_order_of_ports_is_another_project():
    two = set_terminal(PROJECT, "Main", Side.OUTPUTS, "c", Terminal())
    moved = move_terminal_up(two, "Main", Side.OUTPUTS, "c")
    assert list(moved.graphs["Main"].outputs) == ["c", "b"] and moved != two
    assert move_terminal_up(moved, "Main", Side.OUTPUTS, "b") == two == move_terminal_up(two, "Main", Side.OUTPUTS, "b")


def test_calls_follow_a_renamed_macrofilter():
    assert rename_graph(PROJECT, "Inner", "Part").body(MAIN).nodes["last"].filter == "Part"


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda: rename_node(PROJECT, MAIN, "first", "a.b"), "cannot be a name"),
        (lambda: rename_node(PROJECT, MAIN, "first", "outputs"), "is taken"),
        (lambda: rename_graph(PROJECT, "Inner", "LoadImage"), "is taken"),
        (lambda: remove_graph(PROJECT, "Inner"), "is used by the node first"),
        (lambda: set_terminal(PROJECT, "", Side.GLOBALS, "a", Terminal("Integer", 1)), "is taken"),
        (lambda: extract_step(PROJECT, MAIN, ["first", "last"], "Part", str), "middle must be selected too"),
        (lambda: paste_nodes(PROJECT, MAIN, "[1]", (0, 0)), "not a project"),
    ],
)
def test_a_refused_edit_gives_its_reason(edit, reason):
    with pytest.raises(ProjectError, match=reason):
        edit()


def test_arranged_nodes_do_not_overlap_and_wires_run_to_the_right():
    positions = arranged(PROJECT.body(MAIN))
    assert all(positions[source.node][0] < positions[target.node][0] for source, target in PROJECT.body(MAIN).links())
    for (x0, y0), (x1, y1) in combinations(positions.values(), 2):
        assert abs(x0 - x1) >= USUAL_SIZE[0] or abs(y0 - y1) >= USUAL_SIZE[1]
