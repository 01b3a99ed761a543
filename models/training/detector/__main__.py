"""Trains the widget detector on labelled folders, on a GPU if there is one, and exports it to ONNX."""

import argparse
from pathlib import Path

import torch

from .export import export
from .training import Heads, Plan, Trainer


def weighted_folder(argument: str) -> tuple[Path, float]:
    name, _, share = argument.partition("=")
    if not (Path(name) / "labels.jsonl").is_file():
        raise argparse.ArgumentTypeError(f"{name} has no labels.jsonl")
    return Path(name), float(share or 1)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m detector", description=__doc__)
    add = parser.add_argument
    add("folders", nargs="+", type=weighted_folder, metavar="FOLDER[=SHARE]", help="share of the draws")
    add("--out", type=Path, required=True, help="takes the ONNX files, and a checkpoint to resume from")
    add("--minutes", type=float, default=90, help="how long to train, or to go on")
    add("--start-from", type=Path, metavar="WEIGHTS", help="fine-tune these, such as ../widgets.pt")
    add("--hold-out", nargs="+", default=[], metavar="PART", help="leave out images with this in their name")
    add("--batch", type=int, default=8)
    add("--learning-rate", type=float, help="default: 2e-3, or 5e-4 when fine-tuning")
    options = parser.parse_args()
    if options.minutes <= 0 or options.batch < 2:
        parser.error("--minutes must be positive and --batch at least 2")
    return options


def main() -> None:
    options = arguments()
    options.out.mkdir(parents=True, exist_ok=True)
    checkpoint = options.out / "checkpoint.pt"
    model = Heads(pretrained=not (options.start_from or checkpoint.exists()))
    if options.start_from:
        model.load_state_dict(torch.load(options.start_from, "cpu"))
    rate = options.learning_rate or (5e-4 if options.start_from else 2e-3)
    plan = Plan(dict(options.folders), options.hold_out, checkpoint, options.minutes, options.batch, rate)
    Trainer(plan, model).run()
    export(checkpoint, options.out)
    print(f"wrote widgets.onnx, widget-voters.onnx and widgets.pt in {options.out}")


if __name__ == "__main__":
    main()
