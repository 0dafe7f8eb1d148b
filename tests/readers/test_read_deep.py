from dataclasses import replace

import cv2
import numpy as np
import pytest

from glyphwire_filters import detect_text, read_text_deep
from glyphwire_filters.core import REFUSED, CoordinateSystem, FilterError, Point, Rectangle
from glyphwire_filters.readers.deep_model import DeepModel, installed_model
from glyphwire_filters.readers.network.files import installed_network
from glyphwire_filters.readers.network.runtime import Network, network_input, resized
from tests.readers.printing import printed

CODE = printed("LOT 4471-B")


@pytest.mark.parametrize(
    "picture",
    [CODE, ~CODE, np.dstack([CODE, CODE // 2, CODE]), CODE.astype(np.uint16) * 16, CODE.astype(np.float32) / 255],
    ids=["grey", "bright", "colour", "12 bits", "float"],
)
def test_it_reads_a_line(picture):
    result = read_text_deep(picture)
    assert (result.characters, result.accepted, len(result.boxes)) == ("LOT 4471-B", True, 9)


@pytest.mark.parametrize("text", ["7", "1000", "0.50"])
def test_lone_and_repeated_characters_are_kept(text):
    assert read_text_deep(printed(text)).text == text


@pytest.mark.parametrize("shape", [(1, 1), (40, 200), (300, 2)])
def test_an_empty_field_is_refused(shape):
    assert read_text_deep(np.full(shape, 180, np.uint8)).characters == REFUSED


def test_the_format_settles_look_alikes_and_refuses_other_print():
    assert read_text_deep(printed("SOLO"), pattern=r"S\dL\d").characters == "S0L0"
    assert read_text_deep(printed("12K45"), alphabet="0123456789").characters == f"12{REFUSED}45"
    assert not read_text_deep(printed("1245"), words=["1243", "12456"]).accepted


def test_either_way_up_reads_a_turned_line_and_places_its_boxes():
    result = read_text_deep(CODE[::-1, ::-1], either_way_up=True)
    assert result.characters == "LOT 4471-B"
    assert result.boxes[0].x > result.boxes[-1].x


def test_print_that_reads_differently_each_way_up_is_refused():
    assert read_text_deep(printed("908")).accepted
    assert not read_text_deep(printed("908"), either_way_up=True).accepted


def test_boxes_lie_on_the_characters_of_an_aligned_field():
    frame = np.full((400, 300), 225, np.uint8)
    line = printed("H  K  4")
    height, width = line.shape
    frame[50 : 50 + width, 100 : 100 + height] = np.rot90(line, -1)
    roi, part = Rectangle(Point(0, 0), width, height), CoordinateSystem(Point(100 + height / 2, 50 + width / 2), 90)
    result = read_text_deep(frame, roi, part)
    centres = cv2.connectedComponentsWithStats((frame < 128).view(np.uint8))[3][1:]
    assert result.text.replace(" ", "") == "HK4"
    for (x, y), box in zip(centres, result.boxes, strict=True):
        assert box.x < x < box.x + box.width
        assert box.y < y < box.y + box.height


def test_the_eight_bit_graph_agrees_with_the_file_as_it_is():
    batch = network_input([resized(CODE, 190, 48)], 208)
    exact = Network(installed_network("rec").read_bytes()).run(batch)
    assert np.abs(installed_model().network.run(batch) - exact).max(axis=2).mean() < 0.03


def test_a_model_is_taken_from_a_folder(tmp_path):
    with pytest.raises(FilterError, match=r"must hold one \.onnx file"):
        read_text_deep(CODE, model_folder=tmp_path)
    (tmp_path / "my_det.onnx").write_bytes(b"no network")
    with pytest.raises(FilterError, match=r"my_det\.onnx: the model is damaged"):
        read_text_deep(CODE, model_folder=tmp_path)
    (tmp_path / "my_rec.onnx").symlink_to(installed_network("rec"))
    assert read_text_deep(CODE, model_folder=tmp_path).text == "LOT 4471-B"


def test_a_model_without_its_characters_takes_them_from_a_dictionary(tmp_path):
    model = installed_model()
    (tmp_path / "rec.onnx").write_bytes(model.graph)
    with pytest.raises(FilterError, match="does not list its characters"):
        read_text_deep(CODE, model_folder=tmp_path)
    (tmp_path / "keys.txt").write_text("\n".join(model.classes[1:-1]) + "\n", "utf-8-sig", newline="\r\n")
    assert read_text_deep(CODE, model_folder=tmp_path).text == "LOT 4471-B"


def test_a_dictionary_in_another_encoding_is_refused(tmp_path):
    (tmp_path / "rec.onnx").write_bytes(installed_model().graph)
    (tmp_path / "keys.txt").write_text("汉\n字\n", "gbk")
    with pytest.raises(FilterError, match="not UTF-8"):
        read_text_deep(CODE, model_folder=tmp_path)


def test_a_folder_that_cannot_be_listed_is_an_error(tmp_path):
    with pytest.raises(FilterError, match="cannot read the folder"):
        read_text_deep(CODE, model_folder=tmp_path / ("x" * 5000))


def test_a_saved_model_gives_the_same_scores_and_a_damaged_one_is_refused():
    model = replace(installed_model(), stretch=1.3)
    data = model.to_bytes()
    assert read_text_deep(CODE, model=DeepModel.from_bytes(data)) == read_text_deep(CODE, model=model)
    with pytest.raises(FilterError, match="damaged"):
        DeepModel.from_bytes(data[:-3000])


def test_a_line_too_long_to_read_is_an_error():
    with pytest.raises(FilterError, match="times as wide as high"):
        read_text_deep(np.zeros((10, 5000), np.uint8))


@pytest.mark.parametrize("angle", [0, 25, -70])
def test_lines_are_found_in_order_at_any_angle(angle):
    frame = np.pad(printed("BATCH 4471\nEXP 03/2029"), 70, constant_values=225)
    height, width = frame.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), -angle, 1)
    frame = cv2.warpAffine(frame, turn, (width, height), borderValue=225)
    lines = detect_text(frame, max_side=320).lines
    assert [line.angle for line in lines] == pytest.approx([angle] * 2, abs=3)
    assert [read_text_deep(frame, line).text for line in lines] == ["BATCH 4471", "EXP 03/2029"]


def test_lines_found_in_a_box_are_placed_in_the_whole_picture():
    frame = np.pad(CODE, ((150, 20), (200, 30)), constant_values=225)
    centre = Point(200 + CODE.shape[1] / 2, 150 + len(CODE) / 2)
    (line,) = detect_text(frame, Rectangle(Point(centre.x - 20, centre.y - 10), 240, 100)).lines
    assert line.centre == pytest.approx(centre, abs=4)
    assert detect_text(frame[:100]).lines == []
