"""The examples of the language give their recorded results in the studio, also after undo, save and reopening."""

import shutil

import pytest

from glyphwire.engine.batch import agrees
from glyphwire.project.edits import remove_nodes
from glyphwire.project.model import OUTPUTS, Address, Place
from glyphwire_filters.core import shipped
from glyphwire_filters.core.values import to_json
from tests.gui.driving import settle


@pytest.mark.parametrize("name", ["production_year", "id_card"])
def test_an_example_survives_undo_save_and_reopening(studio, tmp_path, name):
    path = shutil.copytree(shipped(f"projects/{name}"), tmp_path / name) / f"{name}.gwproj"
    session = studio.session
    assert studio.files.open(path)
    original = session.project
    session.apply(remove_nodes(original, Place(), list(session.body.nodes)), "Delete")
    session.undo()
    assert studio.files.save_to(path.with_stem("saved"))
    assert studio.files.open(path.with_stem("saved"))
    assert session.project == original

    for sample in original.samples:
        session.show_sample(path.parent / sample.file)
        settle(session)
        shown = {output: to_json(session.value(Address(OUTPUTS, output))) for output in sample.expected}
        assert agrees(shown, dict(sample.expected)), (sample.file, shown)
