"""Refusal of a character that was left out of training, and training time: `python -m tests.benchmarks.ocr`."""

import argparse
import string
import time

import numpy as np

from glyphwire_filters import train_ocr_clusters, train_ocr_mlp, train_ocr_svm
from glyphwire_filters.ocr.samples import SampleTable
from glyphwire_filters.ocr.scoring import MIN_SCORE
from tests.ocr.specimens import noisy_samples

CHARACTERS = string.digits + string.ascii_uppercase
TRAINERS = {"MLP": train_ocr_mlp, "SVM": train_ocr_svm, "Clusters": train_ocr_clusters}


def refusal(train, taught, seen, left_out):
    """The shares of the left-out character that are refused, and of the known ones that are refused and misread."""
    model = train([sample for sample in taught if sample.character != left_out]).ocr_model
    scores, truths = model.scores(SampleTable.of(seen).glyphs()), np.array([sample.character for sample in seen])
    is_refused, is_known = scores.max(axis=1) < MIN_SCORE, truths != left_out
    is_misread = ~is_refused & (np.array(list(model.alphabet))[scores.argmax(axis=1)] != truths)
    return is_refused[~is_known].mean(), is_refused[is_known].mean(), is_misread[is_known].mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=20, help="of each character, for the refusal figures")
    parser.add_argument("--left-out", default="PFGQB580", help="the characters to leave out, one at a time")
    parser.add_argument("--trainers", nargs="+", default=list(TRAINERS), choices=TRAINERS)
    arguments = parser.parse_args()
    taught, seen = noisy_samples(CHARACTERS, arguments.samples, seed=1), noisy_samples(CHARACTERS, 50, seed=2)
    many = noisy_samples(CHARACTERS, 200, seed=3)
    for name in arguments.trainers:
        shares = np.array([refusal(TRAINERS[name], taught, seen, character) for character in arguments.left_out])
        each = " ".join(
            f"{character} {share:.0%}" for character, share in zip(arguments.left_out, shares[:, 0], strict=True)
        )
        stranger, known, misread = shares.mean(axis=0)
        print(f"{name}: refuses {stranger:.1%} of a left-out character ({each})")
        print(f"{name}: refuses {known:.2%} and misreads {misread:.2%} of the known ones")
        start, cpu_start = time.perf_counter(), time.process_time()
        accuracy = TRAINERS[name](many).accuracy
        seconds = f"{time.perf_counter() - start:.1f} s ({time.process_time() - cpu_start:.1f} s of CPU)"
        print(f"{name}: trains 36 × 200 samples in {seconds}; {accuracy:.2%} of the held-out ones right", flush=True)


if __name__ == "__main__":
    main()
