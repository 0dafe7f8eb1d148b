"""Loops that find which runs touch each other."""

import numpy as np
import numpy.typing as npt

from glyphwire_filters.core.jit import compiled
from glyphwire_filters.core.region import Runs


@compiled
def label_runs(runs: Runs, diagonal: bool) -> tuple[npt.NDArray[np.int32], int]:
    """The blob of each run, and the number of blobs. Blobs are numbered in the order of their first pixels."""
    reach = 1 if diagonal else 0
    # Union-find in which a run's parent is always an earlier run, so that one pass can number the blobs.
    parent = np.empty(len(runs), np.int32)
    above = 0
    for run in range(len(runs)):
        y, start, end = runs[run, 0] - 1, runs[run, 1] - reach, runs[run, 2] + reach
        while runs[above, 0] < y or (runs[above, 0] == y and runs[above, 2] <= start):
            above += 1
        root, touching = run, above
        parent[run] = run
        while runs[touching, 0] == y and runs[touching, 1] < end:
            other = touching
            while parent[other] != other:
                parent[other] = parent[parent[other]]
                other = parent[other]
            parent[max(root, other)] = min(root, other)
            root = min(root, other)
            touching += 1
    count = 0
    for run in range(len(runs)):
        if parent[run] == run:
            parent[run] = count
            count += 1
        else:
            parent[run] = parent[parent[run]]
    return parent, count


@compiled
def group_runs(runs: Runs, labels: npt.NDArray[np.int32], count: int) -> tuple[Runs, npt.NDArray[np.int64]]:
    """The runs sorted by label, and where each label's runs start."""
    offsets = np.zeros(count + 2, np.int64)
    for label in labels:
        offsets[label + 2] += 1
    for label in range(count):
        offsets[label + 2] += offsets[label + 1]
    grouped = np.empty(runs.shape, np.int32)
    for run in range(len(runs)):
        place = offsets[labels[run] + 1]
        offsets[labels[run] + 1] = place + 1
        grouped[place, 0], grouped[place, 1], grouped[place, 2] = runs[run, 0], runs[run, 1], runs[run, 2]
    return grouped, offsets[: count + 1]


@compiled
def blob_counts(runs: Runs, offsets: npt.NDArray[np.int64]) -> npt.NDArray[np.int64]:
    counts = np.empty(len(offsets) - 1, np.int64)
    for region in range(len(counts)):
        counts[region] = label_runs(runs[offsets[region] : offsets[region + 1]], True)[1]
    return counts
