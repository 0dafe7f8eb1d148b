"""Teach: from labelled pictures to a project that reads them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from glyphwire.engine.program import load
from glyphwire.project.errors import ProjectError
from glyphwire.teach import choice
from glyphwire.teach.assembly import check_output, write_reader
from glyphwire.teach.classic import teach_classic
from glyphwire.teach.evaluation import evaluate
from glyphwire.teach.examples import Example, closed_alphabet, load_examples, split
from glyphwire.teach.labels import Label, read_labels
from glyphwire.teach.outcome import Taught
from glyphwire.teach.readers import ClassicReader, DeepReader, Trial, attempts_of
from glyphwire.teach.suspects import SURE_CLASSIC, SURE_DEEP, Suspect, find_suspects
from glyphwire_filters.core import FilterError, Rectangle
from glyphwire_filters.learning.tables import Progress
from glyphwire_filters.readers.train_deep import INSTALL_TORCH, MOST_STEPS, can_fine_tune, usual_steps
from glyphwire_filters.readers.tuning.adaptation import Adaptation
from glyphwire_filters.readers.tuning.survey import LineSurvey, survey_lines

StageProgress = Callable[[str, float], None]
"""Is told the stage and the share of the whole work that is done. It may raise to stop the teaching."""

_STRENGTHS = (0.55, 1.0)


def teach(
    labels: str | Path | Sequence[Label],
    output: str | Path,
    *,
    box: Rectangle | None = None,
    max_wrong_accepts: float = choice.USUAL_WRONG_ACCEPTS,
    steps: int | None = None,
    seed: int = 0,
    overwrite: bool = False,
    progress: StageProgress = lambda stage, share: None,
) -> Taught:
    """Learn a reader from pictures and their texts, and write it as a project. Raises ProjectError.

    `box` is where the text lies in every picture. `steps` is the length of the fine-tuning; 0 leaves it out.
    If `progress` raises, nothing is written.
    """
    output = Path(output)
    _check_settings(box, max_wrong_accepts, steps, seed)
    labels = read_labels(labels) if isinstance(labels, str | Path) else labels
    try:
        check_output(output, overwrite)
        learning, held_out = split(load_examples(labels, box, _stage(progress, "Loading the pictures", 0, 0.02)), seed)
        steps = usual_steps(len(learning)) if steps is None else steps
        search = _Search(learning, held_out, max_wrong_accepts, steps, seed, progress)
        chosen = search.best_reader()
        suspects = search.suspects(chosen)
        min_score = choice.threshold_of(chosen, max_wrong_accepts)
        progress("Writing the project", 0.98)
        check_output(output, overwrite)
        write_reader(chosen, min_score, box, output)
    except FilterError as error:
        raise ProjectError(error.cause) from None
    except OSError as error:
        raise ProjectError(f"cannot write {output}: {error.strerror}") from None
    judged = evaluate(load(output), [example.label for example in held_out], ignore_spaces=True)
    tried = [(trial.name, trial.cer) for trial in search.trials]
    notes = search.notes + _notes_on(chosen, choice.accepted_share(chosen, max_wrong_accepts), bool(suspects))
    return Taught(output, chosen.name, len(learning), min_score, judged, tried, suspects, notes)


def _check_settings(box: Rectangle | None, max_wrong_accepts: float, steps: int | None, seed: int) -> None:
    if box and not (box.width >= 1 and box.height >= 1):
        raise ProjectError(f"the box must be at least a pixel wide and high; it is {box.width:g} × {box.height:g}")
    if not 0 < max_wrong_accepts <= 0.2:
        raise ProjectError(
            f"the share of wrong accepts must be above 0 and at most 0.2 (20%); got {max_wrong_accepts:g}"
        )
    if not 0 <= (steps or 0) <= MOST_STEPS or not 0 <= seed < 2**32:
        raise ProjectError(f"the steps must be from 0 to {MOST_STEPS:,}, and the seed from 0 to {2**32 - 1:,}")


def _stage(progress: StageProgress, name: str, start: float, end: float) -> Progress:
    return lambda share: progress(name, start + share * (end - start))


def _notes_on(chosen: Trial, accepted_share: float, has_suspects: bool) -> list[str]:
    notes = []
    if alphabet := chosen.deep.alphabet if chosen.deep else chosen.classic and chosen.classic.font.alphabet:
        notes.append(f"It gives only these characters, which the examples showed: {alphabet}")
    if accepted_share < 0.5:
        advice = "Check the labels that look mistyped, or add" if has_suspects else "Add"
        notes.append(f"To keep wrong accepts that low it must refuse most readings. {advice} more examples.")
    return notes


@dataclass
class _Search:
    """Tries the readers, from the cheapest to teach to the dearest."""

    learning: list[Example]
    held_out: list[Example]
    max_wrong_accepts: float
    steps: int
    seed: int
    progress: StageProgress
    trials: list[Trial] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    witness: DeepReader | None = None  # Has learnt no label by heart, so it can tell on a mistyped one.

    def best_reader(self) -> Trial:
        lines, texts = [each.line for each in self.learning], [each.text for each in self.learning]
        survey = survey_lines(lines, texts, _stage(self.progress, "Looking at the examples", 0.02, 0.07))
        deep = self._try("untaught deep reader", DeepReader(None, survey.some_were_turned), 0.07)
        # A font would take a line that is upside down for other characters.
        classic = None if survey.some_were_turned else self._classic()
        is_reliable = bool(classic and classic.classic and classic.classic.is_reliable)
        if not (classic and is_reliable and choice.cannot_be_bettered(classic, self.max_wrong_accepts)):
            adapted, *tuned = self._taught_deep(survey, texts)
            deep = choice.best_deep(choice.best_deep(deep, [adapted]), tuned)
        if classic is None:
            return deep
        both = choice.cascade(classic, deep, self.max_wrong_accepts, is_reliable)
        self.trials += [both] if both else []
        alone = classic if is_reliable or classic.errors < deep.errors else None
        return choice.quickest_of_best([trial for trial in (alone, both, deep) if trial], self.max_wrong_accepts)

    def suspects(self, chosen: Trial) -> list[Suspect]:
        readers = [reader for reader in dict.fromkeys((chosen.deep, chosen.classic, self.witness)) if reader]
        readings, step = [], 0.06 / len(readers)
        for at, reader in enumerate(readers):
            stage = _stage(self.progress, "Looking for mistyped labels", 0.92 + at * step, 0.92 + (at + 1) * step)
            sure = SURE_CLASSIC if reader is chosen.classic else SURE_DEEP
            readings.append((attempts_of(reader, self.learning + self.held_out, stage), sure))
        return find_suspects(readings)

    def _classic(self) -> Trial | None:
        reader = teach_classic(self.learning, self.seed, _stage(self.progress, "Training a classic font", 0.08, 0.16))
        return self._try("classic font", reader, 0.16) if reader else None

    def _taught_deep(self, survey: LineSurvey, texts: list[str]) -> list[Trial]:
        start, alphabet = Adaptation.untrained(survey, texts), closed_alphabet(self.learning)
        self.witness = DeepReader(start.model(0), survey.some_were_turned, alphabet)
        trials = [self._try("adapted deep reader", self.witness, 0.17)]
        if self.steps and not can_fine_tune():
            self.notes.append(
                "With PyTorch, Teach would also fine-tune the deep reader, which makes the most difference on photos "
                f"and unusual print: {INSTALL_TORCH}"
            )
        elif self.steps:
            from glyphwire_filters.readers.tuning.training import fine_tune

            stage = _stage(self.progress, "Fine-tuning the deep reader", 0.18, 0.9)
            tuned = fine_tune(start, texts, self.steps, self.seed, stage)
            for at, strength in enumerate(_STRENGTHS):
                name = "fine-tuned deep reader" if strength == 1 else "lightly fine-tuned deep reader"
                reader = DeepReader(tuned.model(strength), survey.some_were_turned, alphabet)
                trials.append(self._try(name, reader, 0.9 + 0.01 * at))
        return trials

    def _try(self, name: str, reader: ClassicReader | DeepReader, done: float) -> Trial:
        attempts = attempts_of(reader, self.held_out, _stage(self.progress, f"Judging the {name}", done, done + 0.01))
        self.trials.append(
            Trial(name, attempts, classic=reader)
            if isinstance(reader, ClassicReader)
            else Trial(name, attempts, deep=reader)
        )
        return self.trials[-1]
