"""Random graphs give the same outputs however they are run or rearranged."""

import random

import pytest

from glyphwire import NodeError
from glyphwire.engine.check import check_project, wire_refusal
from glyphwire.engine.preview import Previewer, Request
from glyphwire.engine.program import Program
from glyphwire.project.clipboard import copy_nodes, paste_nodes
from glyphwire.project.edits import add_node, connect, new_node, rename_node, set_parameter
from glyphwire.project.file import project_from_json, project_to_json
from glyphwire.project.macrofilters import extract_step
from glyphwire.project.model import Address, Place
from glyphwire.project.order import downstream, upstream
from glyphwire.project.terminals import make_output
from tests.engine.building import CATALOG, graph, project

MAIN = Place()
FILTERS = ["Plus", "Plus", "EvenOnly", "UpTo", "Total", "Or", "Divide", "Square", "Half"]
SEEDS = range(40)


def random_project(generator):
    built = project(graph({"a": "Integer"}, settings={"inputs": {"a": {"type": "Integer", "value": 5}}}))
    sources = [Address("inputs", "a")]
    for _ in range(generator.randint(3, 10)):
        spec = CATALOG.find(generator.choice(FILTERS))
        built, node_id = add_node(built, MAIN, new_node(spec), (0, 0))
        for port in spec.inputs:
            number = generator.randint(0, 6)
            built = set_parameter(built, MAIN, node_id, port.name, [number] if spec.name == "Total" else number)
            source, target = generator.choice(sources), Address(node_id, port.name)
            if generator.random() < 0.8 and not wire_refusal(check_project(built, CATALOG), MAIN, source, target):
                wired = connect(built, MAIN, source, target)
                built = built if check_project(wired, CATALOG).problems else wired
        fields = ("width",) if spec.name == "Square" else ()
        sources += [Address(node_id, port.name, fields) for port in spec.outputs]
    for source in sources[1:]:
        built, _ = make_output(built, MAIN, source)
    return built


def outputs(built):
    try:
        return Program(check_project(built, CATALOG)).run()
    except NodeError:
        return "error"


@pytest.mark.parametrize("seed", SEEDS)
def test_cached_and_uncached(seed):
    generator, previewer = random.Random(seed), Previewer()
    built = random_project(generator)
    for _ in range(6):
        results = previewer.preview(Request(check_project(built, CATALOG)))
        names = built.graphs["Main"].outputs
        previewed = "error" if results.errors else {name: results.value(Address("outputs", name)) for name in names}
        assert previewed == outputs(built)
        node_id, node = generator.choice(list(built.body(MAIN).nodes.items()))
        port, old = generator.choice(list(node.parameters.items()))
        built = set_parameter(built, MAIN, node_id, port, old * 2 if isinstance(old, list) else generator.randint(0, 6))


@pytest.mark.parametrize("seed", SEEDS)
def test_saved_and_reloaded(seed):
    built = random_project(random.Random(seed))
    reloaded = project_from_json(project_to_json(built))
    assert reloaded == built
    assert outputs(reloaded) == outputs(built)


@pytest.mark.parametrize("seed", SEEDS)
def test_extracted_renamed_and_pasted(seed):
    generator = random.Random(seed)
    built = random_project(generator)
    body, checked = built.body(MAIN), check_project(built, CATALOG).bodies[MAIN]
    picked = generator.sample(list(body.nodes), 2)
    chosen = downstream(body, picked) & upstream(body, picked)
    changed, call = extract_step(built, MAIN, chosen, "Part", lambda source: str(checked.source_type(source)))
    assert changed.graphs["Part"].body.nodes.keys() == chosen
    assert outputs(rename_node(changed, MAIN, call, "renamed")) == outputs(built)

    pasted, new_ids = paste_nodes(built, MAIN, copy_nodes(changed, MAIN, [call]), (0, 0))
    assert pasted.graphs["Part"] == changed.graphs["Part"]
    assert [pasted.body(MAIN).nodes[node_id].filter for node_id in new_ids] == ["Part"]


def test_the_random_graphs_are_worth_testing():
    results = [outputs(random_project(random.Random(seed))) for seed in SEEDS]
    values = [value for result in results if result != "error" for value in result.values()]
    assert 0 < results.count("error") < len(results) / 2
    assert None in values
    assert any(isinstance(value, list) and value for value in values)
