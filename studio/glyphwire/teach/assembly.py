"""Writes the chosen reader as an ordinary project."""

import os
from collections.abc import Sequence
from pathlib import Path

from glyphwire.engine.catalog import Catalog
from glyphwire.engine.check import check_project
from glyphwire.engine.files import relative_path, with_every_parameter
from glyphwire.project.arrange import arranged
from glyphwire.project.edits import move_nodes
from glyphwire.project.errors import ProjectError
from glyphwire.project.file import write_project
from glyphwire.project.model import MAIN, Body, Formula, Graph, Node, Place, Project, Sample, Terminal
from glyphwire.teach.readers import Attempt, ClassicReader, DeepReader, Trial
from glyphwire_filters.core import Rectangle
from glyphwire_filters.core.values import to_json
from glyphwire_filters.io.objects import save_object

_MOST_SAMPLES = 12
_RESULTS = {"text": "outText", "score": "outScore", "accepted": "outAccepted"}


def font_file(project: Path) -> Path:
    return project.with_suffix(".font.gwmodel")


def network_file(project: Path) -> Path:
    return project.with_suffix(".deep.gwmodel")


def check_output(project: Path, overwrite: bool) -> None:
    """Found out before the minutes of teaching, and again before anything is written."""
    if project.suffix != ".gwproj":
        raise ProjectError(f"{project}: a project's name ends in .gwproj")
    for path in (project, font_file(project), network_file(project)):
        if path.is_dir() or (path.exists() and not overwrite):
            raise ProjectError(f"{path} exists already: choose another name, or ask to overwrite it")
    folder = next(parent for parent in project.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise ProjectError(f"cannot write {project}: {folder} is no folder that you may write in")


def write_reader(trial: Trial, min_score: float, box: Rectangle | None, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    wiring = _Wiring(path, box)
    if trial.classic and trial.deep:
        wiring.add_classic(trial.classic, "HandoverScore")
        wiring.add_formula(
            "doubtful", {"image": "inputs.image", "sure": "classic.outAccepted"}, picture="Nil if sure else image"
        )
        wiring.add_deep(trial.deep, "doubtful.picture")
        sources = {
            f"{node}_{name}": f"{node}.{port}" for node in ("classic", "deep") for name, port in _RESULTS.items()
        }
        wiring.add_formula("best", sources, **{name: f"deep_{name} ?? classic_{name}" for name in _RESULTS})
    elif trial.classic:
        wiring.add_classic(trial.classic, "MinScore")
    elif trial.deep:
        wiring.add_deep(trial.deep, "inputs.image")
    last = list(wiring.nodes)[-1]
    results = {name: f"{last}.{name if last == 'best' else port}" for name, port in _RESULTS.items()}
    wiring.add_formula("conditions", {"text": results["text"], "accepted": results["accepted"]}, passed="accepted")
    results["passed"] = "conditions.passed"
    main = Graph(
        help=f"Written by Teach: {trial.name}. Add your own conditions for `passed` to the formula `conditions`.",
        inputs={"image": Terminal("Image")},
        outputs=dict.fromkeys(results, Terminal()),
        body=Body(wiring.nodes, wiring.wires | {f"outputs.{name}": source for name, source in results.items()}),
    )
    limits = {"MinScore": Terminal("Real", min_score, "A reading that scores less is refused.")}
    if trial.handover:
        advice = "A classic reading that scores less is read again by the deep reader."
        limits["HandoverScore"] = Terminal("Real", trial.handover, advice)
    project = Project({MAIN: main}, limits, samples=_samples(trial.attempts, path.parent))
    project = with_every_parameter(check_project(project, Catalog(path.parent)))
    write_project(move_nodes(project, Place(), arranged(main.body)), path)


def _samples(attempts: Sequence[Attempt], folder: Path) -> tuple[Sample, ...]:
    """Pictures held out that it reads rightly, so that a later edit which spoils the reader shows."""
    right = [attempt.example for attempt in attempts if attempt.text == attempt.example.text][:_MOST_SAMPLES]
    return tuple(Sample(relative_path(each.label.file, folder), {"text": each.text}) for each in right)


class _Wiring:
    """Main's nodes and wires as they are added. Adding a reader saves its model."""

    def __init__(self, path: Path, box: Rectangle | None) -> None:
        self.nodes: dict[str, Node] = {}
        self.wires: dict[str, str] = {}
        self._path, self._box = path, to_json(box)

    def add_classic(self, reader: ClassicReader, limit: str) -> None:
        save_object(reader.font, font_file(self._path))
        settings = {"inRoi": self._box, "inSegmentationModel": to_json(reader.segmentation)}
        self._add("extract", Node("ExtractText", settings), {"inImage": "inputs.image"})
        self._add(
            "classic",
            Node("ReadText", {"inModelFile": font_file(self._path).name, "inMinSpaceWidth": reader.min_space_width}),
            {
                "inCharacters": "extract.outCharacters",
                "inTransform": "extract.outTransform",
                "inMinScore": f"globals.{limit}",
            },
        )

    def add_deep(self, reader: DeepReader, picture: str) -> None:
        sources = {"inImage": picture, "inMinScore": "globals.MinScore"}
        if reader.model:
            save_object(reader.model, network_file(self._path))
            self._add("model", Node("LoadObject", {"inFile": network_file(self._path).name}), {})
            sources["inModel"] = "model.outObject"
        settings = {"inRoi": self._box, "inEitherWayUp": reader.either_way_up, "inAlphabet": reader.alphabet}
        self._add("deep", Node("ReadText_Deep", settings), sources)

    def add_formula(self, name: str, sources: dict[str, str], **outputs: str) -> None:
        self._add(name, Node("Formula", formula=Formula(dict.fromkeys(sources, Terminal()), outputs)), sources)

    def _add(self, name: str, node: Node, sources: dict[str, str]) -> None:
        self.nodes[name] = node
        self.wires |= {f"{name}.{port}": source for port, source in sources.items()}
