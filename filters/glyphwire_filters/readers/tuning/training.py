"""Fine-tunes the installed line reader on lines and their texts, with the CTC loss."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor

from glyphwire_filters.core import Image
from glyphwire_filters.learning.tables import Progress
from glyphwire_filters.readers.deep_model import END_PADDING, LEAST_WIDTH, LINE_HEIGHT, scaled_width
from glyphwire_filters.readers.network.runtime import network_input, resized
from glyphwire_filters.readers.tuning.adaptation import Adaptation
from glyphwire_filters.readers.tuning.loss import LineLoss
from glyphwire_filters.readers.tuning.torch_graph import TorchGraph
from glyphwire_filters.readers.tuning.variants import varied

_FROZEN_OPERATIONS = 33  # The stem and the first stage, which see only edges and strokes.
_COLUMNS_A_STEP = 1100  # A batch's lines side by side, so that a step costs the same on long lines and short.
_WIDTH_STEP = 32  # PyTorch prepares and keeps its kernels anew for each width.
_PEAK_RATES = (1.2e-4, 1e-3)  # For the network, and for its classifier. They rise for a tenth of the steps, then fall.
# Print of which the untaught reader gets this share right has little to teach it. Unless it is held near what it
# was, it learns the few texts by heart and is sure of its mistakes on others. On stranger print that holds it back.
_FAMILIAR = 0.75
_TURNED_SHARE = 0.15
_SAME_WHEN_TURNED = set("0OoI1l8HNSsXxZz69-:/ ")


class _Line(NamedTuple):
    picture: Image  # 8-bit colour, at the network's height.
    text: str


def fine_tune(start: Adaptation, texts: Sequence[str], steps: int, seed: int, progress: Progress) -> Adaptation:
    """`progress` is told the share that is done, and may raise to stop the training."""
    graph, survey = start.untaught, start.survey
    network, loss = TorchGraph(graph, _FROZEN_OPERATIONS), LineLoss(graph.characters)
    groups = [
        {"params": [weight for name, weight in network.trained.items() if name not in graph.classifier_weights]},
        {"params": [network.trained[name] for name in graph.classifier_weights]},
    ]
    optimiser = torch.optim.Adam(groups, betas=(0.9, 0.99), fused=True)
    lines = [_Line(_scaled(line, survey.stretch), text) for line, text in zip(survey.upright_lines, texts, strict=True)]
    batches, done = _batches(lines, survey.some_were_turned, np.random.default_rng(seed)), 0.0
    while done < steps:
        progress(done / steps)
        for group, peak in zip(optimiser.param_groups, _PEAK_RATES, strict=True):
            group["lr"] = peak * min((done + 1) * 10 / steps, 1.1 * (1 - done / steps), 1)
        pictures, batch_texts = next(batches)
        optimiser.zero_grad()
        shared = network.frozen_part(pictures)
        untaught = network.logits(shared, untaught=True) if survey.read_share >= _FAMILIAR else None
        loss(batch_texts, network.logits(shared), untaught).backward()
        torch.nn.utils.clip_grad_norm_(network.trained.values(), 5.0, foreach=True)
        optimiser.step()
        done += max(1, pictures.shape[3] / _COLUMNS_A_STEP)  # A very long line counts as several steps.
    return replace(start, trained_weights=network.trained_weights())


def _scaled(line: Image, stretch: float) -> Image:
    picture = resized(line, scaled_width(line, LINE_HEIGHT, stretch), LINE_HEIGHT)
    return cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB) if picture.ndim == 2 else picture


def _batches(lines: list[_Line], with_turned: bool, rng: np.random.Generator) -> Iterator[tuple[Tensor, list[str]]]:
    """Lines of like width together, each line once before any comes again."""
    while True:
        chosen = lines + _turned(lines, rng) if with_turned else lines
        widths = np.array([line.picture.shape[1] for line in chosen]) * rng.uniform(0.85, 1.15, len(chosen))
        batches: list[list[int]] = [[]]
        for at in np.argsort(widths).tolist():
            if batches[-1] and (len(batches[-1]) + 1) * max(widths[at], LEAST_WIDTH) > _COLUMNS_A_STEP:
                batches.append([])
            batches[-1].append(at)
        for members in (batches[at] for at in rng.permutation(len(batches))):
            pictures = [varied(resized(chosen[at].picture, int(widths[at]) + 1, LINE_HEIGHT), rng) for at in members]
            width = max(pictures[-1].shape[1] + END_PADDING // 2, LEAST_WIDTH)
            batch = network_input(pictures, width + -width % _WIDTH_STEP)
            yield torch.from_numpy(batch), [chosen[at].text for at in members]


def _turned(lines: list[_Line], rng: np.random.Generator) -> list[_Line]:
    """Some lines upside down, to be read as nothing: the reader then tells which way up a line is by itself."""
    telling = [line for line in lines if not _SAME_WHEN_TURNED.issuperset(line.text)]
    return [_Line(line.picture[::-1, ::-1], "") for line in telling if rng.random() < _TURNED_SHARE]
