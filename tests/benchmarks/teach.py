"""What Teach reaches from 10, 50 and 200 examples, on pictures that it never saw. It takes minutes.

python -m tests.benchmarks.teach LABELS_TO_LEARN_FROM LABELS_TO_JUDGE_ON
"""

import random
import sys
import tempfile
import time
from pathlib import Path

import glyphwire
from glyphwire.teach import teach
from glyphwire.teach.evaluation import evaluate
from glyphwire.teach.labels import read_labels
from glyphwire_filters.core import shipped


def report(title, project, labels):
    found = evaluate(glyphwire.load(project), labels, ignore_case=True, ignore_spaces=True)
    verdicts = f"accepts {found.accepted} of {len(labels)}, {found.wrong_accepts} wrongly"
    print(f"{title}: CER {found.cer:.2%}, {verdicts}, {found.ms:.1f} ms", flush=True)


def main(to_learn_from, to_judge_on):
    report("untaught", shipped("projects/read_line/read_line.gwproj"), to_judge_on)
    for count in sorted({min(count, len(to_learn_from)) for count in (10, 50, 200)}):
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            taught = teach(random.Random(1).sample(to_learn_from, count), Path(folder, "taught.gwproj"))
            report(
                f"{count} examples, {time.perf_counter() - start:.0f} s, {taught.reader}", taught.project, to_judge_on
            )


if __name__ == "__main__":
    main(*map(read_labels, sys.argv[1:]))
