"""What Teach reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from glyphwire.teach.evaluation import Evaluation
from glyphwire.teach.suspects import Suspect


@dataclass(frozen=True)
class Taught:
    project: Path
    reader: str
    learnt_from: int
    min_score: float
    evaluation: Evaluation  # Of the written project, on the examples held out.
    tried: Sequence[tuple[str, float]]  # Each reader's name and its CER there.
    suspects: Sequence[Suspect]
    notes: Sequence[str]

    def summary(self) -> list[tuple[str, str]]:
        """Each figure's title and its text, as the command line and the studio show them."""
        judged = self.evaluation
        return [
            ("Reader", self.reader),
            ("Examples", f"learnt from {self.learnt_from}; judged on {len(judged.results)} others, spaces apart"),
            *judged.summary(),
            ("Refuses", f"readings that score under {self.min_score:g}"),
            ("Tried (CER)", "; ".join(f"{name} {cer:.2%}" for name, cer in self.tried)),
            ("How far to trust it", self.trust),
        ]

    @property
    def trust(self) -> str:
        judged, lines = self.evaluation, len(self.evaluation.results)
        misread, wrong = upper_bound(len(judged.mistakes), lines), upper_bound(judged.wrong_accepts, judged.accepted)
        return (
            f"With {lines} examples to judge on, up to {misread:.0%} of new lines could be misread, and up to "
            f"{wrong:.0%} of the accepted ones wrong (95% confidence). The reader and its threshold were chosen on "
            "these same examples: evaluate it on fresh pictures before you rely on it."
        )


def upper_bound(count: int, trials: int) -> float:
    """The highest rate under which so low a count is still seen one time in twenty (Clopper and Pearson)."""
    from scipy.special import betaincinv

    return float(betaincinv(count + 1, trials - count, 0.95)) if count < trials else 1.0
