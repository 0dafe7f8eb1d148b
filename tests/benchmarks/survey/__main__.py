"""Times every filter and example through each interface, at the usual size and at ten times that, and ranks the gaps.

    python -m tests.benchmarks.survey [NAME or CATEGORY ...] [--through INTERFACE ...] [--record FILE]

The usual size is a picture of 1280 × 1024, a line of 12 characters, or an array or string of 1,000. Times are the least
of several runs, with OpenCV on one thread. The category `examples` holds the example projects.
"""

import argparse
import json
import tempfile
import time
import warnings
from collections import defaultdict
from itertools import product
from pathlib import Path

import cv2
from tqdm import tqdm

from tests.benchmarks.survey import report
from tests.benchmarks.survey.inputs import Inputs
from tests.benchmarks.survey.interfaces import INTERFACES
from tests.benchmarks.survey.subjects import EXAMPLES, Example, Filter, categories

SCALES = report.USUAL, report.TENFOLD


def parse_options(known):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help="filters, examples or categories; all if none is given")
    parser.add_argument("--through", nargs="*", choices=INTERFACES, default=list(INTERFACES))
    parser.add_argument("--scales", nargs="+", type=int, choices=SCALES, default=SCALES)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--record", type=Path, help="add the figures to this file, and skip those that it has")
    parser.add_argument("--seconds", type=float, default=float("inf"), help="start nothing after this time")
    parser.add_argument("--processor-time", action="store_true", help="for a machine that is doing other work")
    parser.add_argument("--worst", type=int, default=10, help="how many gaps of each kind to list")
    options = parser.parse_args()
    if unknown := set(options.names) - {*known, *known.values()}:
        parser.error(f"no such filter, example or category: {', '.join(unknown)}")
    return options


class Survey:
    def __init__(self, record):
        self.record, self.figures = record, defaultdict(lambda: defaultdict(dict))
        for line in record.read_text().splitlines() if record and record.exists() else ():
            name, scale, figures = json.loads(line)
            self.figures[name][scale] |= figures

    def note(self, name, scale, figures):
        self.figures[name][scale] |= figures
        if self.record:
            with self.record.open("a") as file:
                print(json.dumps([name, scale, figures]), file=file)

    def measure(self, kind, name, inputs, interface, clock):
        if (outcome := f"{interface} outcome") in self.figures[name][inputs.scale]:
            return
        self.note(name, inputs.scale, {outcome: "it was stopped"})
        try:
            self.note(name, inputs.scale, {**INTERFACES[interface](kind(name, inputs), clock), outcome: None})
        except Exception as error:
            self.note(name, inputs.scale, {outcome: f"{type(error).__name__}: {error}"[:200]})
        for file in inputs.folder.glob(f"*_{name}_*"):
            file.unlink()


def main():
    known = categories()
    options = parse_options(known)
    chosen = [name for name, category in known.items() if {name, category} & {*(options.names or [name])}]
    clock = time.process_time if options.processor_time else time.perf_counter
    survey, deadline = Survey(options.record), time.monotonic() + options.seconds
    cv2.setNumThreads(1)
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        sizes = [Inputs(scale, options.seed, folder) for scale in options.scales]
        # The studio comes last, since its window changes how the process collects garbage.
        cases = list(product([one for one in INTERFACES if one in options.through], chosen, sizes))
        for interface, name, inputs in tqdm(cases, disable=None, leave=False):
            if time.monotonic() > deadline:
                raise SystemExit("Out of time: with --record, the same command goes on from here.")
            survey.measure(Example if known[name] == EXAMPLES else Filter, name, inputs, interface, clock)
    report.print_report({name: survey.figures[name] for name in chosen}, options.worst)


if __name__ == "__main__":
    main()
