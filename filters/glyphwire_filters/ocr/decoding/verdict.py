"""From the best path to a Reading: what each character scores, and which are refused."""

from collections.abc import Sequence

from glyphwire_filters.core import REFUSED, ReadCharacter, Reading
from glyphwire_filters.ocr.decoding.lattice import LatticeEdge, PathStep, best_allowed_path, best_free_path
from glyphwire_filters.ocr.decoding.look_alikes import LOOK_ALIKES
from glyphwire_filters.ocr.decoding.ports import ReadingOutputs
from glyphwire_filters.ocr.decoding.text_format import TextFormat

_Judgement = tuple[float, bool]  # A step's score, and whether it is accepted.


def decode(edges: Sequence[LatticeEdge], text_format: TextFormat | None, min_score: float) -> ReadingOutputs:
    """The best reading that the format allows. Print that has no such reading is given as it stands, and refused."""
    if text_format and (steps := best_allowed_path(edges, text_format)):
        pieces = [" " * step.space_before + step.character for step in steps]
        return _outputs(steps, [_judge(steps, pieces, at, text_format, min_score) for at in range(len(steps))])
    steps = best_free_path(edges)
    scores = [step.edge.best.score for step in steps]
    if text_format:
        return _outputs(steps, [(0.0, not step.character) for step in steps])
    return _outputs(steps, [(score, score >= min_score) for score in scores])


def _judge(steps: list[PathStep], pieces: list[str], at: int, text_format: TextFormat, min_score: float) -> _Judgement:
    """A character keeps the reader's own score. Look-alikes that the format rules out here vouch for it."""
    step = steps[at]
    if not step.fits:
        return 0.0, False
    if step.character == step.edge.best.character and step.edge.best.score >= min_score:
        return step.edge.best.score, True
    before, after = "".join(pieces[:at]) + " " * step.space_before, "".join(pieces[at + 1 :])
    twins = set(LOOK_ALIKES.get(step.character, ""))
    support = [
        score
        for character, score in step.edge.candidates
        if character == step.character or (character in twins and not text_format.allows(before + character + after))
    ]
    return max(support, default=0.0), bool(support) and sum(support) >= min_score


def _outputs(steps: list[PathStep], judgements: list[_Judgement]) -> ReadingOutputs:
    text = marked = ""
    characters, separator = [], " "
    for (edge, character, space_before, _), (score, accepted) in zip(steps, judgements, strict=True):
        separator = "\n" if edge.starts_line else separator
        if character:
            space, separator = separator * space_before, " "
            accepted = accepted and character != REFUSED
            text += space + character
            marked += space + (character if accepted else REFUSED)
            characters.append(ReadCharacter(character, edge.box, score, accepted, edge.candidates))
        elif not accepted:  # Something may be printed here that the text lacks.
            marked += REFUSED
    if not characters:
        return ReadingOutputs(REFUSED, False, "", 0.0, Reading("", 0.0, False, ()), (), (), ())
    reading = Reading(text, min(judgements)[0], REFUSED not in marked, characters)
    _, boxes, scores, _, candidates = zip(*characters, strict=True)
    return ReadingOutputs(marked, reading.accepted, text, reading.score, reading, scores, boxes, candidates)
