"""The pictures being labelled. Each text is saved as it is entered, and never into a file that the user made."""

from dataclasses import replace
from itertools import count
from pathlib import Path

from glyphwire.project.errors import ProjectError
from glyphwire.teach.labels import Label, read_labels, write_labels
from glyphwire_filters.core import FilterError, Image, Rectangle
from glyphwire_filters.io.pictures import load_image, picture_files
from glyphwire_filters.readers.field import TextField

_OWN_ENDING = ".typed.csv"


class Draft:
    """From a folder of pictures or a table of labels. Texts typed for the same source earlier are taken up again."""

    def __init__(self, source: Path) -> None:
        source = source.absolute()
        given = read_labels(source) if source.is_file() or any(source.glob("*.gt.txt")) else []
        self.box: Rectangle | None = None
        self.file = _own_file(source)
        self._labels = {label.file: label for label in (read_labels(self.file) if self.file.exists() else given)}
        try:
            found = [label.file for label in given] or picture_files(source)
        except FilterError as error:
            raise ProjectError(error.cause) from None
        self.pictures = list(dict.fromkeys([*found, *self._labels]))
        if not self.pictures:
            raise ProjectError(f"there are no pictures in {source}")

    @property
    def labels(self) -> list[Label]:
        """Known by their pictures' names, since rows mean nothing on the screen."""
        return [replace(self._labels[picture], place="") for picture in self.pictures if picture in self._labels]

    def text_of(self, picture: Path) -> str | None:
        return self._labels[picture].text if picture in self._labels else None

    def set_text(self, picture: Path, text: str) -> None:
        """An empty text leaves the picture out. Raises OSError, but keeps the text, if it cannot be saved."""
        if (text := text.strip()) == (self.text_of(picture) or ""):
            return
        old = self._labels.pop(picture, Label(picture, text))
        if text:
            self._labels[picture] = replace(old, text=text)
        if self._labels:
            write_labels(self.file, self.labels)
        else:
            self.file.unlink(missing_ok=True)


def line_of(picture: Path, box: Rectangle | None) -> Image:
    return TextField.of(load_image(picture), box, None).image


def _own_file(source: Path) -> Path:
    """A table that was changed after texts were typed for it starts a new file."""
    if source.name.endswith(_OWN_ENDING):
        return source
    if source.is_dir():
        return source / f"labels{_OWN_ENDING}"
    names = (source.with_name(f"{source.stem}{f'-{number}' * (number > 1)}{_OWN_ENDING}") for number in count(1))
    return next(file for file in names if not file.exists() or file.stat().st_mtime >= source.stat().st_mtime)
