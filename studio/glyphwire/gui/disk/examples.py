"""The example projects that come with the product."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtGui import QTextDocumentFragment

from glyphwire.gui.settings import examples_folder
from glyphwire.project.file import SUFFIX, read_project
from glyphwire_filters.core import shipped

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
            # File by file, since an install's folders may be read-only. The project comes last, and marks a whole copy.
            for file in sorted(filter(Path.is_file, self.file.parent.rglob("*")), key=self.file.__eq__):
                copy = folder / file.relative_to(self.file.parent)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
        return folder / self.file.name


def shipped_examples() -> list[Example]:
    files = sorted(
        shipped("projects").glob(f"*/*{SUFFIX}"), key=lambda file: ((*_FIRST, file.stem).index(file.stem), file)
    )
    return [_example(file) for file in files if file.stem == file.parent.name]


def _example(file: Path) -> Example:
    readme, samples = file.with_name("README.md"), read_project(file).samples
    paragraphs = readme.read_text(encoding="utf-8").split("\n\n") if readme.exists() else []
    first = next((" ".join(text.split()) for text in paragraphs if not text.startswith("#")), "")
    summary = re.split(r"(?<=\.) ", QTextDocumentFragment.fromMarkdown(first).toPlainText())[0]
    return Example(
        file, file.stem.replace("_", " ").capitalize(), summary, file.parent / samples[0].file if samples else None
    )
