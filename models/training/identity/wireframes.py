"""Labelled screens drawn as wireframes: a filled box for each widget, in its class's colour, on black."""

import json
from pathlib import Path
from typing import Any

import torch

SIZE = 128

# Red, green and blue. The exported model carries this table, and taprig draws from that copy.
COLOURS = {
    "text": (1.0, 1.0, 1.0),
    "image": (1.0, 0.0, 0.0),
    "icon_button": (0.0, 1.0, 0.0),
    "text_button": (0.0, 0.0, 1.0),
    "text_field": (1.0, 1.0, 0.0),
    "radio": (1.0, 0.0, 1.0),
    "checkbox": (0.0, 1.0, 1.0),
    "switch": (1.0, 0.5, 0.0),
    "slider": (0.5, 0.0, 1.0),
}

Screen = dict[str, Any]


def read_screens(folder: Path) -> list[Screen]:
    lines = (folder / "labels.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines if line.strip()]


def draw(screen: Screen) -> torch.Tensor:
    """Large boxes go first, so that what lies on them stays visible."""
    wireframe = torch.zeros(3, SIZE, SIZE)
    scales = (SIZE / screen["width"], SIZE / screen["height"]) * 2
    widgets = [w for w in screen["widgets"] if w["class"] in COLOURS and not w.get("nested")]
    for widget in sorted(widgets, key=lambda w: -area(w["box"])):
        left, top, right, bottom = (max(0, round(v * s)) for v, s in zip(widget["box"], scales, strict=True))
        colour = torch.tensor(COLOURS[widget["class"]]).view(3, 1, 1)
        wireframe[:, top : max(bottom, top + 1), left : max(right, left + 1)] = colour
    return wireframe


def area(box: list[float]) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])
