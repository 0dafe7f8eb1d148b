"""An array of small structures that costs nothing until it is read."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar, overload

import numpy as np
import numpy.typing as npt

Record = TypeVar("Record")


class RecordArray(Sequence[Record]):
    """Points, boxes or other named tuples of numbers, held as the rows of one table.

    Making 5,000 Python objects would take longer than finding 5,000 blobs.
    """

    __slots__ = ("record", "table")

    def __init__(self, record: type[Record], table: npt.NDArray[Any]) -> None:
        self.record = record
        self.table = table

    def __len__(self) -> int:
        return len(self.table)

    @overload
    def __getitem__(self, index: int) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> "RecordArray[Record]": ...
    def __getitem__(self, index: int | slice) -> "Record | RecordArray[Record]":
        if isinstance(index, slice):
            return RecordArray(self.record, self.table[index])
        return self.record(*self.table[index].tolist())

    def __iter__(self) -> Iterator[Record]:
        return map(self.record, *self.table.T.tolist())

    def __array__(self, dtype: npt.DTypeLike | None = None, copy: bool | None = None) -> npt.NDArray[Any]:
        return np.array(self.table, dtype, copy=copy)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))
