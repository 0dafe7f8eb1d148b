"""Trains the networks that find and read seven-segment displays, on drawn scenes alone.

    python -m resources.scripts.displays.train finder|reader [STEPS]

Each takes some minutes on one core. Needs PyTorch, onnx, and the DejaVu and URW base 35 fonts.
"""

import argparse
import time
from collections import deque

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from glyphwire_filters.core import shipped
from glyphwire_filters.displays import networks
from glyphwire_filters.displays.networks import ALPHABET, CELL, COLUMN, DIGIT_HEIGHT, STRIP_HEIGHT, USUAL_HEIGHT
from resources.scripts.displays import scenes

FRAME = (224, 128)
STRIP = (160, STRIP_HEIGHT)
BATCH = 24
POOL = 7200  # Drawing a scene costs as much as learning from it, so each stays in a pool and is used about twice.


def layer(inputs, outputs, kernel=3, stride=1, padding=1, dilation=1):
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Sequential):
    def forward(self, features):
        return features + super().forward(features)


class Finder(nn.Module):
    file, steps = networks.FINDER, 2600

    def __init__(self):
        super().__init__()
        self.fine = nn.Sequential(layer(2, 16, 4, 2), layer(16, 24, stride=2), layer(24, 32, stride=2), layer(32, 32))
        context = (Residual(layer(64, 64, padding=reach, dilation=reach)) for reach in (1, 2, (1, 3)))
        self.coarse = nn.Sequential(layer(32, 64, stride=2), *context, layer(64, 32, 1, padding=0))
        self.head = nn.Sequential(layer(32, 32), nn.Conv2d(32, 4, 1))

    def forward(self, pictures):
        fine = self.fine(pictures)
        return self.head(fine + functional.interpolate(self.coarse(fine), scale_factor=2))

    @staticmethod
    def example(random):
        display = scenes.lay_out(random, scenes.random_text(random))
        height = scenes.log_uniform(random, 9, min(105, 135 / display.half_width))
        room = np.maximum(np.array(FRAME) / 2 - (display.half_width * height, 0.6 * height), 6)
        centre = np.array(FRAME) / 2 + random.uniform(-1, 1, 2) * room
        homography = scenes.view(random, centre, height, random.normal(0, 7))
        x, y = np.meshgrid(*(np.arange(CELL / 2, side, CELL) for side in FRAME))
        u, v = scenes.project(np.dstack((x, y)), np.linalg.inv(homography)).T
        top, middle, bottom, ahead = (
            scenes.project(np.column_stack((u + du, np.full_like(u, dv))), homography)
            for du, dv in ((0, -0.5), (0, 0), (0, 0.5), (0.1, 0))
        )
        heights, slope = np.hypot(*(bottom - top).T), (ahead - middle)[:, 1] / (ahead - middle)[:, 0]
        offset = (middle[:, 1] + slope * (x.ravel() - middle[:, 0]) - y.ravel()) / heights
        inside = (np.abs(u) < display.half_width) & (np.abs(v) < max(0.35, 0.6 * CELL / height))
        if random.random() < 0.06:
            display.lit, display.unlit, inside = [], [], np.zeros_like(inside)
        target = np.stack((inside, *(inside * np.nan_to_num([offset, np.log(heights / USUAL_HEIGHT), slope]))))
        return scenes.photograph(random, display, FRAME, homography), target.reshape(4, *x.shape).astype(np.float32)

    @staticmethod
    def loss(output, targets, progress):
        target = torch.from_numpy(np.stack(targets))
        inside = target[:, :1]
        weight = inside / (inside.sum((2, 3), keepdim=True) + 1)  # A small display counts as much as a large one.
        found = functional.binary_cross_entropy_with_logits(output[:, :1], inside, 1 + 20 * weight)
        errors = functional.smooth_l1_loss(output[:, 1:], target[:, 1:], reduction="none", beta=0.03)
        return 5 * found + (errors * weight * torch.tensor([1.5, 1, 2])[:, None, None]).sum() / len(target)


