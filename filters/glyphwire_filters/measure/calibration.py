"""From pixels to millimetres: a lens's distortion and a plane's perspective, learnt from pictures of a chessboard."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import cv2
import numpy as np

from glyphwire_filters.core import FilterError, Hint, Image, Point, Range, RecordArray, filter, to_grey, to_uint8
from glyphwire_filters.core.geometry import Points

_SEARCH_SIDE = 1000  # A board is looked for at about this size first.
_WORST_ERROR = 1.0  # Pixels. Beyond this the board is bent, or its corners were mistaken.

Corners = Annotated[int, Range(3, 200), "The corners where four squares meet: one fewer than the squares."]


@dataclass(frozen=True)
class Calibration:
    """For pictures of `width` × `height`. The lens bends them about `centre`; `homography` then gives millimetres.

    A point r half-diagonals from the centre truly lies 1 + k1·r² + k2·r⁴ times as far out.
    """

    width: int
    height: int
    centre: Point
    k1: float
    k2: float
    homography: tuple[float, ...] = (1, 0, 0, 0, 1, 0, 0, 0, 1)

    def __post_init__(self) -> None:
        if len(self.homography) != 9 or min(self.width, self.height) < 1:
            raise ValueError("a calibration has a size, and nine numbers in its homography")
        if not np.linalg.det(np.reshape(self.homography, (3, 3))):
            raise ValueError("a calibration's homography must have an inverse")

    def to_world(self, points: Points) -> Points:
        relative = points - self.centre
        straight = self.centre + relative * self._stretch(np.hypot(*relative.T))[:, None]
        return _mapped(straight, np.reshape(self.homography, (3, 3)))

    def to_image(self, points: Points) -> Points:
        relative = _mapped(points, np.linalg.inv(np.reshape(self.homography, (3, 3)))) - self.centre
        seen = np.linspace(0, 0.7 * np.hypot(self.width, self.height), 2000)
        stretch = self._stretch(seen)
        true = np.maximum.accumulate(seen * stretch)
        return self.centre + relative / np.interp(np.linalg.norm(relative, axis=1, keepdims=True), true, stretch)

    def _stretch(self, radii: Points) -> Points:
        squares = 4 * radii**2 / (self.width**2 + self.height**2)
        return 1 + self.k1 * squares + self.k2 * squares**2


class CalibrationOutputs(NamedTuple):
    calibration: Calibration
    error: Annotated[float, Hint.MAIN, "How far the corners lie from the model, in pixels: expect under 0.3."]
    corners: Annotated[Sequence[Point], "Those of the plane's picture. The first is (0, 0) in millimetres."]


@filter("CalibrateCamera_Chessboard", keywords=("lens", "distortion", "millimetres", "scale", "checkerboard", "plane"))
def calibrate_camera_chessboard(
    image: Annotated[Image, "The board lying in the plane where parts will be measured."],
    lens_images: Annotated[
        Sequence[Image] | None, "The board at other places and tilts, out to the corners. Auto: inImage alone."
    ] = None,
    columns: Corners = 9,
    rows: Corners = 6,
    square_size: Annotated[float, Range(0.001, 10_000), "The side of one square, in millimetres."] = 10.0,
) -> CalibrationOutputs:
    """Learn the lens's distortion and the working plane from pictures of a chessboard, to measure in millimetres."""
    from scipy.optimize import least_squares

    height, width = image.shape[:2]
    views = [_board_corners(image, columns, rows, "the picture", "image")]
    for number, other in enumerate(lens_images or (), 1):
        if other.shape[:2] != (height, width):
            raise FilterError(f"picture {number} is not {width} × {height}, as the plane's is", "lens_images")
        views.append(_board_corners(other, columns, rows, f"picture {number}", "lens_images"))
    board = np.mgrid[:rows, :columns][::-1].reshape(2, -1).T * float(square_size)

    def lens(values: Sequence[float]) -> Calibration:
        x, y, k1, k2 = map(float, values)
        return Calibration(width, height, Point((0.5 + x) * width, (0.5 + y) * height), k1, k2)

    def misfits(values: Sequence[float]) -> Points:
        straight = [lens(values).to_world(view) for view in views]
        errors = [_mapped(board, _homography(board, view)) - view for view in straight]
        # A weak pull towards a perfect lens settles what the boards leave open, such as the centre of no distortion.
        return np.concatenate((np.ravel(errors), np.multiply(values, (1, 1, 0.1, 1))))

    fit = least_squares(misfits, np.zeros(4))
    error = float(np.sqrt(2 * np.mean(fit.fun[:-4] ** 2)))
    if error > _WORST_ERROR * max(1, width / 2000):
        raise FilterError(f"the corners lie {error:.1f} pixels off a flat grid: use a flat board, in focus", "image")
    found = lens(fit.x)
    homography = np.linalg.inv(_homography(board, found.to_world(views[0])))
    calibration = Calibration(width, height, found.centre, found.k1, found.k2, tuple(homography.ravel().tolist()))
    return CalibrationOutputs(calibration, error, RecordArray(Point, views[0]))


