"""Filters that give one item an iteration, and end their Task when there are no more."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import count as count_from
from itertools import islice
from pathlib import Path
from typing import Annotated, Generic, NamedTuple, TypeVar

from glyphwire_filters.core import File, FilterError, Hint, Image, LoopEnded, MaybeNil, Memory, Range, filter
from glyphwire_filters.io.folders import files_in
from glyphwire_filters.io.pictures import PICTURE_SUFFIXES, count_pages, load_image

T = TypeVar("T")

_Folder = Annotated[File, Hint.FOLDER]
_Names = Annotated[str, "Such as `*.csv` or `lot_??.*`; case does not matter."]
_Iteration = Annotated[int, "0 in the first iteration."]


@filter("EnumerateIntegers", keywords=("for", "loop", "repeat", "range", "counter"), output="value")
def enumerate_integers(
    start: int = 0,
    count: Annotated[int | None, Range(0, 10**15), Hint.MAIN, "Auto: until the loop is stopped."] = 10,
    step: int = 1,
) -> Iterator[int]:
    """Repeat a number of times, counting."""
    yield from islice(count_from(start, step), count)


class EnumerateElementsOutputs(NamedTuple, Generic[T]):
    element: T
    iteration: _Iteration


@filter("EnumerateElements", keywords=("for each", "loop", "array", "iterate"))
def enumerate_elements(array: Sequence[T]) -> Iterator[EnumerateElementsOutputs]:
    """Repeat for each element of an array."""
    for index, element in enumerate(array):
        yield EnumerateElementsOutputs(element, index)


class EnumerateFilesOutputs(NamedTuple):
    file: File
    name: Annotated[str, "Without its folder and suffix."]
    iteration: _Iteration


@filter("EnumerateFiles", keywords=("folder", "directory", "for each", "loop", "list"), reads_files=True)
def enumerate_files(folder: _Folder, names: _Names = "*", subfolders: bool = False) -> Iterator[EnumerateFilesOutputs]:
    """Repeat for each file of a folder, by name, with `2` before `10`. Hidden files are left out."""
    for index, path in enumerate(_named(files_in(folder, subfolders), names)):
        yield EnumerateFilesOutputs(path, path.stem, index)


class EnumerateImagesOutputs(NamedTuple):
    image: Image
    file: File
    name: Annotated[str, "Without its folder and suffix."]
    page: Annotated[int, "1 for a file's first page, or its only one."]


@filter(
    "EnumerateImages",
    keywords=("folder", "directory", "pictures", "for each", "loop", "batch"),
    reads_files=True,
    loops=True,
    picture_source=True,
)
def enumerate_images(
    folder: _Folder, names: _Names = "*", subfolders: bool = False, *, memory: Memory
) -> EnumerateImagesOutputs:
    """Repeat for each picture of a folder, and for each page of a file that has several."""
    # Not a generator function, which its first broken picture would end.
    if not memory:
        files = _named(files_in(folder, subfolders), names)
        pictures = [path for path in files if path.suffix.lower() in PICTURE_SUFFIXES]
        if not pictures:
            raise FilterError(f"there is no picture named {names} in {folder}", "folder")
        memory["ahead"] = [(path, 1) for path in reversed(pictures)]
    if not memory["ahead"]:
        raise LoopEnded
    path, page = memory["ahead"].pop()
    if page == 1:
        memory["ahead"] += [(path, later) for later in range(count_pages(path), 1, -1)]
    return EnumerateImagesOutputs(load_image(path, page), path, path.stem, page)


@filter("LoopWhile", keywords=("repeat", "until", "break", "stop", "condition"), loops=True)
def loop_while(condition: Annotated[MaybeNil[bool], "Nil also ends the loop."]) -> None:
    """Repeat while a condition holds. The iteration in which it does not is dropped."""
    if not condition:
        raise LoopEnded


def _named(files: Sequence[Path], names: str) -> list[Path]:
    return [path for path in files if fnmatchcase(path.name.casefold(), names.casefold())]
