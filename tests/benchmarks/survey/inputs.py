"""Seeded inputs for any filter, at a multiple of the usual size.

An input gets its value from the filter's own entry in SPECIAL, else from its category's, else by its type. So a new
filter needs an entry only if a page of print, or its like, gives it no work. An entry is the name of an attribute of
Inputs, or a function of one.
"""

import string
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
import zxingcpp

import glyphwire_filters as filters
from glyphwire_filters.core import Box, Circle, Mask, Point, Polyline, Rectangle, Region, Segment, shipped
from glyphwire_filters.core.spec import REQUIRED
from glyphwire_filters.core.types import Scalar, Variable, definite, element_type, with_element
from tests.filter_inputs import ordinary
from tests.locate import scenes
from tests.ocr import specimens

FRAME = 1280, 1024
LENGTH = 1000  # Of an array or a string.


class Inputs:
    def __init__(self, scale, seed, folder):
        self.scale, self.seed, self.folder = scale, seed, Path(folder)
        self.width, self.height = self.size = tuple(round(side * scale**0.5) for side in FRAME)
        self.count = LENGTH * scale

    def arguments(self, spec):
        chosen = {**BY_CATEGORY.get(spec.category, {}), **SPECIAL.get(spec.name, {})}
        return [
            self._made(chosen[port.parameter]) if port.parameter in chosen else self._by_type(port)
            for port in spec.inputs
        ]

    def _made(self, entry):
        return getattr(self, entry) if isinstance(entry, str) else entry(self)

    def _by_type(self, port):
        if port.default is not REQUIRED:
            return port.default
        port_type = settled(definite(port.type))
        entry = BY_TYPE.get(str(port_type).replace("?", ""))
        return self._made(entry) if entry else ordinary(port_type)

    @property
    def random(self):
        """Each input starts afresh, so that it does not depend on which others were made."""
        return np.random.default_rng(self.seed)

    def _words(self, count, letters=string.ascii_lowercase):
        random = self.random
        return ["".join(random.choice(list(letters), random.integers(2, 9))) for _ in range(count)]

    def photographed(self, picture):
        return scenes.expose(self.random, 50 + np.float32(0.65) * picture, noise=3, blur=0.7)

    def renewed(self, sample):
        """An example's sample with new noise, repeated: along a line if it is one, else over a sheet."""
        rows = 1 if sample.shape[1] > 2.5 * sample.shape[0] or self.scale % 2 else 2
        repeated = np.tile(sample, (rows, self.scale // rows, 1)[: sample.ndim])
        return (repeated + self.random.normal(0, 1.5, repeated.shape)).round().clip(0, 255).astype(np.uint8)

    # Numbers and text.

    @cached_property
    def reals(self):
        return self.random.uniform(0, 100, self.count).tolist()

    @cached_property
    def words(self):
        return self._words(self.count)

    @cached_property
    def text(self):
        return " ".join(self.words)[: self.count]

    @cached_property
    def points(self):
        """Near a circle."""
        turns = np.linspace(0, 2 * np.pi, self.count, endpoint=False)
        rim = 0.4 * self.height * np.column_stack((np.cos(turns), np.sin(turns))) + self.centre
        return list(Polyline.through(rim + self.random.normal(0, 0.3, rim.shape)).points)

    @cached_property
    def answers(self):
        return self.random.integers(0, 5, self.count).tolist()

    @cached_property
    def vectors(self):
        return self.random.normal(0.7 * np.eye(5, 16)[self.answers], 0.2).tolist()

    # Shapes, which grow with the picture.

    @property
    def centre(self):
        return Point(self.width / 2, self.height / 2)

    @property
    def box(self):
        return Box(self.width // 8, self.height // 8, self.width * 3 // 4, self.height * 3 // 4)

    @property
    def rectangle(self):
        return self.box.to_rectangle()._replace(angle=7.0)

    @property
    def circle(self):
        return Circle(self.centre, 0.4 * self.height)

    @property
    def segment(self):
        return Segment(Point(0.1 * self.width, 0.5 * self.height), Point(0.9 * self.width, 0.52 * self.height))

    # Pictures, and what is found in them.

    @cached_property
    def page(self):
        picture, words = np.full(self.size[::-1], 255, np.uint8), iter(self._words(self.width * self.height // 2500))
        for y in range(70, self.height - 40, 40):
            x = 50
            while x < self.width - 200:
                cv2.putText(picture, word := next(words), (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.9, 0, 1, cv2.LINE_AA)
                x += cv2.getTextSize(word, cv2.FONT_HERSHEY_SIMPLEX, 0.9, 1)[0][0] + 14
        return self.photographed(picture)

    @cached_property
    def tilted_page(self):
        return filters.rotate_image(self.page, 3, size_mode="preserve").image

    @cached_property
    def colour(self):
        return cv2.merge((self.page, self.page // 2 + 60, self.page[::-1]))

    @cached_property
    def ink(self):
        return Region.from_mask(self.page < 150)

    @cached_property
    def blobs(self):
        return filters.split_region_into_blobs(self.ink)

    @cached_property
    def sheet(self):
        """A bright quadrilateral."""
        picture = np.full(self.size[::-1], 40, np.uint8)
        cv2.fillPoly(picture, [self.rectangle.corners().astype(np.int32)], 255, cv2.LINE_AA)
        return self.photographed(picture)

    @cached_property
    def disc(self):
        picture = np.zeros(self.size[::-1], np.uint8)
        return self.photographed(cv2.circle(picture, np.int32(self.centre), int(self.circle.radius), 255, -1))

    @cached_property
    def line_text(self):
        return "".join(self.random.choice(list(string.digits), 12 * self.scale))

    @cached_property
    def line(self):
        return specimens.photographed(specimens.printed(self.line_text, tracking=4), self.seed)

    @cached_property
    def line_ink(self):
        return Region.from_mask(self.line < 135)

    @cached_property
    def characters(self):
        return filters.split_region_into_multiple_characters(self.line_ink).regions

    @cached_property
    def reading(self):
        return filters.read_text(self.characters).reading

    @cached_property
    def samples(self):
        return specimens.noisy_samples(string.digits, 5 * self.scale, self.seed)

    @cached_property
    def codes(self):
        return ["".join(row) for row in self.random.choice(list(string.digits), (5 * self.scale, 8))]

    @cached_property
    def code_lines(self):
        return [specimens.photographed(specimens.printed(code), self.seed) for code in self.codes]

    @cached_property
    def chinese_lines(self):
        picture = self.renewed(filters.load_image(shipped("projects/chinese_text/samples/mixed.jpg")))
        return [Region.from_mask(filters.convert_to_grey(picture) < 128)]

    @cached_property
    def pump(self):
        return self.renewed(filters.load_image(shipped("projects/pump_display/samples/near.jpg")))

    @cached_property
    def lines(self):
        return filters.find_text_lines(self.page)

    @cached_property
    def laid_out(self):
        return filters.make_page(self.page, self.lines, self.readings(self.lines))

    def readings(self, lines):
        return [Inputs(1, self.seed, self.folder).reading] * len(lines)

    @cached_property
    def grid(self):
        picture, random = np.full(self.size[::-1], 255, np.uint8), self.random
        columns, rows = range(40, self.width - 20, 150), range(40, self.height - 20, 45)
        for x in columns:
            picture[rows[0] : rows[-1] + 2, x : x + 2] = 0
        for y in rows:
            picture[y : y + 2, columns[0] : columns[-1]] = 0
            for x in columns[:-1] if y < rows[-1] else ():
                cv2.putText(picture, str(random.integers(10**5)), (x + 15, y + 32), 0, 0.8, 0, 1, cv2.LINE_AA)
        return self.photographed(picture)

    @cached_property
    def ruled(self):
        return filters.find_table_rules(self.grid)

    @cached_property
    def cells(self):
        return filters.find_table_cells(self.ruled.rules)

    @cached_property
    def cell_lines(self):
        return filters.find_cell_lines(self.ruled.cleared, self.cells)

    @cached_property
    def table(self):
        return filters.fill_table(self.cells, self.cell_lines, self.readings(self.cell_lines))

    @cached_property
    def label(self):
        picture = np.full(self.size[::-1], 255, np.uint8)
        picture[: self.height // 2] = self.page[: self.height // 2]
        for left, kind in ((100, zxingcpp.BarcodeFormat.DataMatrix), (500, zxingcpp.BarcodeFormat.Code128)):
            code = np.array(zxingcpp.create_barcode(self.codes[0], kind).to_image(scale=4))
            picture[-300:, left:][: code.shape[0], : code.shape[1]] = code
        return self.photographed(picture)

    @cached_property
    def parts(self):
        pose = scenes.random_pose(self.random, self.size)
        return scenes.scene(self.random, self.size, [pose], clutter=100, shapes=scenes.ON_A_PLATE)

    @cached_property
    def template(self):
        return cv2.resize(scenes.template_picture(), None, fx=self.scale**0.5, fy=self.scale**0.5)

    @cached_property
    def chessboard(self):
        squares = np.pad(np.indices((7, 10)).sum(0) % 2 * 255, 2, constant_values=255).astype(np.uint8)
        board = cv2.resize(squares, self.size, interpolation=cv2.INTER_NEAREST)
        return self.photographed(filters.rotate_image(board, 4, size_mode="preserve", border_value=255).image)

    @cached_property
    def calibration(self):
        return filters.Calibration(*self.size, self.centre, 0.05, 0.01, (0.1, 0.002, 0, -0.002, 0.1, 0, 1e-6, 0, 1))

    # Files.

    def path(self, name):
        return self.folder / f"{self.scale}_{name}"

    @cached_property
    def picture_file(self):
        filters.save_image(self.page, path := self.path("page.png"))
        return path

    @cached_property
    def object_file(self):
        filters.save_object(self.reals, path := self.path("reals.gwdata"))
        return path

    @cached_property
    def picture_folder(self):
        (folder := self.path("folder")).mkdir()
        for number in range(100 * self.scale):
            cv2.imwrite(str(folder / f"{number}.png"), self.page[:64, :256])
        return folder

    @cached_property
    def video_file(self):
        video = cv2.VideoWriter(str(path := self.path("video.avi")), cv2.VideoWriter.fourcc(*"MJPG"), 25, self.size)
        for _ in range(3):
            video.write(self.colour)
        video.release()
        return path

    @cached_property
    def font_file(self):
        (path := self.path("font.ttf")).write_bytes(specimens.ImageFont.load_default(44).font_bytes)
        return path


def settled(port_type):
    """An open type as a Real, or else as the first that it may become."""
    if not isinstance(variable := element_type(port_type), Variable):
        return port_type
    is_real = not variable.choices or Scalar(float) in variable.choices
    return with_element(port_type, Scalar(float) if is_real else variable.choices[0])


def given(value):
    return lambda _: value


def new_file(name):
    return lambda inputs: inputs.path(name)


def each(names, **entries):
    return dict.fromkeys(names.split(), entries)


def _trained(init, train):
    return lambda inputs: train(init(), inputs.vectors, inputs.answers).model


def _scattered(inputs, make):
    return [make(Point(*at)) for at in inputs.random.uniform(0, inputs.size, (100 * inputs.scale, 2)).tolist()]


BY_TYPE = {
    "Image": "page",
    "Region": "ink",
    "RegionArray": "blobs",
    "Box": "box",
    "Rectangle": "rectangle",
    "Circle": "circle",
    "Segment": "segment",
    "Mask": lambda inputs: Mask.of(inputs.rectangle),
    "Polyline": lambda inputs: Polyline.through(inputs.rectangle.corners(), closed=True),
    "String": "text",
    "StringArray": "words",
    "RealArray": "reals",
    "RealArrayArray": "vectors",
    "IntegerArray": "answers",
    "BoolArray": lambda inputs: [value > 50 for value in inputs.reals],
    "PointArray": "points",
    "RectangleArray": "lines",
    "Reading": "reading",
    "CharacterSampleArray": "samples",
    "Calibration": "calibration",
    "Spectrum": lambda inputs: filters.fourier_transform(inputs.page),
    "Transform": lambda inputs: filters.rotate_image(inputs.page, 7).transform,
    "Page": "laid_out",
    "PageArray": lambda inputs: [inputs.laid_out],
    "Table": "table",
    "TableArray": lambda inputs: [inputs.table],
    "EdgeModel": lambda _: filters.create_edge_model(scenes.template_picture(), scenes.TEMPLATE_BOX).edge_model,
    "GrayModel": lambda _: filters.create_gray_model(scenes.template_picture(), scenes.TEMPLATE_BOX),
}
BY_CATEGORY = {
    "chinese": {"lines": "chinese_lines"},
    "codes": {"image": "label", "text": given("(01)09521234543213(17)290200(10)AB-12"), "date": given("290200")},
    "displays": {"image": "pump"},
    "geometry": dict.fromkeys(("line2", "segment2"), lambda inputs: Segment(Point(0, 0), Point(*inputs.size))),
    "locate": {"image": "parts", "file": "picture_file"},
    "loops": {"folder": "picture_folder"},
    "measure": {"scan_path": lambda inputs: Polyline.through(inputs.segment)},
    "ocr": {
        "image": "line",
        "region": "line_ink",
        "characters": "characters",
        "character_regions": "characters",
        "images": "code_lines",
        "texts": "codes",
        "truth": lambda inputs: inputs.text.replace("a", "o"),
    },
    "pages": {"readings": lambda inputs: inputs.readings(inputs.lines), "file": new_file("page.hocr")},
    "readers": {"image": "line", "images": "code_lines", "texts": "codes"},
    "region": {"frame_width": "width", "frame_height": "height"},
    "tables": {"image": "grid", "rules": lambda inputs: inputs.ruled.rules, "file": new_file("table.xlsx")},
    "text": {"pattern": given(r"\b[a-m]\w+"), "part": lambda inputs: inputs.text[-12:], "old": given("a")},
}
SPECIAL = {
    **each(
        "AverageChannels AverageChannels_Weighted ConvertToGrey HsvToRgb MaxChannels RgbToHsv SelectChannel "
        "SplitChannels ThresholdToRegion_Color ThresholdToRegion_HSV",
        image="colour",
    ),
    **each("DeskewImage DetectSkewAngle", image="tilted_page"),
    **each("RotateImage RotateRegion ShearRegion", angle=given(7.0)),
    **each("CreateEdgeModel CreateGrayModel", image="template"),
    **each("FindCellLines FindTables SupplyTableRules", image=lambda inputs: inputs.ruled.cleared),
    **each("ParseInteger ParseReal ComputeCheckDigit VerifyCheckDigit", string="line_text"),
    **each("CreateIntegerSequence CreateUniformArray", count="count"),
    **each("FindInArray TestArrayContains", value=lambda inputs: inputs.reals[-1]),
    "CalibrateCamera_Chessboard": {"image": "chessboard"},
    "ConvertPixelType": {"image": lambda inputs: inputs.page * np.uint16(257)},
    "DetectText": {"image": "page"},
    "DrawShape": {"shape": "circle"},
    "DrawShapes": {"shapes": lambda inputs: _scattered(inputs, lambda at: Rectangle(at, 60, 20, 7))},
    "DrawString": {"string": "line_text"},
    "DrawStrings": {
        "strings": lambda inputs: inputs.words[: 100 * inputs.scale],
        "locations": lambda inputs: _scattered(inputs, Point._make),
    },
    "ExportOcrClusters": {
        "ocr_model": lambda inputs: filters.train_ocr_clusters(inputs.samples).ocr_model,
        "file": new_file("clusters.csv"),
    },
    "FillTable": {
        "table": "cells",
        "lines": "cell_lines",
        "readings": lambda inputs: inputs.readings(inputs.cell_lines),
    },
    "FindQuadrilateral": {"image": "sheet"},
    "FitCircleToEdges": {"image": "disc"},
    "FitSegmentToEdges": {
        "image": "sheet",
        "fitting_field": lambda inputs: Segment(*Polyline.through(inputs.rectangle.corners()).points[:2]),
    },
    "FormatString": {"template": lambda inputs: "{} " * inputs.count},
    "GetFieldValue": {
        "masks": lambda inputs: [Mask(name=str(number)) for number in range(inputs.count)],
        "name": lambda inputs: str(inputs.count - 1),
    },
    "LUTTransformImage": {"table": given(list(map(float, range(255, -1, -1))))},
    "LoadImage": {"file": "picture_file"},
    "LoadObject": {"file": "object_file"},
    "MLP_Train": {"model": lambda _: filters.mlp_init()},
    "SVM_Train": {"model": lambda _: filters.svm_init()},
    "MLP_Classify": {
        "vector": lambda inputs: inputs.vectors[0],
        "model": _trained(filters.mlp_init, filters.mlp_train),
    },
    "SVM_Classify": {
        "vector": lambda inputs: inputs.vectors[0],
        "model": _trained(filters.svm_init, filters.svm_train),
    },
    "MakeCharacterSamples": {"characters": "line_text"},
    "MakeCharacterSamples_FromFont": {"file": "font_file", "characters": given(string.digits + string.ascii_letters)},
    "MaskToRegion": {"roi": lambda inputs: Mask.of(inputs.rectangle)},
    "NormalizeCharacter": {"character_region": lambda inputs: inputs.characters[0]},
    "ParseDate": {"string": given("30 JUN 2031")},
    "ReadSegmentDisplay": {"roi": lambda inputs: filters.find_segment_display(inputs.pump)[0]},
    "ReadVideo": {"file": "video_file"},
    "RegionQuadrilateral": {"region": lambda inputs: Region.from_mask(inputs.sheet > 150)},
    "ResizeImage": {"scale": given(0.5)},
    "ResizeRegion": {
        "frame_width": lambda inputs: inputs.width // 2,
        "frame_height": lambda inputs: inputs.height // 2,
    },
    "SaveImage": {"file": new_file("saved.png")},
    "SaveObject": {"object": "reals", "file": new_file("saved.gwdata")},
    "ScaleRegion": {"scale_x": given(1.3)},
    "SplitRegionIntoExactlyNCharacters": {"character_count": lambda inputs: len(inputs.line_text)},
    "SplitRegionIntoLines": {"region": "ink"},
    "ToString": {"value": "reals"},
    "TrainLanguageModel": {"text": lambda inputs: " ".join(inputs.words)},
    "TrainOcr_Deep": {"steps": given(3)},
    "TranslateRegion": {"delta_x": given(7), "delta_y": given(3)},
    "VerifyText": {"expected_text": "line_text"},
}