def _board_corners(image: Image, columns: int, rows: int, name: str, parameter: str) -> Points:
    """Row by row, starting nearest the picture's top left, and never mirrored."""
    grey = to_uint8(to_grey(image))
    for shrink in sorted({max(grey.shape) // _SEARCH_SIDE or 1, 1}, reverse=True):
        grid = _rough_grid(grey, shrink, columns, rows)
        if grid is not None and sorted(grid.shape[:2]) == sorted((rows, columns)):
            break
    if grid is None:
        cause = f"{name} shows no whole chessboard of {columns + 1} × {rows + 1} squares ({columns} × {rows} corners)"
        raise FilterError(cause, parameter)
    if sorted(grid.shape[:2]) != sorted((rows, columns)):
        cause = f"the board in {name} has {grid.shape[1]} × {grid.shape[0]} corners, not {columns} × {rows}"
        raise FilterError(cause, "columns")
    grid = np.ascontiguousarray(grid if grid.shape[:2] == (rows, columns) else grid.swapaxes(0, 1))
    reach = int(np.clip(min(np.linalg.norm(np.diff(grid, axis=axis), axis=2).min() for axis in (0, 1)) / 3, 2, 15))
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 30, 0.001)
    soft = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), min(reach / 5, 1.5))
    grid = cv2.cornerSubPix(soft, grid.reshape(-1, 1, 2), (reach, reach), (-1, -1), stop).reshape(grid.shape) + 0.5
    if np.linalg.det([grid[0, -1] - grid[0, 0], grid[-1, 0] - grid[0, 0]]) < 0:
        grid = grid[::-1]
    return (grid if grid[0, 0].sum() < grid[-1, -1].sum() else grid[::-1, ::-1]).reshape(-1, 2).astype(np.float64)


def _rough_grid(grey: Image, shrink: int, columns: int, rows: int) -> Image | None:
    """The corners of a board of at least this size, as a table of its own size, found on a shrunken picture."""
    if min(grey.shape) <= 2 * max(min(columns, rows), 8) * shrink:
        return None
    small = cv2.resize(grey, None, None, 1 / shrink, 1 / shrink, cv2.INTER_AREA)
    is_found, corners, marks = cv2.findChessboardCornersSBWithMeta(small, (columns, rows), cv2.CALIB_CB_LARGER)
    return (corners.reshape(*marks.shape, 2) + 0.5) * shrink - 0.5 if is_found else None


def _homography(source: Points, target: Points) -> Points:
    """Least squares in double precision: OpenCV's rounds to single, which is too rough to differentiate."""
    middle, spread = source.mean(0), source.std()
    centring = np.array([[1, 0, -middle[0]], [0, 1, -middle[1]], [0, 0, spread]]) / spread
    known = np.column_stack((_mapped(source, centring), np.ones(len(source))))
    equations = np.hstack((np.kron(np.eye(2), known), -target.T.reshape(-1, 1) * np.tile(known[:, :2], (2, 1))))
    return np.append(np.linalg.lstsq(equations, target.T.ravel())[0], 1).reshape(3, 3) @ centring


def _mapped(points: Points, homography: Points) -> Points:
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return mapped[:, :2] / mapped[:, 2:]
