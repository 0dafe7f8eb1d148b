"""A formula against the same expression in Python itself and in simpleeval: `python -m tests.benchmarks.formula`."""

import timeit
from functools import partial

from simpleeval import EvalWithCompoundTypes

from glyphwire.engine.formula import formula_spec
from glyphwire_filters.core import Box
from glyphwire_filters.core.types import ArrayOf, Scalar

VALUES = {"year": 2021, "x": 2.5, "box": Box(1, 2, 30, 40), "text": "LOT 4711", "areas": list(range(10_000))}
TYPES = {name: ArrayOf(Scalar(int)) if name == "areas" else Scalar(type(value)) for name, value in VALUES.items()}
EXPRESSIONS = {  # Formula → Python, where that differs.
    "year + 1": None,
    "2012 < year <= 2030 and x > 1": None,
    "box.width * box.height / 2 if x > 0 else 0": None,
    "text == 'LOT 4711'": None,
    "text[4:] + '-A'": None,
    "text.startswith('LOT')": None,
    "round(x * 3, 1)": None,
    "year in [2020, 2021, 2022]": None,
    "areas * 2 + 1": "[area * 2 + 1 for area in areas]",
}


def microseconds(function):
    count = max(3, int(0.01 / timeit.timeit(function, number=1)))
    return min(timeit.repeat(function, number=count, repeat=7)) / count * 1e6


def main():
    peer = EvalWithCompoundTypes(names=VALUES, functions={"round": round})
    print(f"{'µs':44}{'formula':>9}{'Python':>9}{'simpleeval':>12}{'its ratio':>11}{'to compile':>12}")
    for text, python in EXPRESSIONS.items():
        python, build = python or text, partial(formula_spec, TYPES, {"out": text})
        ours = microseconds(partial(build().call, *VALUES.values()))
        bare = microseconds(partial(eval(f"lambda {', '.join(VALUES)}: {python}"), *VALUES.values()))
        theirs = microseconds(partial(peer.eval, python, peer.parse(python)))
        print(f"{text:44}{ours:9.2f}{bare:9.2f}{theirs:12.2f}{theirs / ours:11.1f}{microseconds(build):12.0f}")


if __name__ == "__main__":
    main()
