"""LoadImage beside cv2.imread, on a line of text, a camera's frame and ten times that.

    python -m tests.benchmarks.loading

Times are measured as in pictures.py.
"""

import tempfile
from pathlib import Path

import cv2

from glyphwire_filters import load_image
from tests.benchmarks.pictures import least_ms, page


def main():
    cv2.setNumThreads(1)
    print(f"{'':28}{'ms':>10}{'imread':>10}{'ratio':>8}")
    for grey in (page(0.3, "uint8")[:40, :200], page(1.2, "uint8"), page(12, "uint8")):
        for kind, image in (("grey", grey), ("colour", cv2.merge((grey, grey, grey[::-1])))):
            for suffix in (".jpg", ".png", ".bmp"):
                with tempfile.TemporaryDirectory() as folder:
                    cv2.imwrite(file := str(Path(folder, f"a{suffix}")), image)
                    own, peer = least_ms([load_image, lambda file: cv2.imread(file, cv2.IMREAD_UNCHANGED)], file)
                name = f"{grey.shape[1]} × {len(grey)} {kind} {suffix}"
                print(f"{name:28}{own:10.3f}{peer:10.3f}{own / peer:8.2f}", flush=True)


if __name__ == "__main__":
    main()
