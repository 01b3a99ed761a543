"""Reads a labelled folder: images and a `labels.jsonl`, described in models/training/README.md."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

CLASSES = (
    "text",
    "image",
    "icon_button",
    "text_button",
    "text_field",
    "radio",
    "checkbox",
    "switch",
    "slider",
)
STATES = ("checked", "disabled", "tappable")
CONTAINERS = ("Row", "Card")
ZONES = ("top_layer", "keyboard", "system_bar")
ZONE_OF_REGION = {"Modal": 0, "Drawer": 0, "Keyboard": 1, "UpperTaskBar": 2, "SystemButtons": 2}

# Every label of a screen is a row of one array, so that augmentation moves them all alike:
# x0, y0, x1, y1, layer, kind within the layer, then the states (1, 0 or UNKNOWN).
LAYER, KIND, FIRST_STATE = 4, 5, 6
WIDGET, CONTAINER, ZONE, LINE, UNKNOWN_LINES = range(5)
UNKNOWN = -1
# Where lines are not labelled, a text this low (as a share of the screen) is taken to be one line.
ONE_LINE_HEIGHT = 0.027

Json = dict[str, Any]
Box = list[float]
Labels = NDArray[np.float32]


@dataclass(frozen=True)
class Screen:
    """`complete` screens also label sliders, text lines, rows, cards and keyboards."""

    image: Path
    labels: Labels
    complete: bool

    def has(self, layer: int, *kinds: int) -> bool:
        return bool(np.isin(self.labels[self.labels[:, LAYER] == layer, KIND], kinds).any())


def read_folder(folder: Path, hold_out: list[str]) -> list[Screen]:
    *lines, last = (folder / "labels.jsonl").read_text("utf-8").split("\n")
    records = [json.loads(line) for line in lines if line.strip()]
    with suppress(json.JSONDecodeError):  # a last line without its newline may still be being written
        records.append(json.loads(last))
    return [
        Screen(
            folder / record["image"],
            np.array(label_rows(record), np.float32).reshape(-1, 9),
            "lines" in record,
        )
        for record in records
        if not any(part in record["image"] for part in hold_out)
    ]


def row(box: Box, layer: int, kind: int = 0) -> Box:
    return [*box, layer, kind, *[UNKNOWN] * len(STATES)]


def label_rows(record: Json) -> list[Box]:
    rows = [widget_row(widget, record) for widget in record["widgets"] if not widget.get("nested")]
    for region in record.get("regions", []):
        name = region["source_class"]
        if name in CONTAINERS:
            rows.append(row(region["box"], CONTAINER, CONTAINERS.index(name)))
        elif name in ZONE_OF_REGION:
            rows.append(row(region["box"], ZONE, ZONE_OF_REGION[name]))
    if "lines" in record:
        return rows + [row(box, LINE) for box in record["lines"]]
    return rows + inferred_lines(record)


def widget_row(widget: Json, record: Json) -> Box:
    name, box = widget["class"], widget["box"]
    if name in ("radio", "checkbox"):
        box = without_caption(box, [w["box"] for w in record["widgets"] if w["class"] == "text"])
    tabs = [r["box"] for r in record.get("regions", []) if r["source_class"] == "Multi_Tab"]
    known = dict(widget)
    if name in ("text_button", "text_field") or any(centre_in(box, bar) for bar in tabs):
        known.setdefault("tappable", True)
    return [*box, WIDGET, CLASSES.index(name), *[float(known.get(state, UNKNOWN)) for state in STATES]]


def centre_in(inner: Box, outer: Box) -> bool:
    x, y = (inner[0] + inner[2]) / 2, (inner[1] + inner[3]) / 2
    return outer[0] <= x <= outer[2] and outer[1] <= y <= outer[3]


def without_caption(box: Box, texts: list[Box]) -> Box:
    """The square at the end of a radio's or checkbox's box that its caption leaves free."""
    x0, y0, x1, y1 = box
    if x1 - x0 < 1.5 * (y1 - y0):
        return box
    captions = [text for text in texts if centre_in(text, box)]
    left = min((text[0] for text in captions), default=x1) - x0
    right = x1 - max((text[2] for text in captions), default=x1)
    side = min(y1 - y0, max(left, right, 10), 26)
    start, middle = (x0 if left >= right else x1 - side), (y0 + y1) / 2
    return [start, middle - side / 2, start + side, middle + side / 2]


def inferred_lines(record: Json) -> list[Box]:
    """Low texts are lines; taller texts, pictures, fields and buttons may hold lines anywhere."""
    rows = []
    for widget in record["widgets"]:
        box = widget["box"]
        if widget["class"] == "text" and box[3] - box[1] <= ONE_LINE_HEIGHT * record["height"]:
            rows.append(row(box, LINE))
        elif widget["class"] in ("text", "image", "text_field", "text_button"):
            rows.append(row(box, UNKNOWN_LINES))
    return rows
