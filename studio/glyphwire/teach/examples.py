"""The labelled lines, loaded, and parted into those to learn from and those to judge on."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from glyphwire.project.errors import ProjectError
from glyphwire.teach.labels import Label
from glyphwire_filters.core import FilterError, Image, Rectangle, to_uint8
from glyphwire_filters.io.pictures import load_image
from glyphwire_filters.learning.tables import Progress
from glyphwire_filters.readers.deep_model import LINE_HEIGHT, scaled_width
from glyphwire_filters.readers.field import TextField
from glyphwire_filters.readers.network.runtime import resized

LEAST_EXAMPLES = 4
MOST_EXAMPLES = 5000
_MOST_BYTES = 2**32
_HELD_OUT_SHARE = 0.25
_MOST_HELD_OUT = 400
_MOST_HEIGHT = 256  # Both readers shrink a line further than this; whole camera frames would fill the memory.


class Example(NamedTuple):
    label: Label
    line: Image

    @property
    def text(self) -> str:
        return " ".join(self.label.text.split())


def load_examples(labels: Sequence[Label], box: Rectangle | None, progress: Progress) -> list[Example]:
    if not LEAST_EXAMPLES <= len(labels) <= MOST_EXAMPLES:
        raise ProjectError(
            f"Teach takes from {LEAST_EXAMPLES} to {MOST_EXAMPLES:,} examples; there are {len(labels):,}"
        )
    examples, faults, size = [], [], 0
    for done, label in enumerate(labels):
        progress(done / len(labels))
        try:
            examples.append(Example(label, _line(label, box)))
            size += examples[-1].line.nbytes
        except FilterError as error:
            faults.append(f"{label.place or label.file.name}: {error.cause}")
        if size > _MOST_BYTES:
            raise ProjectError(f"the first {done + 1:,} lines fill over {_MOST_BYTES >> 30} GiB: give fewer, or a box")
    if faults:
        raise ProjectError("\n".join(faults[:20]))
    return examples


def _line(label: Label, box: Rectangle | None) -> Image:
    if len(label.text.strip().splitlines()) != 1:
        raise FilterError("the text must be one line: teach a reader for each line of a label, or crop them apart")
    picture = load_image(label.file)
    if box and not (0 <= box.centre.x <= picture.shape[1] and 0 <= box.centre.y <= picture.shape[0]):
        raise FilterError(f"the box lies outside the {picture.shape[1]} × {picture.shape[0]} picture")
    line = TextField.of(picture, box, None).image
    scaled_width(line, LINE_HEIGHT, 1)  # Refuses a line that is too long, while its row is still known.
    height = min(len(line), _MOST_HEIGHT)
    return resized(to_uint8(line), max(1, round(line.shape[1] * height / len(line))), height)


def split(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """Those to learn from, and about a quarter held out. A group, like copies of a picture, stays on one side."""
    groups, first_seen = defaultdict[object, list[Example]](list), dict[int, object]()
    for at, example in enumerate(examples):
        group_name = example.label.group.casefold() or at  # Monday is monday.
        groups[first_seen.setdefault(hash(example.line.tobytes()), group_name)].append(example)
    if len(groups) < 2:
        raise ProjectError("all the examples are of one group, so none can be held out: add others, or drop the groups")
    shuffled = random.Random(seed).sample(list(groups.values()), len(groups))
    wanted = min(round(_HELD_OUT_SHARE * len(examples)), _MOST_HELD_OUT)
    learning, held_out = list[Example](), list[Example]()
    for group in shuffled:
        is_nearer = len(held_out) + len(group) / 2 <= wanted
        (held_out if is_nearer else learning).extend(group)
    if not held_out or not learning:
        held_out, *others = sorted(shuffled, key=len)
        learning = [example for group in others for example in group]
    return learning, held_out


def closed_alphabet(examples: Sequence[Example]) -> str:
    """The examples' characters if the next line is unlikely to bring another; otherwise empty.

    That chance is about the share of lines with a character that no other line has (Good and Turing).
    """
    lines_with = Counter(character for example in examples for character in set(example.text) - {" "})
    is_closed = len(examples) >= 20 and sum(count == 1 for count in lines_with.values()) <= 0.01 * len(examples)
    return "".join(sorted(lines_with)) if is_closed else ""
