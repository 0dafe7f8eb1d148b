import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from glyphwire import NodeError, ProjectError
from glyphwire.engine.batch import rows_for
from glyphwire.engine.errors import Stopped
from glyphwire.engine.program import Program
from tests.engine.building import body, checked, graph, node, output_types, program

TASK = {"kind": "task"}
SUM = {"registers": {"sum": {"type": "Integer", "value": 0}}}
RUNNING_SUM = graph(
    {"a": "Integer?"},
    {"b": "add.outInteger"},
    {"sum": "add.outInteger"},
    SUM,
    add=node("Plus", inA="@previous.sum", inB="@inputs.a"),
)


def calling(callee, input_type="Integer", extra=None, outputs=("b",)):
    main = graph({"a": input_type}, {name: f"call.{name}" for name in outputs}, call=node("Callee", a="@inputs.a"))
    return program(main, extra, Callee=callee)


def test_a_step_runs_in_array_mode_and_sees_global_parameters():
    step = graph({"a": "Integer"}, {"b": "add.outInteger"}, add=node("Plus", inA="@inputs.a", inB="@globals.Stride"))
    loaded = calling(step, "IntegerArray", {"globals": {"Stride": {"type": "Integer", "value": 10}}})
    assert loaded.run(a=[1, 2]) == {"b": [11, 12]}
    assert loaded.run(a=[1], Stride=5) == {"b": [6]}
    assert loaded.run(a=[1]) == {"b": [11]}


def test_a_global_that_the_caller_changes_in_place_is_seen_to_change():
    nodes = {
        "count": node("ArraySize", inArray="@globals.Lots"),
        "mean": node("ImageStatistics", inImage="@globals.Gold"),
    }
    parameters = {"Lots": {"type": "StringArray", "value": []}, "Gold": {"type": "Image?"}}
    loaded = program(graph({}, {"count": "count.outSize", "mean": "mean.outMean"}, **nodes), {"globals": parameters})
    lots, gold = ["A"], np.zeros((4, 4), np.uint8)
    assert loaded.run(Lots=lots, Gold=gold) == {"count": 1, "mean": 0}
    lots.append("B")
    gold += 7
    assert loaded.run(Lots=lots, Gold=gold) == {"count": 2, "mean": 7}


def test_an_error_inside_names_the_way_there():
    step = graph({"a": "Integer"}, {"b": "cut.outQuotient"}, cut=node("Divide", inA=1, inB="@inputs.a"))
    with pytest.raises(NodeError, match=r"Callee: cut.inB: it cannot be 0 \(called by call\[1\]\)"):
        calling(step, "IntegerArray").run(a=[1, 0])


@pytest.mark.parametrize(
    ("selector", "case", "chosen", "other"),
    [
        ("Bool", "true", True, False),
        ("Integer", "7", 7, 8),
        ("String", "Nil", "Nil", "x"),
        ("Shade", "dark", "dark", "light"),
        ("Box?", "Nil", None, (0, 0, 1, 1)),
    ],
)
def test_a_variant_runs_one_branch(selector, case, chosen, other):
    cases = {case: body({"b": "add.outInteger"}, add=node("Plus", inA=1))}
    otherwise = node("Half", inValue=1)
    variant = graph({"a": selector}, {"b": "half.outReal"}, None, {"kind": "variant", "cases": cases}, half=otherwise)
    loaded = calling(variant, selector)
    assert output_types(loaded) == {"b": "Real"}
    assert [loaded.run(a=a)["b"] for a in (chosen, other)] == [2, 0.5]


@pytest.mark.parametrize(
    ("cases", "result_type", "on_false"), [(["true"], "Bool?", None), (["true", "false"], "Bool", False)]
)
def test_a_branch_that_gives_nothing_makes_the_output_conditional(cases, result_type, on_false):
    settings = {"kind": "variant", "outputs": {"b": {}}, "cases": {case: body({"b": "inputs.a"}) for case in cases}}
    loaded = calling(graph({"a": "Bool"}, settings=settings), "Bool")
    assert output_types(loaded) == {"b": result_type}
    assert loaded.run(a=False) == {"b": on_false}


