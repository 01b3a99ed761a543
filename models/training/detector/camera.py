"""What a cheap camera does to a screen, after rectification."""

from functools import cache

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.random import Generator


def photograph(image: MatLike, rng: Generator) -> MatLike:
    """Harshness is drawn per image, from barely visible to a washed-out 200-pixel-wide view."""
    harshness = rng.uniform(0.15, 1.0)
    image = lose_detail(image, harshness, rng)
    image = cv2.LUT(image, tone_curve(harshness, rng))
    image = light_unevenly(image, harshness, rng)
    if rng.random() < 0.5:
        image = cv2.addWeighted(image, 1.0, interference(image, rng), 0.1 * harshness, -12.8 * harshness)
    top, left = rng.integers(64, size=2)
    height, width = image.shape[:2]
    grain = rng.uniform(0.03, 0.22) * harshness
    image = cv2.addWeighted(
        image, 1.0, noise(height, width)[top:, left:][:height, :width], grain, -128 * grain
    )
    if rng.random() < 0.25:
        _, encoded = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(30, 80))])
        image = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
    return image


def lose_detail(image: MatLike, harshness: float, rng: Generator) -> MatLike:
    height, width = image.shape[:2]
    image = cv2.GaussianBlur(image, (5, 5), 0.3 + rng.uniform(0, 0.9) * harshness)
    if rng.random() < 0.4:
        scale = 1 - rng.uniform(0.1, 0.5) * harshness
        image = cv2.resize(cv2.resize(image, None, fx=scale, fy=scale), (width, height))
    if rng.random() < 0.25:  # webcams sharpen, which leaves halos
        image = cv2.addWeighted(image, 1.8, cv2.blur(image, (5, 5)), -0.8, 0)
    return image


def tone_curve(harshness: float, rng: Generator) -> MatLike:
    """Gamma, exposure (often clipping the whites), white balance and lifted black."""
    levels = np.linspace(0, 1, 256)[:, None] ** np.exp(rng.uniform(-0.6, 0.6) * harshness)
    gain = (1 + rng.uniform(-0.45, 0.3) * harshness) * (1 + rng.uniform(-0.18, 0.18, 3) * harshness)
    black = rng.uniform(0, 0.28) * harshness * rng.uniform(0.7, 1.3, 3)
    return (255 * (black + (gain - black) * levels)).clip(0, 255).astype(np.uint8)[None]


def light_unevenly(image: MatLike, harshness: float, rng: Generator) -> MatLike:
    """Smooth glare and shade, and sometimes the sharp-edged reflection of a lamp or of the rig."""
    height, width = image.shape[:2]
    glare = rng.random((5, 3, 1)) ** 3 * rng.uniform(0, 130) * harshness * rng.uniform(0.8, 1.0, 3)
    field = cv2.resize(glare.astype(np.uint8), (width // 8, height // 8), interpolation=cv2.INTER_CUBIC)
    if rng.random() < 0.25:
        outline = (rng.uniform(-0.3, 1.3, (4, 2)) * (width // 8, height // 8)).astype(np.int32)
        cv2.fillConvexPoly(field, cv2.convexHull(outline), [rng.uniform(0, 60) * harshness] * 3)
    return cv2.addWeighted(image, rng.uniform(0.85, 1.0), cv2.resize(field, (width, height)), 1.0, 0)


def interference(image: MatLike, rng: Generator) -> MatLike:
    """Moire or dimming bands, around grey."""
    height, width = image.shape[:2]
    across, down = rng.uniform(-1.2, 1.2, 2) if rng.random() < 0.6 else (0.0, rng.uniform(0.03, 0.3))
    x, y = np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)[:, None]
    phase = np.float32(across) * x + np.float32(down) * y + np.float32(rng.uniform(0, 1e-3)) * x * y
    return cv2.cvtColor((128 + 120 * np.sin(phase)).astype(np.uint8), cv2.COLOR_GRAY2BGR)


@cache
def noise(height: int, width: int) -> MatLike:
    """Drawn once and cropped anew each time, since drawing it costs more than all other effects."""
    rng = np.random.default_rng(0)
    shape = (height + 64, width + 64)
    return (
        (128 + rng.normal(0, 35, (*shape, 1)) + rng.normal(0, 20, (*shape, 3))).clip(0, 255).astype(np.uint8)
    )
