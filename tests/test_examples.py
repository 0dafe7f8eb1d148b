"""Every example project gives the results recorded in it."""

import numpy as np
import pytest

import glyphwire
from glyphwire.engine.batch import rows_for
from glyphwire.engine.files import missing_files, with_every_parameter
from glyphwire.engine.pictures import pictures_of
from glyphwire_filters.core import shipped

FOLDERS = sorted(folder for folder in shipped("projects").iterdir() if folder.is_dir())


@pytest.fixture(params=FOLDERS, ids=lambda folder: folder.name)
def example(request):
    return glyphwire.load(request.param / f"{request.param.name}.gwproj")


def test_it_is_complete(example):
    checked = example.checked
    assert (checked.folder / "README.md").is_file()
    assert not [*checked.problems, *missing_files(checked)]
    assert with_every_parameter(checked) == checked.project
    assert example.entry.picture_input == "image"


def test_its_samples_give_their_recorded_results(example):
    samples, folder = example.checked.project.samples, example.checked.folder
    pictures = [picture for sample in samples for picture in pictures_of(str(folder / sample.file), sample.expected)]
    assert pictures
    assert all(picture.expected for picture in pictures)
    rows = [row for picture in pictures for row in rows_for(example, picture)]
    assert [(row.source, row.error) for row in rows if row.status != "ok"] == []


@pytest.mark.parametrize("shape", [(64, 96), (64, 96, 3)])
def test_a_blank_picture_is_no_error_and_does_not_pass(example, shape):
    assert not example.run(image=np.full(shape, 200, np.uint8)).get("passed")
