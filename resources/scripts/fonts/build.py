"""Builds the shipped fonts: `python -m resources.scripts.fonts.build [TYPEFACE ...]`. A few minutes each."""

import argparse
import zlib
from dataclasses import replace

import numpy as np

from glyphwire_filters.core import shipped
from glyphwire_filters.learning.classifier import fit_classifier
from glyphwire_filters.learning.network import Network, NetworkTrainer
from glyphwire_filters.ocr.features import CharacterFeatures, GlyphEncoding
from glyphwire_filters.ocr.model import OcrModel, OcrRecipe
from resources.scripts.fonts.lessons import lesson
from resources.scripts.fonts.typefaces import TYPEFACES, Typeface

ENCODING = GlyphEncoding(CharacterFeatures(place_on_line=True, gaps=True))


def training_rows(typeface: Typeface, seed: int) -> tuple[np.ndarray, list[str]]:
    random = np.random.default_rng(seed)
    lessons = [made for _ in range(typeface.lines) if (made := lesson(typeface, ENCODING, random))]
    return np.concatenate([rows for rows, _ in lessons]), [label for _, labels in lessons for label in labels]


def trained(typeface: Typeface, rows: np.ndarray, labels: list[str], seed: int) -> OcrModel:
    names, classes = np.unique(labels, return_inverse=True)
    trainer = NetworkTrainer(typeface.hidden_layers, epochs=10, learning_rate=0.002, weight_decay=0.02)
    classifier = fit_classifier(rows, classes, trainer, scale_each_feature=False, seed=seed)
    halved = tuple(weights.astype(np.float16).astype(np.float32) for weights in classifier.judge.weights)
    classifier = replace(classifier, judge=Network(halved, classifier.judge.biases))
    return OcrModel(tuple(names.tolist()), OcrRecipe(trainer, ENCODING, seed=seed), classifier)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("typefaces", nargs="*", help=f"of {', '.join(TYPEFACES)}; all by default")
    names = parser.parse_args().typefaces or list(TYPEFACES)
    if unknown := set(names) - TYPEFACES.keys():
        parser.error(f"there is no typeface {min(unknown)}: choose among {', '.join(TYPEFACES)}")
    for name in names:
        seed = zlib.crc32(name.encode())
        rows, labels = training_rows(TYPEFACES[name], seed)
        model = trained(TYPEFACES[name], rows, labels, seed)
        shipped(f"resources/fonts/{name}.gwmodel").write_bytes(model.to_bytes())
        print(f"{name}: {len(rows):,} glyphs", flush=True)


if __name__ == "__main__":
    main()
