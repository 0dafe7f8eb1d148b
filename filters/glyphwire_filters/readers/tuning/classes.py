"""Cuts the network's classifier down from 18,710 classes to those that the user's print may need.

The Latin letters and common signs stay although no example shows them. A reader that knew only the examples'
characters would have to take any other for one of those, and would be sure of it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from glyphwire_filters.readers.network.graph import NetworkGraph

_ALWAYS_KEPT = {"", *map(chr, range(0x20, 0x7F)), *map(chr, range(0xA1, 0x180)), *"€Ωμ"}
_OPEN_SCRIPT = 20  # So many other characters seen only once mean a script, such as Chinese, of which most is unseen.


def with_classes_for(graph: NetworkGraph, texts: Sequence[str], upper_case: bool) -> NetworkGraph:
    """With `upper_case`, a small letter's class stands for the capital, as labels in capitals want it.

    If no text has a space, the space stands for nothing.
    """
    counts = Counter("".join(texts))
    keeps_all = sum(count == 1 and name not in _ALWAYS_KEPT for name, count in counts.items()) >= _OPEN_SCRIPT
    kept = [at for at, name in enumerate(graph.characters) if keeps_all or name in _ALWAYS_KEPT or name in counts]
    characters = [graph.characters[at] for at in kept]
    new = sorted(counts.keys() - set(characters))
    weights = dict(graph.weights)
    for name in graph.classifier_weights:
        columns = weights[name][..., kept]
        average = columns[..., 1:].mean(axis=-1, keepdims=True)
        weights[name] = np.concatenate([columns, *[average] * len(new)], axis=-1)
    if " " not in counts:
        characters[characters.index(" ")] = ""
    if upper_case:
        characters = [name.upper() if len(name.upper()) == 1 and name not in counts else name for name in characters]
    return replace(graph, weights=weights, characters=(*characters, *new))
