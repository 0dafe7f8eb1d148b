"""Small projects and pictures for the studio's tests."""

import json

import cv2
import numpy as np

from glyphwire.project.model import Address
from tests.engine.building import graph, node
from tests.gui.driving import Hand, settle


def squares(path, count=3):
    """Squares in a row: the nth has a side of 4n pixels and the grey level 50 + 50n."""
    image = np.zeros((40, 120), np.uint8)
    for n in range(1, count + 1):
        image[5 : 5 + 4 * n, 30 * n - 25 : 34 * n - 25] = 50 + 50 * n
    path.parent.mkdir(exist_ok=True)
    cv2.imwrite(str(path), image)
    return path


def counting(**more_nodes):
    return graph(
        {"image": "Image"},
        {"count": "count.outSize"},
        bright=node("ThresholdToRegion", inImage="@inputs.image", inMinValue=50),
        blobs=node("SplitRegionIntoBlobs", inRegion="@bright.outRegion"),
        count=node("ArraySize", inArray="@blobs.outBlobs"),
        **more_nodes,
    )


def write(folder, main, extra=None, **graphs):
    samples = [{"file": squares(folder / f"{count}.png", count).name} for count in (3, 2, 1)]
    data = {"format": 1, "graphs": {"Main": main, **graphs}, "samples": samples, **(extra or {})}
    (folder / "job.gwproj").write_text(json.dumps(data))
    return folder / "job.gwproj"


def opened(studio, folder, main=None, extra=None, **graphs):
    assert studio.files.open(write(folder, main or counting(), extra, **graphs))
    settle(studio.session)
    studio.canvas.fit()
    return Hand(studio)


def value(session, address):
    settle(session)
    return session.results.value(Address.parse(address))
