"""The studio's store of node results, bounded in bytes."""

import gc
import sys
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from glyphwire.engine.scope import FileStamps, are_current

_SAMPLED_ELEMENTS = 64


@dataclass
class Kept:
    """A node's outputs. Its readers' keys hold `token`, so they are found again only while this result is."""

    values: Sequence[Any]
    files: FileStamps = field(default_factory=dict)
    seconds: float = 0.0
    token: object = field(default_factory=object)


class ResultCache:
    """When it is full, what was used longest ago goes."""

    def __init__(self, byte_limit: int) -> None:
        self._byte_limit = byte_limit
        self._entries: OrderedDict[Hashable, tuple[Kept, int]] = OrderedDict()
        self.bytes_held = 0

    def get(self, key: Hashable) -> Kept | None:
        if key not in self._entries:
            return None
        self._entries.move_to_end(key)
        kept = self._entries[key][0]
        return kept if are_current(kept.files) else None

    def put(self, key: Hashable, kept: Kept) -> None:
        self.bytes_held -= self._entries.pop(key, (None, 0))[1]
        size = _bytes_in([key, kept.values], set())
        self._entries[key] = kept, size
        self.bytes_held += size
        while self.bytes_held > self._byte_limit and len(self._entries) > 1:
            self.bytes_held -= self._entries.popitem(last=False)[1][1]


def _bytes_in(value: Any, seen: set[int], depth: int = 0) -> int:
    """Roughly what holding a value keeps alive. A crop keeps its whole picture."""
    if id(value) in seen or depth > 8 or isinstance(value, type | ModuleType | FunctionType):
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return _bytes_in(value.base, seen, depth) if isinstance(value.base, np.ndarray) else value.nbytes
    parts = value if isinstance(value, list | tuple) else gc.get_referents(value)
    sample = parts[:: len(parts) // _SAMPLED_ELEMENTS + 1]
    sizes = [_bytes_in(part, seen, depth + 1) for part in sample]
    # What the parts share was counted with the first, and is not multiplied.
    rest = sum(sizes[1:]) * (len(parts) - 1) // max(1, len(sample) - 1)
    return sys.getsizeof(value) + sum(sizes[:1]) + rest
