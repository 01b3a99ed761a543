"""Trains the wireframe autoencoder and exports its encoder.

Example: python -m identity data/vins-train --check data/vins-valid --out ../wireframe-encoder.onnx
"""

import argparse
import json
import random
from pathlib import Path

import onnx
import torch

from .autoencoder import Autoencoder
from .wireframes import COLOURS, SIZE, Screen, draw, read_screens

BATCH = 8
LEARNING_RATE = 2e-3


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m identity", description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="folders with a labels.jsonl")
    parser.add_argument("--check", type=Path, help="a folder on which to report the error")
    parser.add_argument("--out", type=Path, required=True, help="the ONNX file to write")
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def rmse(model: Autoencoder, screens: list[Screen]) -> torch.Tensor:
    wireframes = torch.stack([draw(screen) for screen in screens])
    wireframes = wireframes.to(next(model.parameters()).device, memory_format=torch.channels_last)
    return torch.nn.functional.mse_loss(model(wireframes), wireframes).sqrt()


def train(model: Autoencoder, screens: list[Screen], steps: int) -> None:
    optimiser = torch.optim.Adam(model.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=steps, pct_start=0.1)
    for step in range(1, steps + 1):
        loss = rmse(model, random.choices(screens, k=BATCH))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if step % 50 == 0:
            print(f"step {step} of {steps}: RMSE {loss.item():.3f}", flush=True)


@torch.no_grad()
def report(model: Autoencoder, screens: list[Screen]) -> None:
    error = torch.stack([rmse(model, [screen]) for screen in screens]).square().mean().sqrt()
    all_black = torch.stack([draw(screen).square().mean() for screen in screens]).mean().sqrt()
    print(f"RMSE on {len(screens)} other screens: {error:.3f}; an all-black answer gets {all_black:.3f}")


def export(model: Autoencoder, path: Path) -> None:
    torch.onnx.export(
        model.encoder.cpu(),
        (torch.zeros(1, 3, SIZE, SIZE),),
        path,
        input_names=["wireframe"],
        output_names=["feature"],
        dynamo=False,
        opset_version=17,
    )
    exported = onnx.load(path)
    onnx.helper.set_model_props(exported, {"colours": json.dumps(COLOURS)})
    onnx.save(exported, path)


def main() -> None:
    arguments = parse_arguments()
    random.seed(arguments.seed)
    torch.manual_seed(arguments.seed)
    model = Autoencoder().to("cuda" if torch.cuda.is_available() else "cpu")
    train(model, [screen for folder in arguments.folders for screen in read_screens(folder)], arguments.steps)
    export(model, arguments.out)
    if arguments.check:
        report(model, read_screens(arguments.check))


if __name__ == "__main__":
    main()
