"""Which of the Inputs each filter is given.

An input gets its value from the filter's own entry in SPECIAL, else from its category's, else by its type. So a new
filter needs an entry only if a page of print, or its like, gives it no work. An entry is the name of an attribute of
Inputs, or a function of one.
"""

import string

import numpy as np

import glyphwire_filters as filters
from glyphwire_filters.core import Mask, Point, Polyline, Rectangle, Region, Segment
from glyphwire_filters.core.spec import REQUIRED
from glyphwire_filters.core.types import Scalar, Variable, definite, element_type, with_element
from tests.filter_inputs import ordinary
from tests.locate import scenes


def arguments_for(spec, inputs):
    chosen = {**BY_CATEGORY.get(spec.category, {}), **SPECIAL.get(spec.name, {})}
    return [
        _made(chosen[port.parameter], inputs) if port.parameter in chosen else _by_type(port, inputs)
        for port in spec.inputs
    ]


def _made(entry, inputs):
    return getattr(inputs, entry) if isinstance(entry, str) else entry(inputs)


def _by_type(port, inputs):
    if port.default is not REQUIRED:
        return port.default
    port_type = settled(definite(port.type))
    entry = BY_TYPE.get(str(port_type).replace("?", ""))
    return _made(entry, inputs) if entry else ordinary(port_type)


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
