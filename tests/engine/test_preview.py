import threading

import numpy as np
import pytest

from glyphwire.engine.cache import Kept, ResultCache
from glyphwire.engine.catalog import Catalog
from glyphwire.engine.check import check_project
from glyphwire.engine.errors import Stopped
from glyphwire.engine.pictures import Picture
from glyphwire.engine.preview import Call, Previewer, Request
from glyphwire.project.model import Address
from glyphwire_filters import save_image
from glyphwire_filters.core import Memory
from tests.engine.building import checked, graph, node, project

at = Address.parse


def chain(first=1, second=1):
    return graph(
        first=node("Plus", inA=first),
        second=node("Plus", inA="@first.outInteger", inB=second),
        third=node("Square", inSide="@second.outInteger"),
        aside=node("Plus", inA=100),
    )


def test_an_edit_runs_only_what_depends_on_it():
    previewer = Previewer()
    assert len(previewer.preview(Request(checked(chain()))).recomputed) == 4
    results = previewer.preview(Request(checked(chain(second=5))))
    assert results.recomputed == {"second", "third"}
    assert [results.value(at(port)) for port in ("third.outBox.width", "third.inSide", "second.inB")] == [7, 7, 5]
    assert not previewer.preview(Request(checked(chain()))).recomputed


@pytest.mark.parametrize("broken", [node("Divide", inA=1, inB=0), node("Divide"), node("Unknown")])
def test_an_error_stops_only_what_depends_on_it(broken):
    main = graph(broken=broken, after=node("Plus", inA="@broken.outQuotient"), aside=node("Plus", inA=1))
    results = Previewer().preview(Request(checked(main)))
    assert list(results.errors) == ["broken"]
    assert results.not_run == {"broken", "after"}
    assert results.value(at("aside.outInteger")) == 2
    assert not results.has(at("after.outInteger"))


def test_a_preview_never_runs_effects_but_a_run_does(tmp_path):
    note = tmp_path / "note.txt"
    writer = graph(write=node("WriteNote", inFile=str(note), inText="hello"))
    request, previewer = Request(checked(graph(call=node("Write")), Write=writer)), Previewer()
    assert not previewer.preview(request).errors
    assert not note.exists()
    for _ in range(2):
        list(previewer.run(request, Memory()))
        assert note.read_text() == "hello"
        note.unlink()


def test_a_changed_file_is_read_again_also_inside_a_macrofilter(tmp_path):
    note = tmp_path / "note.txt"
    reader = graph({}, {"text": "read.outString"}, read=node("ReadNote", inFile=str(note)))
    request, previewer = Request(checked(graph(call=node("Read")), Read=reader)), Previewer()
    for text in ("one", "three"):
        note.write_text(text)
        assert previewer.preview(request).value(at("call.text")) == text


def test_a_user_filter_that_is_loaded_again_runs_its_new_code(tmp_path):
    previewer, mine = (
        Previewer(),
        project(graph(call=node("Inner")), Inner=graph({}, {"b": "own.outInteger"}, own=node("Own"))),
    )
    for number in (1, 2):
        source = f"from glyphwire_filters.core import filter\n@filter('Own')\ndef own() -> int:\n    return {number}\n"
        (tmp_path / "own.py").write_text(source)
        results = previewer.preview(Request(check_project(mine, Catalog(tmp_path, ["own.py"], allow_code=True))))
        assert results.value(at("call.b")) == number


def test_the_preview_looks_into_a_chosen_element_or_iteration():
    task = graph({"a": "Integer"}, settings={"kind": "task"}, count=node("Count", inUntil="@inputs.a"))
    project = checked(graph(sizes=node("UpTo", inCount=4), call=node("Loop", a="@sizes.outIntegers")), Loop=task)
    previewer, seen = Previewer(), []
    for number in range(6):
        results = previewer.preview(Request(project, calls=[Call("call", number)]))
        seen.append((results.inner.value(at("inputs.a")), results.inner.value(at("count.outInteger"))))
    assert results.call_count == 6
    assert seen == [(1, 0), (2, 0), (2, 1), (3, 0), (3, 1), (3, 2)]


def test_the_picture_replaces_the_file_of_a_lone_load_image(tmp_path):
    for value in (10, 20):
        save_image(np.full((2, 2), value, np.uint8), tmp_path / f"{value}.png")
    load = node("LoadImage", inFile=str(tmp_path / "10.png"))
    project = checked(graph({"image": "Image"}, load=load, corner=node("Corner", inImage="@load.outImage")))
    previewer = Previewer()
    for picture, value in ((None, 10), (Picture(str(tmp_path / "20.png")), 20), (None, 10)):
        results = previewer.preview(Request(project, picture))
        assert results.value(at("corner.outInteger")) == value
        assert results.picture_address(at("corner.outInteger")) == at("load.outImage")
    assert "gone.png" in str(previewer.preview(Request(project, Picture("gone.png"))).errors["inputs"])


def test_a_preview_stops_before_its_next_node():
    stop, started = threading.Event(), []
    with pytest.raises(Stopped):
        Previewer().preview(
            Request(checked(chain()), stop=stop, before_node=lambda *at: (started.append(at), stop.set()))
        )
    assert len(started) == 1


def test_the_cache_keeps_to_its_bytes_and_counts_the_picture_behind_a_crop():
    cache = ResultCache(3_500_000)
    for key in range(10):
        picture = np.zeros((1000, 1000), np.uint8)
        cache.put(key, Kept([[picture[row:, :1] for row in range(200)]]))
    assert [key for key in range(10) if cache.get(key)] == [7, 8, 9]


def test_a_number_from_another_picture_does_not_move_a_result_onto_it():
    main = graph(
        {"image": "Image"},
        crop=node("CropImage", inImage="@inputs.image", inBox={"x": 1, "y": 1, "width": 2, "height": 2}),
        bright=node("ThresholdToRegion", inImage="@crop.outImage", inMinValue=1),
        opened=node("OpenRegion", inRegion="@bright.outRegion"),
        radius=node("Corner", inImage="@inputs.image"),
        grown=node("DilateRegion", inRegion="@opened.outRegion", inRadiusX="@radius.outInteger"),
    )
    results = Previewer().preview(Request(checked(main), Picture("given", image=np.ones((4, 4), np.uint8))))
    assert results.picture_address(at("grown.outRegion")) == at("crop.outImage")
    assert results.picture_address(at("radius.outInteger")) == at("inputs.image")
