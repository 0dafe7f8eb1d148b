"""The pictures of a batch: files, folders, pages, video frames and cameras, as one stream."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from glyphwire_filters.core import FilterError, Image
from glyphwire_filters.io.pictures import count_pages, load_image, picture_files
from glyphwire_filters.sources.frames import frames_of, is_frame_source


@dataclass(frozen=True, eq=False)
class Picture:
    """A file that is decoded when it is needed, unless it is a frame that has its `image` already."""

    source: str
    page: int | None = None
    image: Image | None = None
    expected: Mapping[str, Any] | None = None
    error: str | None = None  # Why a video or a camera gave no more frames.
    copy: Path | None = None  # Where the file's bytes are on a machine that cannot reach `source`.

    @property
    def file(self) -> Path:
        return self.copy or Path(self.source)

    def load(self) -> Image:
        if self.error:
            raise FilterError(self.error)
        try:
            return load_image(self.file, self.page) if self.image is None else self.image
        except FilterError as error:
            raise FilterError(error.cause.replace(str(self.file), self.source)) from None


def files_of(sources: Iterable[str]) -> list[str]:
    """Each source, with a folder replaced by the pictures in it."""
    return [str(file) for source in sources for file in (picture_files(source) if Path(source).is_dir() else [source])]


def may_have_pages(source: str) -> bool:
    return source.lower().endswith((".tif", ".tiff", ".pdf")) or is_frame_source(source)


def pictures_of(source: str, expected: Mapping[str, Any] | None = None) -> Iterator[Picture]:
    """One for a plain picture; else one for each page or frame. A broken file still gives one, which fails to load."""
    if is_frame_source(source):
        yield from _frames(source, expected)
        return
    try:
        pages = count_pages(source) if may_have_pages(source) else 1
    except FilterError:
        pages = 1
    for page in range(1, pages + 1) if pages > 1 else [None]:
        yield Picture(source, page, expected=expected)


def _frames(source: str, expected: Mapping[str, Any] | None) -> Iterator[Picture]:
    page = 0
    try:
        for page, frame in enumerate(frames_of(source), 1):
            yield Picture(source, page, frame, expected)
    except FilterError as error:
        yield Picture(source, page + 1 if page else None, error=error.cause)
