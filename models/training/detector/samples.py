"""Draws augmented training samples, with their labels painted into the network's maps."""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.random import Generator
from numpy.typing import NDArray

from .camera import photograph
from .labels import CLASSES, KIND, LAYER, LINE, UNKNOWN_LINES, WIDGET, ZONE, ZONES, Labels, Screen
from .network import HEIGHT, LINE_COLUMNS, LINE_ROWS, STRIDE, WIDTH

# Only this middle share of a line's height is painted, so that close lines stay apart.
LINE_CORE = 0.6
RARE_CLASSES = [CLASSES.index(name) for name in ("radio", "checkbox", "switch")]

Map = NDArray[np.float32]


@dataclass(frozen=True)
class Sample:
    """A weight of zero marks what the labels do not say."""

    rgb: MatLike
    labels: Labels
    complete: bool
    zones: Map
    zone_weights: Map
    lines: Map
    line_weights: Map


class Pool:
    """The screens of one folder. Where the rare classes are not common already, they are drawn more."""

    def __init__(self, screens: list[Screen]) -> None:
        self.screens = screens
        odds = np.array([2.5 if s.has(WIDGET, *RARE_CLASSES) and not s.complete else 1.0 for s in screens])
        self.odds = odds / odds.sum()

    def draw(self, rng: Generator) -> Sample:
        first, second = (self.screens[i] for i in rng.choice(len(self.screens), 2, p=self.odds))
        image, labels = placed(first, rng)
        layered = any(screen.has(ZONE, 0, 1) for screen in (first, second))
        if rng.random() < 0.3 and not layered and first.complete == second.complete:
            image, labels = spliced((image, labels), placed(second, rng), rng)
        image = recoloured(image, rng, may_invert=not layered)
        if rng.random() < 0.55:
            image = photograph(image, rng)
        zones, lines = zone_maps(labels, first.complete), line_maps(labels, first.complete)
        return Sample(cv2.cvtColor(image, cv2.COLOR_BGR2RGB), labels, first.complete, *zones, *lines)


def placed(screen: Screen, rng: Generator) -> tuple[MatLike, Labels]:
    """Stretched to the network's input, then zoomed and shifted: a little, or sometimes a lot."""
    image = cv2.imread(str(screen.image))
    if image is None:
        raise SystemExit(f"{screen.image} is named in labels.jsonl but cannot be read as an image")
    size = np.array([WIDTH, HEIGHT])
    spread = 0.25 if rng.random() < 0.5 else 0.03
    zoom = np.exp(rng.uniform(-spread, spread) + rng.uniform(-spread, spread, 2) / 2)
    scaled = np.rint(size * zoom).astype(int)
    shift = np.rint((size - scaled) * rng.random(2) + rng.uniform(-4, 4, 2))
    labels = screen.labels.copy()
    labels[:, :4] = labels[:, :4] * np.tile(scaled / image.shape[1::-1], 2) + np.tile(shift, 2)
    smoothing = cv2.INTER_AREA if image.shape[0] > 1.4 * scaled[1] else cv2.INTER_LINEAR
    image = cv2.resize(image, scaled.tolist(), interpolation=smoothing)
    border = [float(v) for v in image[image.shape[0] // 2, 0]] if rng.random() < 0.7 else [0.0] * 3
    move = np.column_stack([np.eye(2), shift])
    image = cv2.warpAffine(image, move, (WIDTH, HEIGHT), flags=cv2.INTER_NEAREST, borderValue=border)
    return image, cropped(labels, 0, HEIGHT)


def cropped(labels: Labels, top: int, bottom: int) -> Labels:
    """Clips boxes to a band of the input, dropping those of which only a sliver is left."""
    clipped = labels.copy()
    clipped[:, :4] = labels[:, :4].clip([0, top] * 2, [WIDTH, bottom] * 2)
    before, after = labels[:, 2:4] - labels[:, :2], clipped[:, 2:4] - clipped[:, :2]
    return clipped[((after > 0.5 * before) | (after > 14)).all(1)]


def spliced(
    upper: tuple[MatLike, Labels], lower: tuple[MatLike, Labels], rng: Generator
) -> tuple[MatLike, Labels]:
    cut = int(rng.uniform(0.25, 0.75) * HEIGHT)
    image = np.concatenate([upper[0][:cut], lower[0][cut:]])
    return image, np.concatenate([cropped(upper[1], 0, cut), cropped(lower[1], cut, HEIGHT)])


def recoloured(image: MatLike, rng: Generator, may_invert: bool) -> MatLike:
    """Other brand colours, and dark themes. An inverted scrim would be lighter than its dialog."""
    if rng.random() < 0.4:
        image = cv2.transform(image, np.eye(3)[rng.permutation(3)])
    return cv2.bitwise_not(image) if may_invert and rng.random() < 0.12 else image


def coverage(boxes: Labels, cell_width: int, cell_height: int) -> Map:
    """The share of each cell that the boxes cover."""

    def along(start: Map, end: Map, length: int, step: int) -> Map:
        edges = np.arange(0, length, step, dtype=np.float32)
        return (np.minimum(end[:, None], edges + step) - np.maximum(start[:, None], edges)).clip(0) / step

    rows = along(boxes[:, 1], boxes[:, 3], HEIGHT, cell_height)
    return (rows.T @ along(boxes[:, 0], boxes[:, 2], WIDTH, cell_width)).clip(0, 1)


def zone_maps(labels: Labels, complete: bool) -> tuple[Map, Map]:
    zones = labels[labels[:, LAYER] == ZONE]
    maps = np.stack([coverage(zones[zones[:, KIND] == k], STRIDE, STRIDE) for k in range(len(ZONES))], -1)
    weights = np.ones_like(maps)
    if not complete:  # these may hold an unlabelled keyboard, or Android's three buttons
        weights[..., ZONES.index("keyboard")] = 0.1
        weights[len(weights) * 3 // 4 :, :, ZONES.index("system_bar")] = 0.02
    return maps.reshape(-1, len(ZONES)), weights.reshape(-1, len(ZONES))


def line_maps(labels: Labels, complete: bool) -> tuple[Map, Map]:
    cell = (STRIDE // LINE_COLUMNS, STRIDE // LINE_ROWS)
    lines = labels[labels[:, LAYER] == LINE, :4]
    margin = (lines[:, 3:4] - lines[:, 1:2]) * (1 - LINE_CORE) / 2
    cores = coverage((lines + margin * [0, 1, 0, -1]).astype(np.float32), *cell)
    if complete:
        return cores, np.ones_like(cores)
    known = (coverage(labels[labels[:, LAYER] == UNKNOWN_LINES], *cell) == 0) | (coverage(lines, *cell) > 0)
    return cores, known.astype(np.float32) * np.float32(0.3)
