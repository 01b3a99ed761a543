"""Drives headless Chromium over page/, which builds each screen and measures its labels."""

import argparse
import base64
import json
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import Page, sync_playwright

from .pictures import gather_pictures

HERE = Path(__file__).parent
TRAINING_KITS = ["plain", "plain", "plain", "ionic-ios", "ionic-md", "mdui", "bootstrap"]
HELD_OUT_KIT = "beer"
FLAGS = [
    "--disable-gpu",
    "--disable-lcd-text",
    "--font-render-hinting=none",
    "--disable-background-networking",
]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m screens", description=__doc__)
    parser.add_argument("out", type=Path, help="the labelled folder to write, or to continue")
    parser.add_argument("--count", type=int, default=6000)
    parser.add_argument("--held-out-kit", action="store_true", help="use only the kit kept for scoring")
    parser.add_argument("--wallpapers", type=Path, default=Path("/usr/share/backgrounds"))
    parser.add_argument("--pictures", type=Path, help="a labelled folder whose `image` widgets are reused")
    return parser.parse_args()


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def served(root: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=str(root))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def render(page: Page, out: Path, count: int, held_out: bool) -> None:
    """A screen's number is its seed, so an interrupted run goes on where it stopped."""
    devtools = page.context.new_cdp_session(page)
    with (out / "labels.jsonl").open("a+", encoding="utf-8", buffering=1) as labels:
        labels.seek(0)
        for number in range(len(labels.readlines()), count):
            seed, kits = (-1 - number, [HELD_OUT_KIT]) if held_out else (number, TRAINING_KITS)
            record = page.evaluate("([seed, kits]) => showScreen(seed, kits)", [seed, kits])
            shot = devtools.send("Page.captureScreenshot", {"format": "jpeg", "quality": 95})
            image = cv2.imdecode(np.frombuffer(base64.b64decode(shot["data"]), np.uint8), cv2.IMREAD_COLOR)
            name = f"screen_{number:05}.jpg"
            visible = np.asarray(image)[: record["height"], : record["width"]]
            cv2.imwrite(str(out / name), visible, [cv2.IMWRITE_JPEG_QUALITY, 88])
            labels.write(json.dumps({"image": name, **record}, separators=(",", ":")) + "\n")
            if number % 250 == 0:
                print(f"{number} of {count}", flush=True)


def main() -> None:
    options = arguments()
    browser_path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if not browser_path:
        raise SystemExit("Chromium is missing: install chromium-headless-shell")
    if not (HERE / "node_modules").is_dir():
        raise SystemExit(f"the UI kits are missing: run `npm install --ignore-scripts` in {HERE}")
    options.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as site, served(Path(site)) as address, sync_playwright() as driver:
        for name in ("page", "node_modules"):
            (Path(site) / name).symlink_to(HERE.resolve() / name)
        gather_pictures(Path(site) / "pictures", options.wallpapers, options.pictures)
        browser = driver.chromium.launch(executable_path=browser_path, args=FLAGS)
        page = browser.new_page(viewport={"width": 432, "height": 944}, reduced_motion="reduce")
        page.goto(f"{address}/page/")
        page.wait_for_function("'showScreen' in window")
        render(page, options.out, options.count, options.held_out_kit)


if __name__ == "__main__":
    main()
