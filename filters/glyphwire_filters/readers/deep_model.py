"""A neural line reader: the installed one, one from a folder, or one that was taught."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path

from glyphwire_filters.core import File, FilterError, Image
from glyphwire_filters.io.access import opened
from glyphwire_filters.io.archive import pack_archive, refusing_damage, unpack_archive
from glyphwire_filters.readers.network.ctc import LinePlace, places_of
from glyphwire_filters.readers.network.files import installed_network, network_in
from glyphwire_filters.readers.network.runtime import Network, network_input, resized

LINE_HEIGHT = 48
END_PADDING = 16  # The network learnt from padded lines, and drops a last full stop without some.
LEAST_WIDTH = 64
MOST_WIDTH = 8000
_VERSION = 1
_loading = threading.Lock()


@dataclass(frozen=True, eq=False)
class DeepModel:
    """`stretch` widens each line before it is read. A model that `knows_way_up` reads nothing upside down."""

    graph: bytes = field(repr=False)
    classes: Sequence[str] = field(repr=False)
    stretch: float = 1.0
    knows_way_up: bool = False

    @cached_property
    def network(self) -> Network:
        return Network(self.graph)

    def places(self, line: Image, height: int = LINE_HEIGHT, stretch: float = 1.0) -> list[LinePlace]:
        """What may stand where, in the line's pixels. It is read at this height, unless the network fixes another."""
        fixed_height = self.network.input_shape[2]
        height = fixed_height if isinstance(fixed_height, int) else height
        width = scaled_width(line, height, self.stretch * stretch)
        padded = max(width + END_PADDING, LEAST_WIDTH)
        odds = self.network.run(network_input([resized(line, width, height)], padded))[0]
        if odds.shape[1:] != (len(self.classes),):
            raise FilterError(f"the network gives {odds.shape}, but its dictionary makes {len(self.classes):,} classes")
        return places_of(odds, self.classes, padded / len(odds) * line.shape[1] / width)

    def to_bytes(self) -> bytes:
        manifest = {"classes": list(self.classes), "stretch": self.stretch, "knows_way_up": self.knows_way_up}
        return pack_archive("DeepModel", _VERSION, manifest, members={"reader.onnx": self.graph})

    @classmethod
    def from_bytes(cls, data: bytes) -> "DeepModel":
        manifest, _, members = unpack_archive(data, "DeepModel", _VERSION)
        with refusing_damage():
            classes, stretch = tuple(map(str, manifest["classes"])), float(manifest["stretch"])
            if not 0.1 <= stretch <= 10:
                raise ValueError(f"its stretch is {stretch}")
            return cls(members["reader.onnx"], classes, stretch, bool(manifest["knows_way_up"]))


def scaled_width(line: Image, height: int, stretch: float) -> int:
    width = round(line.shape[1] * height * stretch / line.shape[0])
    if width > MOST_WIDTH:
        most = f"{MOST_WIDTH / height / stretch:.0f} times as wide as high"
        raise FilterError(f"the line is {line.shape[1]} × {line.shape[0]}; it may be at most {most}: split it", "image")
    return max(width, 1)


def installed_model() -> DeepModel:
    with _loading:  # Lines that are read side by side all ask at once.
        return _installed_model()


@cache
def _installed_model() -> DeepModel:
    from glyphwire_filters.readers.network.eight_bit import in_eight_bits
    from glyphwire_filters.readers.network.graph import NetworkGraph

    graph = NetworkGraph.load(installed_network("rec"))
    return DeepModel(in_eight_bits(graph).to_bytes(), graph.characters)


def model_in(folder: File) -> DeepModel:
    file = network_in(folder, "rec")
    return _model_from(file, file.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _model_from(file: Path, _changed_at: int) -> DeepModel:
    from glyphwire_filters.readers.network.graph import classes_of

    with opened(file) as stream:
        graph = stream.read()
        listing = Network(graph).metadata.get("character")
    return DeepModel(graph, classes_of(listing or _dictionary_beside(file)))


def _dictionary_beside(file: Path) -> str:
    dictionaries = list(file.parent.glob("*.txt"))
    if len(dictionaries) != 1:
        cause = f"{file.name} does not list its characters: put its dictionary beside it, as the folder's one .txt file"
        raise FilterError(cause, "model_folder")
    try:
        return dictionaries[0].read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise FilterError(f"{dictionaries[0].name} is not UTF-8 text: save it as UTF-8", "model_folder") from None
