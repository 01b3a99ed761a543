"""Small copies of the photographs that rendered screens show."""

import json
from collections.abc import Iterator
from pathlib import Path

import cv2
from cv2.typing import MatLike

from detector.labels import centre_in

SMALLEST_SIDE = 70


def gather_pictures(out: Path, wallpapers: Path, labelled: Path | None) -> None:
    """Writes `wallpaper_N.jpg`, `picture_N.jpg` and their counts, in `counts.json`."""
    out.mkdir()
    backgrounds = list(shrunken(wallpapers))
    if not backgrounds:
        raise SystemExit(
            f"{wallpapers} holds no JPEG images: install lomiri-wallpapers-16.04 or pass --wallpapers"
        )
    groups = {"wallpaper": backgrounds, "picture": list(cut_out(labelled)) if labelled else backgrounds}
    for name, images in groups.items():
        for number, image in enumerate(images):
            cv2.imwrite(str(out / f"{name}_{number}.jpg"), image)
    (out / "counts.json").write_text(json.dumps({name: len(images) for name, images in groups.items()}))


def shrunken(folder: Path) -> Iterator[MatLike]:
    for path in sorted(folder.rglob("*.jpg")):
        image = cv2.imread(str(path), cv2.IMREAD_REDUCED_COLOR_4)
        if image is not None:
            yield image


def cut_out(folder: Path) -> Iterator[MatLike]:
    """The `image` widgets that have nothing else on top of them."""
    for line in (folder / "labels.jsonl").read_text("utf-8").splitlines():
        record = json.loads(line)
        for widget in record["widgets"]:
            x0, y0, x1, y1 = (max(0, int(edge)) for edge in widget["box"])
            if widget["class"] != "image" or min(x1 - x0, y1 - y0) < SMALLEST_SIDE:
                continue
            if sum(centre_in(other["box"], widget["box"]) for other in record["widgets"]) == 1:
                image = cv2.imread(str(folder / record["image"]))
                if image is not None:
                    yield image[y0:y1, x0:x1].copy()
