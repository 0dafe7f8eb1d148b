"""What the engine adds to calling the filters directly: python -m tests.benchmarks.engine"""

import tempfile
import time
import timeit
from pathlib import Path

import glyphwire
from tests.engine.building import CATALOG, graph, node, program, project_text

plus = CATALOG.find("Plus").call


def seconds(work):
    return min(timeit.repeat(work, number=3, repeat=7)) / 3


def chain(length, input_type="Integer"):
    sources = ["inputs.a", *(f"n{index}.outInteger" for index in range(length))]
    nodes = {f"n{index}": node("Plus", inA=f"@{sources[index]}", inB=1) for index in range(length)}
    return graph({"a": input_type}, {"b": sources[-1]}, **nodes)


def direct_chain(value, length):
    for _ in range(length):
        value = plus(value, 1)
    return value


def overheads():
    direct = seconds(lambda: direct_chain(0, 1000))
    for name, input_type in (("a node", "Integer"), ("a node on a conditional wire", "Integer?")):
        loaded = program(chain(1000, input_type))
        assert loaded.run(a=0)["b"] == 1000
        print(f"{name}: {(seconds(lambda: loaded.run(a=0)) - direct) * 1e3:.2f} µs added (at most 3)")  # noqa: B023

    values = list(range(100_000))
    loaded = program(chain(10, "IntegerArray"))
    direct = seconds(lambda: [[plus(value, 1) for value in values] for _ in range(10)])
    print(f"an array element: {seconds(lambda: loaded.run(a=values)) - direct:.2f} µs added (at most 1)")

    loaded = program(chain(1))
    print(f"a whole run of one node: {seconds(lambda: [loaded.run(a=0) for _ in range(1000)]) * 1e3:.1f} µs")

    main = graph({"a": "IntegerArray"}, {"b": "call.b"}, call=node("Step", a="@inputs.a"))
    loaded = program(main, Step=chain(1))
    print(f"a call of a macrofilter: {seconds(lambda: loaded.run(a=values[:1000])) * 1e3:.1f} µs")


def long_chains():
    with tempfile.TemporaryDirectory() as folder:
        for length in (1250, 2500, 5000, 10_000, 20_000):
            path = Path(folder, "chain.gwproj")
            path.write_text(project_text(chain(length)))
            start = time.perf_counter()
            assert glyphwire.load(path, allow_code=True).run(a=0)["b"] == length
            taken = time.perf_counter() - start
            print(f"{length:6} nodes load, check and run in {taken:.2f} s: {taken / length * 1e6:.0f} µs a node")


if __name__ == "__main__":
    overheads()
    long_chains()
