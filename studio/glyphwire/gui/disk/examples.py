"""The example projects that come with the product."""

import re
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtGui import QTextDocumentFragment

from glyphwire.gui.settings import examples_folder
from glyphwire.project.examples import copy_example, example_files
from glyphwire.project.file import read_project

_FIRST = ("read_number", "count_parts", "id_card")  # The ones to learn from.


@dataclass(frozen=True)
class Example:
    file: Path
    title: str
    summary: str
    picture: Path | None

    def own_copy(self) -> Path:
        """The user's copy, which is made the first time. Raises OSError."""
        folder = examples_folder() / self.file.parent.name
        if not (folder / self.file.name).exists():
            copy_example(self.file, folder)
        return folder / self.file.name


def shipped_examples() -> list[Example]:
    return list(map(_example, sorted(example_files(), key=lambda file: (*_FIRST, file.stem).index(file.stem))))


def _example(file: Path) -> Example:
    readme, samples = file.with_name("README.md"), read_project(file).samples
    paragraphs = readme.read_text(encoding="utf-8").split("\n\n") if readme.exists() else []
    first = next((" ".join(text.split()) for text in paragraphs if not text.startswith("#")), "")
    summary = re.split(r"(?<=\.) ", QTextDocumentFragment.fromMarkdown(first).toPlainText())[0]
    return Example(
        file, file.stem.replace("_", " ").capitalize(), summary, file.parent / samples[0].file if samples else None
    )
