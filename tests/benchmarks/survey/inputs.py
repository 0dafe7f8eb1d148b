"""Seeded pictures, shapes, texts, models and files, at a multiple of the usual size."""

import string
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
import zxingcpp

import glyphwire_filters as filters
from glyphwire_filters.core import Box, Circle, Point, Polyline, Region, Segment, shipped
from tests.locate import scenes
from tests.ocr import specimens

FRAME = 1280, 1024
LENGTH = 1000  # Of an array or a string.


class Inputs:
    def __init__(self, scale, seed, folder):
        self.scale, self.seed, self.folder = scale, seed, Path(folder)
        self.width, self.height = self.size = tuple(round(side * scale**0.5) for side in FRAME)
        self.count = LENGTH * scale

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
