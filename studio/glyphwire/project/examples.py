"""The example projects that come with the product."""

import shutil
from pathlib import Path

from glyphwire_filters.core import shipped


def example_files() -> list[Path]:
    return sorted(shipped("projects").glob("*/*.gwproj"))


def copy_example(project: Path, folder: Path) -> None:
    """With everything beside it, file by file, so that the copy can be edited even if the install is read-only.

    The project's own file comes last, and so marks a whole copy. Raises OSError.
    """
    for file in sorted(filter(Path.is_file, project.parent.rglob("*")), key=lambda file: file == project):
        copy = folder / file.relative_to(project.parent)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
