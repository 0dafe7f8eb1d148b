"""Pictures that belong to the project, as opposed to those that it is run on."""

from glyphwire_filters.core import File, Image, filter
from glyphwire_filters.io.pictures import load_image


@filter("LoadReferenceImage", keywords=("template", "golden", "chessboard", "open"), reads_files=True)
def load_reference_image(file: File) -> Image:
    """Read the picture of a template, a good part or a chessboard.

    Unlike LoadImage's, it is never replaced by a picture that the project is run on.
    """
    return load_image(file)