class Reader(nn.Sequential):
    file, steps = networks.READER, 8500

    def __init__(self):
        super().__init__(
            layer(2, 24, 4, 2),
            layer(24, 32),
            layer(32, 48, stride=2),
            Residual(layer(48, 48)),
            layer(48, 64, stride=(2, 1)),
            layer(64, 128, (4, 1), padding=0),
            *(Residual(layer(128, 128, (1, 3), padding=(0, reach), dilation=(1, reach))) for reach in (1, 2, 4, 1)),
            nn.Conv2d(128, len(ALPHABET) + 1, 1),
            nn.Flatten(2),
        )

    @staticmethod
    def example(random):
        display = scenes.lay_out(random, scenes.random_text(random))
        height = min(DIGIT_HEIGHT * random.uniform(0.8, 1.2), 60 / display.half_width)
        room = max(STRIP[0] / 2 - 1.25 * display.half_width * height - 4, 0)
        centre = (STRIP[0] / 2 + random.uniform(-room, room), STRIP[1] / 2 + random.normal(0, 1.3))
        homography = scenes.view(random, centre, height, random.normal(0, 1.5))
        if random.random() < 0.04:
            display.text, display.places, display.lit, display.unlit = "", [], [], []
        picture = scenes.photograph(random, display, STRIP, homography)
        left, right = scenes.project([[-display.half_width, 0], [display.half_width, 0]], homography)[:, 0]
        if random.random() < 0.25:  # The frame ends beside the digits, and the strip repeats its last pixels.
            reach = np.clip((left - random.uniform(1, 30), right + random.uniform(1, 30)), 0, STRIP[0] - 1)
            picture = picture[:, np.clip(np.arange(STRIP[0]), *reach.astype(int))]
        labels = np.array([ALPHABET.index(character) + 1 for character in display.text], np.int64)
        columns = np.zeros(STRIP[0] // COLUMN, np.int64)
        for place, label in zip(display.places, labels, strict=True):
            columns[np.clip(int(scenes.project([place, 0], homography)[0, 0] / COLUMN), 0, len(columns) - 1)] = label
        return picture, (labels, columns)

    @staticmethod
    def loss(output, targets, progress):
        labels, columns = zip(*targets, strict=True)
        logs = output.log_softmax(1)
        lengths = [logs.shape[2]] * len(logs), [len(text) for text in labels]
        spelt = functional.ctc_loss(logs.permute(2, 0, 1), torch.from_numpy(np.concatenate(labels)), *lengths)
        # The known places get the learning started, and keep each character's column at its centre.
        placed = functional.nll_loss(logs, torch.from_numpy(np.stack(columns)))
        return spelt + max(0.3, 6 - 20 * progress) * placed


def train(network, steps):
    random = np.random.default_rng(2)
    network.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=steps, pct_start=0.1)
    pool, losses = deque(maxlen=POOL), []
    for step in range(steps):
        pool.extend(prepared(network.example(random)) for _ in range(BATCH // 2 if step else 300))
        pictures, targets = zip(*(pool[index] for index in random.choice(len(pool), BATCH, False)), strict=True)
        with torch.autocast("cpu", torch.bfloat16):
            output = network(torch.stack(pictures).contiguous(memory_format=torch.channels_last))
        loss = network.loss(output.float(), targets, step / steps)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if (step + 1) % 200 == 0:
            print(f"step {step + 1}: loss {np.mean(losses[-200:]):.3f}, {time.process_time():.0f} s", flush=True)


def prepared(example):
    return torch.from_numpy(networks.network_input(example[0])).bfloat16(), example[1]


def export(network):
    free = {"pictures": {0: "count", 2: "height", 3: "width"}}
    blank = (torch.zeros(1, 2, STRIP_HEIGHT, 64),)
    path = shipped(network.file)
    torch.onnx.export(network.eval(), blank, path, input_names=["pictures"], dynamic_axes=free, dynamo=False)


def main():
    kinds = {"finder": Finder, "reader": Reader}
    parser = argparse.ArgumentParser(description="Train a network, and replace the shipped one with it.")
    parser.add_argument("network", choices=kinds)
    parser.add_argument("steps", type=int, nargs="?", help="by default, as many as the shipped one had")
    asked = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    chosen = kinds[asked.network]()
    train(chosen, asked.steps or chosen.steps)
    export(chosen)


if __name__ == "__main__":
    main()