def test_a_task_repeats_until_its_generator_ends_and_starts_afresh_each_call():
    task = graph(
        {"a": "Integer?"},
        {"b": "add.outInteger", "all": "seen.outIntegers"},
        {"sum": "add.outInteger"},
        TASK | SUM,
        count=node("Count", inUntil="@inputs.a"),
        add=node("Plus", inA="@previous.sum", inB="@count.outInteger"),
        seen=node("Gather", inValue="@count.outInteger"),
    )
    results = calling(task, "Integer?Array", outputs=("b", "all")).run(a=[4, 3, 0, None])
    assert results == {"b": [6, 3, None, None], "all": [[0, 1, 2, 3], [0, 1, 2], None, None]}


def test_a_task_can_catch_an_error_of_its_body():
    cut = node("Divide", inA=6, inB="@inputs.a")
    task = graph({"a": "Integer"}, {"b": "cut.outQuotient"}, None, TASK | {"catches_errors": True}, cut=cut)
    loaded = calling(task, outputs=("b", "error"))
    assert loaded.run(a=2) == {"b": 3, "error": None}
    assert loaded.run(a=0) == {"b": None, "error": "Callee: cut.inB: it cannot be 0"}


@pytest.mark.parametrize("build", [program, lambda step: calling(step, "Integer?")])
def test_a_register_carries_state_from_run_to_run_and_keeps_it_on_nil(build):
    loaded = build(RUNNING_SUM)
    assert loaded.keeps_state
    assert [loaded.run(a=a)["b"] for a in (1, 2, None, 4)] == [1, 3, None, 7]
    loaded.reset()
    assert loaded.run(a=1) == {"b": 1}


def test_threads_that_share_a_program_with_state_take_turns():
    loaded = program(RUNNING_SUM)
    with ThreadPoolExecutor(4) as pool:
        sums = list(pool.map(lambda _: loaded.run(a=1)["b"], range(2000)))
    assert sorted(sums) == list(range(1, 2001))


def test_a_generator_in_main_gives_a_row_an_iteration_and_an_error_costs_one():
    cut = node("Divide", inA=2, inB="@count.outInteger")
    loaded = program(graph({}, {"b": "cut.outQuotient"}, count=node("Count", inUntil=3), cut=cut))
    rows = [(row.page, row.status, row.outputs) for row in rows_for(loaded, None)]
    assert rows == [(1, "error", {}), (2, "ok", {"b": 2}), (3, "ok", {"b": 1})]


def test_a_loop_can_be_stopped():
    endless = graph({"a": "Integer"}, {"b": "count.outInteger"}, None, TASK, count=node("Count", inUntil="@inputs.a"))
    stop = threading.Event()
    threading.Timer(0.05, stop.set).start()
    with pytest.raises(Stopped):
        list(rows_for(calling(endless), None, {"a": 10**15}, stop))


def test_recursion_is_refused_but_only_where_it_is_used():
    project = checked(graph(), A=graph(call=node("B")), B=graph(call=node("A")))
    assert Program(project).run() == {}
    with pytest.raises(ProjectError, match="cannot be recursive"):
        Program(project, "A")


def test_what_does_not_depend_on_the_picture_is_worked_out_again_only_when_its_file_changes(tmp_path):
    note = tmp_path / "note.txt"
    note.write_text("first")
    reader = graph({}, {"b": "read.outString"}, read=node("ReadNote", inFile=str(note)))
    loaded = program(
        graph({}, {"b": "call.b", "now": "tick.outInteger"}, call=node("Read"), tick=node("Tick")), Read=reader
    )
    first, second = loaded.run(), loaded.run()
    assert first["b"] is second["b"]
    assert first["now"] != second["now"]
    note.write_text("changed")
    assert loaded.run()["b"] == "changed"


@pytest.mark.parametrize(
    ("nodes", "source"),
    [
        ({"load": node("LoadImage", inFile="a.png")}, "load"),
        ({"load": node("LoadImage", inFile="a.png"), "camera": node("GrabImage_Camera")}, "camera"),
        ({"load": node("LoadImage", inFile="a.png"), "other": node("LoadImage", inFile="b.png")}, None),
        ({"load": node("LoadImage", inFile="@inputs.files")}, None),
        ({"load": node("LoadImage", inFile="@name.outString"), "name": node("ReadNote", inFile="a.txt")}, None),
    ],
)
def test_a_given_picture_stands_in_only_for_the_one_source_of_main(nodes, source):
    project = checked(graph({"files": "FileArray"}, **nodes), Other=graph({"files": "FileArray"}, **nodes))
    assert [Program(project, entry).entry.source_node for entry in ("Main", "Other")] == [source, None]
